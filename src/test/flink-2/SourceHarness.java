import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.api.operators.source.CollectingDataOutput;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.clock.ManualClock;
import org.watermarklab.SensorReading;

/** Runs a strategy in the code with which one subtask of Flink 2's {@code fromSource} runs it. */
final class SourceHarness {
  private static final long INTERVAL_MILLIS = 200;

  private SourceHarness() {}

  /**
   * Prints each watermark under the number of the record before it, as JSON. Each sensor has its
   * own split, and a tick follows each record.
   */
  static void print(
      String name, WatermarkStrategy<SensorReading> strategy, List<SensorReading> readings)
      throws Exception {
    var ticks = new TestProcessingTimeService();
    var clock = new ManualClock();
    TimestampsAndWatermarks<SensorReading> eventTime =
        TimestampsAndWatermarks.createProgressiveEventTimeLogic(
            InstantiationUtil.clone(strategy),
            new UnregisteredMetricsGroup(),
            ticks,
            INTERVAL_MILLIS,
            clock,
            clock,
            UnregisteredMetricGroups.createUnregisteredTaskMetricGroup().getIOMetricGroup());
    var downstream = new CollectingDataOutput<SensorReading>();
    ReaderOutput<SensorReading> reader = eventTime.createMainOutput(downstream, new NoListener());
    readings.forEach(reading -> reader.createOutputForSplit(reading.getId()));
    eventTime.startPeriodicWatermarkEmits();

    List<List<Long>> watermarks = new ArrayList<>();
    long number = 0;
    for (SensorReading reading : readings) {
      number++;
      reader.createOutputForSplit(reading.getId()).collect(reading);
      ticks.advance(INTERVAL_MILLIS);
      for (Object event : downstream.getEvents()) {
        if (event instanceof Watermark watermark) {
          watermarks.add(List.of(number, watermark.getTimestamp()));
        }
      }
      downstream.getEvents().clear();
    }
    System.out.println("[\"" + name + "\", " + watermarks + "]");
  }

  /** The source operator listens for its metrics and for alignment, which this test omits. */
  private static final class NoListener implements TimestampsAndWatermarks.WatermarkUpdateListener {
    @Override
    public void updateIdle(boolean isIdle) {}

    @Override
    public void updateCurrentEffectiveWatermark(long watermark) {}

    @Override
    public void updateCurrentSplitWatermark(String splitId, long watermark) {}

    @Override
    public void updateCurrentSplitIdle(String splitId, boolean idle) {}

    @Override
    public void splitFinished(String splitId) {}
  }
}
