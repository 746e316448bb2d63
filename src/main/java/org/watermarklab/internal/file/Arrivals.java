package org.watermarklab.internal.file;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The order in which the rows of a table arrive, and when each of them does. */
final class Arrivals {
  /** A pause is always kept if it is no longer than this. */
  private static final Duration USUAL_PAUSE = Duration.ofMinutes(10);

  /** Kafka's timestamps are closer to real arrivals, so their pauses are trusted further. */
  private static final Duration USUAL_PAUSE_IN_KAFKA = Duration.ofDays(1);

  /** The rows in order of arrival. */
  final int[] rows;

  /** The arrivals in epoch milliseconds, in the same order. */
  final long[] times;

  private Arrivals(int[] rows, long[] times) {
    this.rows = rows;
    this.times = times;
  }

  /** Row n arrives at the n-th smallest event time, which keeps the data's bursts and pauses. */
  static Arrivals atOwnRate(FileTable table, long[] eventTimes) {
    table.notes.add("arrival: " + describeOrder(table) + ", row n at the n-th smallest event time");
    long[] sorted = LongStream.of(eventTimes).sorted().toArray();
    return new Arrivals(fileOrder(table), shortenLongGaps(table, sorted, USUAL_PAUSE));
  }

  static Arrivals evenly(FileTable table, long[] eventTimes, Duration apart) {
    table.notes.add(
        "arrival: " + describeOrder(table) + ", a row every " + apart.toMillis() + " ms");
    int[] rows = fileOrder(table);
    long[] times = new long[rows.length];
    Arrays.setAll(times, i -> eventTimes[rows[0]] + i * apart.toMillis());
    return new Arrivals(rows, times);
  }

  /** Sorts by a column. Equal arrivals keep the file's order, from its oldest end. */
  static Arrivals sortedBy(FileTable table, long[] arrivals) {
    if (IntStream.range(1, table.size()).allMatch(row -> arrivals[row - 1] <= arrivals[row])
        && !table.settings.newestFirst) {
      return new Arrivals(table.rows().toArray(), arrivals);
    }
    boolean newestFirst = table.settings.newestFirst || RowOrder.isNewestFirst(arrivals);
    Arrivals sorted = sorted(order(table, newestFirst), arrivals);
    table.notes.add(
        newestFirst
            ? "the file is newest first, so its rows were reversed and sorted by arrival"
            : "the file is not in order of arrival, so its rows were sorted");
    long ties =
        IntStream.range(1, table.size())
            .filter(i -> sorted.times[i - 1] == sorted.times[i])
            .count();
    if (ties > 0 && !newestFirst) {
      table.notes.add(
          "rows with the same arrival as the row before, whose real order is not known: "
              + FileTable.count(ties));
    }
    return sorted;
  }

  /**
   * Merges Kafka's partitions by time. A producer can set any timestamp, so they can go backwards
   * in a partition. Its record n therefore arrives at its n-th smallest time, and keeps its place.
   */
  static Arrivals byPartition(FileTable table, KafkaDump dump, long[] times) {
    long[] arrivals = new long[times.length];
    int[] rows = new int[times.length];
    for (List<Integer> partition : dump.partitions()) {
      long[] sorted = partition.stream().mapToLong(row -> times[row]).sorted().toArray();
      int[] places = partition.stream().mapToInt(row -> row).sorted().toArray();
      for (int i = 0; i < sorted.length; i++) {
        arrivals[partition.get(i)] = sorted[i];
        rows[places[i]] = partition.get(i);
      }
    }
    if (!Arrays.equals(arrivals, times)) {
      table.notes.add(
          "these times go backwards in a partition, so its record n arrives at its n-th smallest");
    }
    Arrivals merged = sorted(rows, arrivals);
    return new Arrivals(merged.rows, shortenLongGaps(table, merged.times, USUAL_PAUSE_IN_KAFKA));
  }

  private static Arrivals sorted(int[] rows, long[] arrivals) {
    int[] sorted =
        IntStream.of(rows)
            .boxed()
            .sorted(Comparator.comparingLong(row -> arrivals[row]))
            .mapToInt(row -> row)
            .toArray();
    return new Arrivals(sorted, IntStream.of(sorted).mapToLong(row -> arrivals[row]).toArray());
  }

  private static int[] fileOrder(FileTable table) {
    return order(table, table.settings.newestFirst);
  }

  private static int[] order(FileTable table, boolean reversed) {
    return table.rows().map(row -> reversed ? table.size() - 1 - row : row).toArray();
  }

  private static String describeOrder(FileTable table) {
    return table.settings.newestFirst ? "from the file's end to its start" : "in the file's order";
  }

  /** A time that is far off would otherwise make the replay cover years of empty time. */
  private static long[] shortenLongGaps(FileTable table, long[] sorted, Duration usualPause) {
    int n = sorted.length;
    long[] gaps =
        IntStream.range(1, n).mapToLong(i -> distance(sorted[i - 1], sorted[i])).toArray();
    long median = LongStream.of(gaps).sorted().skip(Math.max(0, n - 2) / 2).findFirst().orElse(0);
    int tenth = (n + 8) / 10;
    double span = Math.max((double) sorted[n - 1 - tenth] - sorted[tenth], (double) median * n);
    double longest = Math.max((double) usualPause.toMillis(), span);
    long shortened = LongStream.of(gaps).filter(gap -> gap > longest).count();
    if (shortened > 0) {
      table.notes.add("gaps to far-off times that were shortened: " + shortened);
    }
    Arrays.setAll(gaps, i -> gaps[i] > longest ? median : gaps[i]);
    long[] arrivals = sorted.clone();
    for (int i = n / 2; i < n - 1; i++) {
      arrivals[i + 1] = arrivals[i] + gaps[i];
    }
    for (int i = n / 2; i > 0; i--) {
      arrivals[i - 1] = arrivals[i] - gaps[i - 1];
    }
    return arrivals;
  }

  /** Long.MIN_VALUE is often written for "no time", and would overflow the difference. */
  private static long distance(long earlier, long later) {
    return later - earlier < 0 ? Long.MAX_VALUE : later - earlier;
  }
}
