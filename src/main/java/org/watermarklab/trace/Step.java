package org.watermarklab.trace;

import java.util.List;

/**
 * One cause, and all that followed from it through the whole job.
 *
 * @param time the virtual clock; for a run of ticks, at the first of them
 * @param record the number of the last record that was read, from 1; 0 before the first. It can go
 *     back, after a restart or when records had to wait.
 * @param repeats above 1 only for a run of ticks that changed nothing, each with the same facts
 * @param facts in the order in which they happened, a cause before its effects
 */
public record Step(Kind kind, long time, int record, int repeats, List<Fact> facts) {
  /** What started a step. Later versions may add more. */
  public enum Kind {
    /** A record was read. Unless it had to wait, that is when it arrived. */
    RECORD,
    /** The auto-watermark interval came round. */
    TICK,
    /** A processing-time timer came due. */
    TIMER,
    /** The input ended, which on a live stream it never does. */
    END_OF_INPUT,
    /** Flink took the checkpoint that the next restart goes back to. */
    CHECKPOINT,
    /**
     * The job failed and was restored. Its state is as it was at the checkpoint, and every
     * watermark is {@code Long.MIN_VALUE} again.
     */
    RESTART,
    /** Aligned sources reported their watermarks, and were told how far they may go. */
    ALIGNMENT
  }
}
