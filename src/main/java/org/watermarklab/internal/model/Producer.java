package org.watermarklab.internal.model;

import java.util.List;
import java.util.function.IntConsumer;
import org.watermarklab.trace.Place;

/** Something that emits results which are not made from one element alone. */
public sealed interface Producer permits WindowFiring, TimerFiring, Match {
  Place place();

  Moment moment();

  /** What it emitted to the next operator. The list is complete when the step has ended. */
  List<Object> results();

  /** Gives the records behind it, without those that an earlier firing has already reported. */
  void forEachNewRecord(IntConsumer action);
}
