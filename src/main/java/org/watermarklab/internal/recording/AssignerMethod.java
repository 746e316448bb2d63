package org.watermarklab.internal.recording;

import java.util.stream.Stream;

/** A method that Flink calls on an assigner. */
public enum AssignerMethod {
  EXTRACT_TIMESTAMP("extractTimestamp"),
  ON_EVENT("onEvent"),
  ON_PERIODIC_EMIT("onPeriodicEmit"),
  CHECK_AND_GET_NEXT_WATERMARK("checkAndGetNextWatermark"),
  GET_CURRENT_WATERMARK("getCurrentWatermark");

  private final String javaName;

  AssignerMethod(String javaName) {
    this.javaName = javaName;
  }

  public static AssignerMethod named(String javaName) {
    return Stream.of(values())
        .filter(method -> method.javaName.equals(javaName))
        .findFirst()
        .orElseThrow();
  }

  public String javaName() {
    return javaName;
  }

  /** Whether Flink calls it for a record, and not at a tick. */
  public boolean isForRecord() {
    return this != ON_PERIODIC_EMIT && this != GET_CURRENT_WATERMARK;
  }

  public boolean returnsValue() {
    return this != ON_EVENT && this != ON_PERIODIC_EMIT;
  }
}
