package org.watermarklab.internal.engine;

import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads the settings that only Flink 1 has. On Flink 2 it makes no call to the removed API. */
@SuppressWarnings("deprecation")
final class RemovedInFlink2 {
  private static final boolean FLINK_1 = EnvironmentInformation.getVersion().startsWith("1.");

  private RemovedInFlink2() {}

  static boolean usesIngestionTime(StreamExecutionEnvironment env) {
    return FLINK_1
        && env.getStreamTimeCharacteristic()
            == org.apache.flink.streaming.api.TimeCharacteristic.IngestionTime;
  }

  /** Whether the generator is Flink's adapter around its ascending or its bounded extractor. */
  static boolean isReadyMadeExtractor(Object generator) {
    if (!FLINK_1 || !Internal.PERIODIC_ASSIGNER.isDeclaredBy(generator)) {
      return false;
    }
    Object assigner = Internal.PERIODIC_ASSIGNER.get(generator);
    return assigner
            instanceof
            org.apache.flink.streaming.api.functions.timestamps
                .BoundedOutOfOrdernessTimestampExtractor
        || assigner
            instanceof
            org.apache.flink.streaming.api.functions.timestamps.AscendingTimestampExtractor;
  }

  static boolean hasStateBackendObject(StreamExecutionEnvironment env) {
    return FLINK_1 && env.getStateBackend() != null;
  }

  static boolean hasCheckpointStorageObject(StreamExecutionEnvironment env) {
    return FLINK_1 && env.getCheckpointConfig().getCheckpointStorage() != null;
  }

  static boolean hasRestartStrategyObject(StreamExecutionEnvironment env) {
    return FLINK_1
        && !(env.getRestartStrategy()
            instanceof
            org.apache.flink.api.common.restartstrategy.RestartStrategies
                .FallbackRestartStrategyConfiguration);
  }
}
