package org.watermarklab.internal.model;

import org.watermarklab.trace.Step;

/**
 * A step of the run, without its facts.
 *
 * @param time the virtual clock; for a run of ticks, at the first of them
 * @param record the number of the last record that was read; 0 before the first
 * @param repeats above 1 only for a run of ticks that changed nothing
 */
public record Moment(Step.Kind kind, long time, int record, int repeats) {
  public boolean isRecord() {
    return kind == Step.Kind.RECORD;
  }

  public boolean isTick() {
    return kind == Step.Kind.TICK;
  }

  public boolean isCheckpoint() {
    return kind == Step.Kind.CHECKPOINT;
  }

  public boolean isRestart() {
    return kind == Step.Kind.RESTART;
  }

  public boolean isEndOfInput() {
    return kind == Step.Kind.END_OF_INPUT;
  }
}
