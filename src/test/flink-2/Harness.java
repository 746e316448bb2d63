import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.functions.timestamps.AscendingTimestampExtractor;
import org.apache.flink.streaming.api.functions.timestamps.BoundedOutOfOrdernessTimestampExtractor;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperatorFactory;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.watermarklab.SensorReading;

/** Runs a strategy in the operator behind Flink 2's {@code assignTimestampsAndWatermarks}. */
final class Harness {
  private static final long INTERVAL_MILLIS = 200;

  private Harness() {}

  /** Prints each watermark and when it came, as JSON. Record n arrives at n s, as in a replay. */
  static <T> void print(String name, WatermarkStrategy<T> strategy, List<T> records)
      throws Exception {
    // A job's strategy reaches its operator serialized.
    var operator =
        new TimestampsAndWatermarksOperatorFactory<>(InstantiationUtil.clone(strategy), true);
    List<List<Long>> watermarks = new ArrayList<>();
    try (var harness = new OneInputStreamOperatorTestHarness<T, T>(operator)) {
      harness.getExecutionConfig().setAutoWatermarkInterval(INTERVAL_MILLIS);
      harness.open();
      long end = (records.size() + 1) * 1000L;
      for (long now = INTERVAL_MILLIS; now < end; now += INTERVAL_MILLIS) {
        harness.setProcessingTime(now);
        if (now % 1000 == 0) {
          harness.processElement(new StreamRecord<>(records.get((int) (now / 1000) - 1)));
        }
        while (!harness.getOutput().isEmpty()) {
          if (harness.getOutput().poll() instanceof Watermark watermark) {
            watermarks.add(List.of(now, watermark.getTimestamp()));
          }
        }
      }
    }
    System.out.println("[\"" + name + "\", " + watermarks + "]");
  }

  /** One of the two extractors that Flink 2 keeps, which the lesson says are now strategies. */
  static WatermarkStrategy<SensorReading> oldAscending() {
    return new AscendingTimestampExtractor<SensorReading>() {
      @Override
      public long extractAscendingTimestamp(SensorReading reading) {
        return reading.getTimestamp() * 1000L;
      }
    };
  }

  /** The other extractor, with the same bound as in the lesson. */
  static WatermarkStrategy<SensorReading> oldBounded() {
    return new BoundedOutOfOrdernessTimestampExtractor<SensorReading>(Duration.ofSeconds(30)) {
      @Override
      public long extractTimestamp(SensorReading reading) {
        return reading.getTimestamp() * 1000L;
      }
    };
  }
}
