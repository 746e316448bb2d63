package org.watermarklab.internal.file;

import java.util.HashSet;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks whether the order of a file's rows can be the order in which they arrived. */
final class RowOrder {
  private static final int MAX_SAMPLE = 1000;

  /** In fewer rows than this, a few late events look the same as a wrong order. */
  private static final int MIN_ROWS = 20;

  private RowOrder() {}

  static boolean isNewestFirst(long[] times) {
    return LongStream.of(times).distinct().limit(3).count() == 3 && backwardShare(times) > 0.75;
  }

  /** Adds a warning if the rows, in the order given, seem to be sorted by something else. */
  static void check(FileTable table, int[] rows, long[] eventTimes, IntFunction<String> keyOfRow) {
    long[] times = IntStream.of(rows).mapToLong(row -> eventTimes[row]).toArray();
    String cause;
    if (isNewestFirst(times)) {
      cause =
          table.settings.newestFirst
              ? "seem to be oldest first. If so, remove .newestFirst()"
              : "seem to be newest first. If so, add .newestFirst()";
    } else if (isGroupedByKey(times, i -> keyOfRow.apply(rows[i]))) {
      cause = "seem to be sorted by key. If so, export them in order of arrival";
    } else if (rows.length >= MIN_ROWS && backwardShare(times) > 0.2) {
      cause =
          "seem to be sorted by something other than time. If so, export them in order of arrival";
    } else {
      return;
    }
    table.notes.add(
        "WARNING: the rows "
            + cause
            + ", or name an arrival with .arrivalTime(...). Otherwise a replay shows disorder"
            + " that the real stream did not have.");
  }

  /**
   * Of all pairs of rows with different times, the share whose later row has the earlier time. Late
   * events swap only rows that are near each other, so in a real stream it is close to 0.
   */
  private static double backwardShare(long[] times) {
    int step = times.length / MAX_SAMPLE + 1;
    int backward = 0;
    int different = 0;
    for (int i = 0; i < times.length; i += step) {
      for (int j = i + step; j < times.length; j += step) {
        backward += times[j] < times[i] ? 1 : 0;
        different += times[j] != times[i] ? 1 : 0;
      }
    }
    return (double) backward / Math.max(1, different);
  }

  /** Whether each key's rows stand together, and time starts again with most new keys. */
  private static boolean isGroupedByKey(long[] times, IntFunction<String> keyAt) {
    Set<String> seen = new HashSet<>(Set.of(keyAt.apply(0)));
    int restarts = 0;
    for (int i = 1; i < times.length; i++) {
      if (!keyAt.apply(i).equals(keyAt.apply(i - 1))) {
        if (!seen.add(keyAt.apply(i))) {
          return false;
        }
        restarts += times[i] < times[i - 1] ? 1 : 0;
      }
    }
    return times.length >= 3 * seen.size() && restarts * 2 >= seen.size();
  }
}
