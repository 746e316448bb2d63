package org.watermarklab.internal.model;

/** What became of one element at one operator. */
public enum Fate {
  /** It has no timestamp, and the operator did not discard it for that. */
  UNSTAMPED,
  /** It was ahead of the watermark. */
  ON_TIME,
  /** It was at or behind the watermark, at an operator that takes no notice of watermarks. */
  LATE_PASSED,
  /** It was at or behind the watermark, and went into code that the lab cannot see into. */
  LATE_UNWATCHED,
  /** It was at or behind the watermark, and the operator took it all the same. */
  LATE_COUNTED,
  /** It joined a window whose end the watermark had already reached. */
  WITHIN_LATENESS,
  /** It joined some of its windows, and the others had closed. */
  PARTLY_MISSED,
  /** The window assigner gave it no window, as in a gap between sliding windows. */
  NO_WINDOW,
  /** Flink sent it to the late side output. */
  SIDE_OUTPUT,
  /** Flink discarded it as late. */
  DROPPED;

  /** The fate of an element at an operator that takes no notice of watermarks. */
  public static Fate inPassing(Element element, long watermark) {
    if (!element.hasTimestamp()) {
      return UNSTAMPED;
    }
    return Visit.isLate(element, watermark) ? LATE_PASSED : ON_TIME;
  }

  /** Whether {@code Trace.dropped()} lists it. */
  public boolean isDrop() {
    return this == SIDE_OUTPUT || this == DROPPED;
  }
}
