package org.watermarklab.jobs;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Counts the views of each page, from Kafka to Kafka, by the time in each payload. */
public final class PageViews {
  public record PageView(String page, long time) {}

  private PageViews() {}

  /** Takes Kafka's address. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSource(
            Topics.json(args[0], "views", PageView.class),
            WatermarkStrategy.<PageView>forBoundedOutOfOrderness(Duration.ofSeconds(2))
                .withTimestampAssigner((view, kafkaTimestamp) -> view.time()),
            "views")
        .keyBy(PageView::page)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .process(new CountViews())
        .sinkTo(Topics.text(args[0], "counts"));
    env.execute("Page views");
  }

  private static final class CountViews
      extends ProcessWindowFunction<PageView, String, String, TimeWindow> {
    private static final long serialVersionUID = 1L;

    @Override
    public void process(
        String page, Context context, Iterable<PageView> views, Collector<String> out) {
      int count = 0;
      for (PageView unused : views) {
        count++;
      }
      out.collect(
          "%tT %s %d"
              .formatted(
                  Instant.ofEpochMilli(context.window().getStart()).atZone(ZoneOffset.UTC),
                  page,
                  count));
    }
  }
}
