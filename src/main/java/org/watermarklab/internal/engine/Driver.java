package org.watermarklab.internal.engine;

import java.util.Objects;
import org.watermarklab.trace.Place;
import org.watermarklab.trace.Step;

/**
 * Takes a job through the records, ticks and timers in the order of the virtual clock. It runs on
 * the first task's thread, so a job of one task never changes threads.
 */
final class Driver {
  private final Session session;
  private final Schedule schedule;
  private final VirtualClock clock;
  private final Recorder recorder;
  private final QuietTicks quietTicks;

  Driver(Session session) {
    this.session = session;
    this.schedule = session.schedule;
    this.clock = session.clock;
    this.recorder = session.recorder;
    this.quietTicks = new QuietTicks(session);
  }

  void drive() throws Exception {
    quietTicks.checkLimit();
    startSources();
    for (int position = 0; position < schedule.size(); position++) {
      ReplayedSource source = schedule.sourceOf(position);
      int index = schedule.indexOf(position);
      beginAt(schedule.arrivalOf(position), Step.Kind.RECORD);
      readerAt(source.subtaskOf(index)).emit(index);
      if (schedule.endsEarly(source) && index == source.feed().records().size() - 1) {
        endBounded(source);
      }
      recorder.endStep();
    }
    beginAt(schedule.end(), Step.Kind.END_OF_INPUT);
    session.readers.values().forEach(ReplayReader::endInput);
    for (TaskThread task : session.lockstep.tasks()) {
      task.drain();
      session.checkIn();
      if (!task.isFinished()) {
        throw new IllegalStateException(task.task().getName() + " did not see the end of input");
      }
    }
    recorder.endStep();
  }

  /** Ends empty collections and marks spare subtasks idle. An empty step is not recorded. */
  private void startSources() throws Exception {
    recorder.beginStep(Step.Kind.TIMER, schedule.start());
    for (ReplayedSource source : schedule.sources()) {
      if (schedule.endsEarly(source) && source.feed().records().isEmpty()) {
        endBounded(source);
      } else if (source.idleWithoutSplits()) {
        for (Place subtask : source.spareSubtasks()) {
          readerAt(subtask).markIdle();
        }
      }
    }
    recorder.endStep();
  }

  /** Ends one source while the others go on, and with it the tasks that have no other input. */
  private void endBounded(ReplayedSource source) throws Exception {
    recorder.origin = 0;
    source.subtasks().forEach(subtask -> readerAt(subtask).endInput());
    for (TaskThread task : session.lockstep.tasks()) {
      task.drain();
    }
  }

  private ReplayReader<?> readerAt(Place subtask) {
    return Objects.requireNonNull(session.readers.get(subtask.id()));
  }

  private void beginAt(long time, Step.Kind kind) throws Exception {
    for (var timer = clock.peek(time); timer != null; timer = clock.peek(time)) {
      fireAllDueWith(timer);
      quietTicks.skipUntil(time);
    }
    session.checkIn();
    clock.moveTo(time);
    recorder.beginStep(kind, time);
  }

  /** The ticks of one millisecond make one step, and so do its other timers. */
  private void fireAllDueWith(VirtualClock.Timer first) throws Exception {
    long due = first.due();
    boolean ticks = first.isTick();
    clock.moveTo(due);
    recorder.beginStep(ticks ? Step.Kind.TICK : Step.Kind.TIMER, due);
    for (var timer = clock.peek(due);
        timer != null && timer.isTick() == ticks;
        timer = clock.peek(due)) {
      session.checkIn();
      clock.fireNext();
    }
    recorder.endStep();
  }
}
