package org.watermarklab.internal.engine;

import java.time.Duration;
import java.util.Locale;

/** The limits that keep a replay from running for hours or filling the heap. */
final class Limits {
  /** The cluster's slots, and so the highest parallelism. */
  static final int SLOTS = 16;

  private static final long TICKS_IN_ONE_TASK = 10_000_000;

  /** A tick costs far more where it passes from thread to thread. */
  private static final long TICKS_ACROSS_TASKS = 1_000_000;

  private Limits() {}

  static void checkTicks(long spanMillis, long interval, long assigners, int tasks, int sources) {
    long limit = tasks == 1 ? TICKS_IN_ONE_TASK : TICKS_ACROSS_TASKS;
    if (interval <= 0 || assigners == 0 || spanMillis / interval <= limit / assigners) {
      return;
    }
    long enough = (long) Math.pow(10, Math.ceil(Math.log10(2.0 * spanMillis * assigners / limit)));
    Duration span = Duration.ofMillis(spanMillis);
    throw new Refusal(
        String.format(
            Locale.ROOT,
            "The arrivals span %s. With a watermark tick every %d ms that is %,d ticks, and the"
                + " limit for this job is %,d.%nLengthen the interval, as in"
                + " env.getConfig().setAutoWatermarkInterval(%dL), or look for one wrong arrival.%s",
            span.toDays() > 2 ? span.toDays() + " days" : span.toMinutes() + " minutes",
            interval,
            spanMillis / interval,
            limit / assigners,
            enough,
            sources == 1
                ? ""
                : " The sources share one clock, so use arrivingAt on all of them or on none."));
  }

  static void checkTimers(long fired, int records, boolean inputHasEnded) {
    long limit = 200_000 + 20L * records;
    if (fired > limit) {
      throw new Refusal(
          String.format(
              Locale.ROOT,
              "More than %,d timers fired (the limit is 200,000, and 20 more for each record). Does"
                  + " a timer set itself again for ever? %s",
              limit,
              inputHasEnded
                  ? "At the end of input the watermark is Long.MAX_VALUE, so every new event-time"
                      + " timer is due at once."
                  : "One that is set for a time already past is due at once."));
    }
  }

  /** A loop that emits for ever would fill the heap before it ran out of time. */
  static void checkOneStep(int facts, int records) {
    if (facts > 2_000_000 + 100L * records) {
      throw new Refusal(
          "One step emits without end"
              + Failure.learnersMethod(new Throwable().getStackTrace())
                  .map(method -> ", in " + method)
                  .orElse("")
              + ". Look for an endless loop around collect(...).");
    }
  }

  /** Stops early, because an OutOfMemoryError could strike any of Flink's threads. */
  static void checkHeap() {
    if (heapShare() > 0.9) {
      System.gc();
      if (heapShare() > 0.8) {
        throw new Refusal(heapAdvice());
      }
    }
  }

  static String heapAdvice() {
    return "The replay does not fit in the heap of "
        + (Runtime.getRuntime().maxMemory() >> 20)
        + " MB. Replay fewer records, restart the kernel to free earlier traces, or give Java more"
        + " heap (LAB_HEAP=4g ./lab, or -Xmx).";
  }

  private static double heapShare() {
    Runtime runtime = Runtime.getRuntime();
    return (double) (runtime.totalMemory() - runtime.freeMemory()) / runtime.maxMemory();
  }
}
