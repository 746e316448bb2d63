package org.watermarklab.trace;

import org.jspecify.annotations.Nullable;

/**
 * One operator of the job.
 *
 * @param name Flink's name for it, with a number added where two would share one
 * @param allowedLateness in milliseconds; 0 for anything but an event-time window
 * @param customTrigger the class of an event-time window's trigger, unless it is the usual one
 */
public record Operator(
    String name, Kind kind, int parallelism, long allowedLateness, @Nullable String customTrigger) {
  /** The part that an operator plays in event time. Later versions may add more. */
  public enum Kind {
    /** The source, when it makes no watermarks. */
    SOURCE,
    /** {@code assignTimestampsAndWatermarks}, or a source with a watermark strategy. */
    ASSIGNER,
    EVENT_TIME_WINDOW,
    /** A processing-time, count or global window. */
    OTHER_WINDOW,
    /** The sink that collects the stream which the job returned. */
    RESULTS,
    OTHER,
    INTERVAL_JOIN,
    /** A CEP pattern in event time. */
    CEP,
    /** SQL's {@code OVER} in event time. */
    OVER_AGGREGATION,
    /** SQL's interval join, whose rule for late rows is not that of {@link #INTERVAL_JOIN}. */
    SQL_INTERVAL_JOIN,
    /** SQL's {@code FOR SYSTEM_TIME AS OF} in event time. */
    TEMPORAL_JOIN
  }
}
