package org.watermarklab.internal.engine;

import java.util.concurrent.Future;

/**
 * Waits a few microseconds for one task's answer without blocking, because waking a blocked thread
 * takes longer than most answers do. That helps only while another CPU is free for the task, so
 * each wait that fails doubles the number of waits that are left out, and each success halves it.
 */
final class SpinWait {
  private static final long LONGEST_NANOS = 50_000;
  private static final int MOST_LEFT_OUT = 255;

  private int leftOutAfterFailure;
  private int toLeaveOut;

  /** May return before the answer has come, so the caller must then block for it. */
  void await(Future<?> answer) {
    if (toLeaveOut > 0) {
      toLeaveOut--;
      return;
    }
    long start = System.nanoTime();
    while (!answer.isDone() && System.nanoTime() - start < LONGEST_NANOS) {
      Thread.onSpinWait();
    }
    if (answer.isDone()) {
      leftOutAfterFailure /= 2;
    } else {
      leftOutAfterFailure = Math.min(2 * leftOutAfterFailure + 1, MOST_LEFT_OUT);
      toLeaveOut = leftOutAfterFailure;
    }
  }
}
