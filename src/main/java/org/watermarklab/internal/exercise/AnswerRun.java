package org.watermarklab.internal.exercise;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.watermarklab.Trace;

/**
 * One answer on one stream.
 *
 * @param trace null only if the job failed before it reached Flink
 * @param failure null if the exercise's Job returned
 */
record AnswerRun(ReadingStream stream, @Nullable Trace trace, @Nullable Thrown failure) {
  /** Why a job failed: the class of the root cause, and the words for the learner. */
  record Thrown(Class<?> type, String message) {}

  boolean failed() {
    return failure != null;
  }

  Optional<RunFacts> facts() {
    return Optional.ofNullable(trace).map(RunFacts::of);
  }
}
