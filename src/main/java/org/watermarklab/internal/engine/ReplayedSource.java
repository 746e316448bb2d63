package org.watermarklab.internal.engine;

import java.util.List;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;

/**
 * One source of a running replay.
 *
 * @param bounded true for {@code fromData}, whose records all arrive when the clock starts. Such a
 *     source ends after its last record. Every other source stays open until the end of input.
 */
record ReplayedSource(Feed<?> feed, List<Place> subtasks, boolean bounded) {
  Operator operator() {
    return subtasks.get(0).operator();
  }

  /** The subtask that reads the feed's record at {@code index}. */
  Place subtaskOf(int index) {
    return subtasks.get(ReplaySource.subtaskOf(feed.splitOf().applyAsInt(index), subtasks.size()));
  }
}
