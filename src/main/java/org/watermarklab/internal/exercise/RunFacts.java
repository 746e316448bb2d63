package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.watermarklab.Trace;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.trace.Fact;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Step;
import org.watermarklab.trace.Window;

/** What exercises need to know about a run. No other class of this package reads its steps. */
final class RunFacts {
  record RecordTimestamp(int record, long millis) {}

  /** A watermark that reached the first subtask of the job's results before the input ended. */
  record ResultWatermark(long watermark, long time, int afterRecord) {}

  /** A value that left the job. */
  record Output(
      @Nullable Object value,
      long timestamp,
      boolean toSideOutput,
      long time,
      int afterRecord,
      boolean atEndOfInput) {}

  /** A Goal asks about one trace many times in a row. */
  private static volatile @Nullable RunFacts latest;

  final Recording recording;
  final List<RecordTimestamp> timestamps = new ArrayList<>();
  final List<ResultWatermark> watermarks = new ArrayList<>();
  final List<Output> outputs = new ArrayList<>();
  final Set<Window> clearedWindows = new HashSet<>();
  private int firstIdleAfterRecord = Integer.MAX_VALUE;
  private boolean overflowed;

  @SuppressWarnings("ReferenceEquality") // Comparing two recordings would walk both.
  static RunFacts of(Trace trace) {
    Recording recording = RootAccess.recordingOf(trace);
    RunFacts facts = latest;
    if (facts == null || facts.recording != recording) {
      facts = new RunFacts(recording);
      latest = facts;
    }
    return facts;
  }

  private RunFacts(Recording recording) {
    this.recording = recording;
    for (Step step : recording.steps()) {
      step.facts().forEach(fact -> read(step, fact));
    }
  }

  private void read(Step step, Fact fact) {
    boolean live = step.kind() != Step.Kind.END_OF_INPUT;
    if (fact instanceof Fact.Stamped stamped) {
      timestamps.add(new RecordTimestamp(stamped.record(), stamped.timestamp()));
    } else if (fact instanceof Fact.Emitted out) {
      outputs.add(
          new Output(
              out.value(),
              out.timestamp(),
              out.sideOutput() != null,
              step.time(),
              step.record(),
              !live));
    } else if (fact instanceof Fact.Cleared cleared) {
      clearedWindows.add(cleared.window());
    } else if (fact instanceof Fact.Idle) {
      firstIdleAfterRecord = Math.min(firstIdleAfterRecord, step.record());
    } else if (live && fact instanceof Fact.Offered offered) {
      // After the first record, exactly Long.MAX_VALUE is more likely to be sent on purpose.
      boolean onPurpose = offered.watermark() == Long.MAX_VALUE && step.record() > 0;
      overflowed |= offered.watermark() > Long.MAX_VALUE / 2 && !onPurpose;
    } else if (live
        && fact instanceof Fact.Advanced advanced
        && fact.place().subtask() == 0
        && fact.place().operator().kind() == Operator.Kind.RESULTS) {
      watermarks.add(new ResultWatermark(advanced.watermark(), step.time(), step.record()));
    }
  }

  /** The watermark at the job's results just before the next record, or the end of input. */
  long watermarkAfter(int record) {
    return watermarks.stream()
        .takeWhile(reached -> reached.afterRecord() <= record)
        .mapToLong(ResultWatermark::watermark)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  boolean watermarkOverflowed() {
    return overflowed;
  }

  boolean wasIdleBefore(int record) {
    return firstIdleAfterRecord < record;
  }

  /** All that happened, the assigner's class and fields included, to compare two runs by. */
  String details() {
    return recording.watermarkInterval()
        + " "
        + recording.topology().operators()
        + recording.steps();
  }
}
