package org.watermarklab.internal.exercise;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.watermarklab.Trace;
import org.watermarklab.trace.Finding;

/** Finds why an answer is wrong. It tries the most exact explanations first. */
final class LikelyCause {
  private static final String NOT_REPEATABLE =
      "The answer does something different each time it runs on the same stream. Does it read the"
          + " wall clock, or keep a value in a static field or in a variable of the notebook?";

  /** These findings repeat what the mismatch shows, and do not say why. */
  private static final Set<Finding.Kind> SYMPTOMS =
      Set.of(
          Finding.Kind.END_OF_INPUT,
          Finding.Kind.LATE_RECORDS,
          Finding.Kind.QUIET_STREAM,
          Finding.Kind.JOB_FAILED);

  /** Only these findings can explain a drop. The others describe a watermark that is too low. */
  private static final Set<Finding.Kind> CAUSES_OF_DROPS =
      Set.of(
          Finding.Kind.OVERFLOW,
          Finding.Kind.WALL_CLOCK,
          Finding.Kind.WATERMARK_AHEAD,
          Finding.Kind.FAR_FUTURE,
          Finding.Kind.MAX_WATERMARK,
          Finding.Kind.MICROS_FOR_MILLIS);

  /** A cause in Markdown, or in plain text if it may quote what the learner's code produced. */
  record CauseText(String text, boolean isMarkdown) {}

  private final Judge judge;
  private final Attempt attempt;
  private final Mismatch shown;

  LikelyCause(Judge judge, Attempt attempt, Mismatch shown) {
    this.judge = judge;
    this.attempt = attempt;
    this.shown = shown;
  }

  /** The first cause that applies. The author's explanation of a like answer may be one. */
  Optional<CauseText> find(Supplier<Optional<String>> authorsExplanation) {
    return stateInStaticFields()
        .or(this::idsComparedByIdentity)
        .or(authorsExplanation)
        .or(this::neighbourIsRight)
        .or(() -> learnersRun().flatMap(this::overflowOrSeconds))
        .or(this::exactCauseOfMismatch)
        .map(markdown -> new CauseText(markdown, true))
        .or(() -> diagnosis().map(summary -> new CauseText(summary, false)))
        .or(
            () ->
                notRepeatable()
                    .or(this::usualCause)
                    .map(markdown -> new CauseText(markdown, true)));
  }

  /** With a value for an answer, the job is the exercise's own and may be broken on purpose. */
  private Optional<RunFacts> learnersRun() {
    return shown.run().facts().filter(unused -> attempt.isCode());
  }

  private Optional<String> stateInStaticFields() {
    List<String> names = attempt.staticFields().names();
    if (names.isEmpty() || shown.run().failed()) {
      return Optional.empty();
    }
    // A static maximum may have stopped changing in an earlier check, and then shows in this way.
    boolean remembersOtherStreams =
        learnersRun()
            .filter(run -> !run.watermarkOverflowed())
            .filter(
                run ->
                    run.timestamps.stream()
                        .allMatch(t -> t.millis() < run.watermarkAfter(Integer.MAX_VALUE)))
            .isPresent();
    return Optional.of(
            ("Remove `static` from `%s`. A static field keeps its value from one run to the next,"
                    + " and parallel subtasks in one JVM share it. Each copy of your class needs its own.")
                .formatted(String.join("` and `", names)))
        .filter(unused -> attempt.staticFields().haveChanged() || remembersOtherStreams);
  }

  private Optional<String> idsComparedByIdentity() {
    return canRunAgain()
            && judge.isRightWithLiteralIds(attempt, shown.run().stream())
            && attempt.isRepeatableOn(shown.run().stream())
        ? Optional.of(
            "An id is compared with `==` or `!=`. That asks whether two strings are the same object,"
                + " and an id that was read from a file never is. Use `equals`.")
        : Optional.empty();
  }

  private Optional<String> notRepeatable() {
    return canRunAgain() && !attempt.isRepeatableOn(judge.streams.get(0))
        ? Optional.of(NOT_REPEATABLE)
        : Optional.empty();
  }

  private boolean canRunAgain() {
    return attempt.isCode() && !shown.run().failed() && shown.run().stream().size() > 0;
  }

  /** Tries a number's neighbours on Flink, which needs no solution to compare with. */
  private Optional<String> neighbourIsRight() {
    if (!(attempt.answer() instanceof Long number)) {
      return Optional.empty();
    }
    if (isRight(number * 1000)) {
      return Optional.of(PredictionSlips.SECONDS_FOR_MILLIS);
    }
    if (number % 1000 == 0 && isRight(number / 1000)) {
      return Optional.of(PredictionSlips.MILLIS_FOR_SECONDS);
    }
    return isRight(number - 1) || isRight(number + 1)
        ? Optional.of(PredictionSlips.OFF_BY_ONE)
        : Optional.empty();
  }

  private boolean isRight(long number) {
    return judge.attempt(number).filter(other -> judge.firstMismatch(other).isEmpty()).isPresent();
  }

  private Optional<String> overflowOrSeconds(RunFacts run) {
    if (run.watermarkOverflowed()) {
      return Optional.of(
          "Overflow. Subtracting from `Long.MIN_VALUE` gives a number near `Long.MAX_VALUE`. The"
              + " watermark jumped there, and a watermark never goes back.");
    }
    List<ReadingStream.Entry> entries = shown.run().stream().entries();
    for (RunFacts.RecordTimestamp given : run.timestamps) {
      if (given.record() < 1 || given.record() > entries.size()) {
        continue;
      }
      long seconds = entries.get(given.record() - 1).seconds();
      if (seconds != 0 && given.millis() == seconds) {
        return Optional.of(
            "Seconds for milliseconds. Record %s got the timestamp %s, which Flink reads as %2$s ms."
                .formatted(given.record(), seconds));
      }
      if (seconds != 0 && given.millis() == seconds * 1_000_000) {
        return Optional.of(
            "The timestamps are in microseconds. Flink counts in milliseconds: 1,000 in a second.");
      }
      if (given.millis() != seconds * 1000 && given.millis() == (int) (seconds * 1000)) {
        return Optional.of(
            "Overflow. Epoch milliseconds do not fit in an `int`. Multiply as a `long`, and do not"
                + " cast the result to `int`.");
      }
    }
    return Optional.empty();
  }

  private Optional<String> exactCauseOfMismatch() {
    if (shown instanceof Mismatch.GoalUnmet unmet) {
      return Optional.of(unmet.authorsCause()).filter(cause -> !cause.isEmpty());
    }
    return shown instanceof Mismatch.UnlikeSolution unlike
        ? shown.run().facts().flatMap(run -> UsualCauses.ofNumbers(unlike.difference(), run))
        : Optional.empty();
  }

  private Optional<String> diagnosis() {
    Trace trace = shown.run().trace();
    // A diagnosis takes the timestamps as given, so it cannot explain a wrong one.
    boolean wrongTimestamp =
        shown instanceof Mismatch.UnlikeSolution unlike
            && unlike.difference().aspect() == Aspect.TIMESTAMPS;
    if (trace == null || !attempt.isCode() || wrongTimestamp) {
      return Optional.empty();
    }
    boolean isDrop = trace.dropped().stream().anyMatch(drop -> drop.record() == shown.record());
    List<Finding.Kind> inSolution =
        judge.traceOfSolution(shown.run().stream()).stream()
            .flatMap(right -> right.diagnose().warnings().stream())
            .map(Finding::kind)
            .toList();
    return trace.diagnose().warnings().stream()
        .filter(finding -> !inSolution.contains(finding.kind()))
        .filter(finding -> !isDrop || CAUSES_OF_DROPS.contains(finding.kind()))
        .filter(finding -> !SYMPTOMS.contains(finding.kind()))
        .map(Finding::summary)
        .findFirst();
  }

  private Optional<String> usualCause() {
    if (shown instanceof Mismatch.GoalUnmet unmet) {
      return Optional.of(unmet.usualCause()).filter(cause -> !cause.isEmpty());
    }
    return shown instanceof Mismatch.UnlikeSolution unlike
        ? shown.run().facts().map(run -> UsualCauses.of(unlike.difference(), run))
        : Optional.empty();
  }
}
