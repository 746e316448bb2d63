package org.watermarklab.jobs;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Counts the clicks on each page, from Kafka to Kafka, by Kafka's own timestamps. */
public final class ClickCount {
  public record Click(String page, int partition, long sent) {}

  private ClickCount() {}

  /** Takes Kafka's address and the parallelism. */
  public static void main(String[] args) throws Exception {
    Configuration settings =
        new Configuration()
            .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
            .set(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                "no-such-file-system://checkpoints/clicks")
            .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(settings);
    env.setParallelism(Integer.parseInt(args[1]));
    env.enableCheckpointing(1000);

    env.fromSource(
            Topics.json(args[0], "clicks", Click.class),
            WatermarkStrategy.<Click>forBoundedOutOfOrderness(Duration.ofSeconds(1))
                .withIdleness(Duration.ofSeconds(3)),
            "clicks")
        .map(click -> Tuple2.of(click.page(), 1), Types.TUPLE(Types.STRING, Types.INT))
        .keyBy(count -> count.f0)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .sum(1)
        .map(count -> count.f0 + "=" + count.f1)
        .sinkTo(Topics.exactlyOnce(args[0], "counts"))
        .name("counts");
    env.execute("Click count");
  }
}
