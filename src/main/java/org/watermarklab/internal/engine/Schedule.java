package org.watermarklab.internal.engine;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.watermarklab.internal.recording.Input;
import org.watermarklab.internal.recording.Lists;
import org.watermarklab.trace.Operator;

/**
 * The records of all of a job's sources on one clock, in order of arrival. A <i>position</i> counts
 * from 0 across all sources, and an <i>index</i> counts from 0 within one source's feed.
 */
final class Schedule {
  private static final long MILLIS_BEFORE_FIRST_ARRIVAL = 1000;

  private final List<ReplayedSource> sources;
  private final long start;
  private final long end;
  private final int size;
  private final List<IntToLongFunction> arrivals;
  private final IntUnaryOperator sourceAt;
  private final IntUnaryOperator indexAt;

  /**
   * Where records arrive together, the one from the source that is earlier in the list is first.
   */
  Schedule(List<ReplayedSource> sources) {
    this.sources = sources;
    List<? extends Feed<?>> timed =
        sources.stream().filter(source -> !source.bounded()).map(ReplayedSource::feed).toList();
    long startTime = startOf(timed);
    this.start = startTime;
    this.end = timed.stream().mapToLong(feed -> endOf(feed, startTime)).max().orElse(startTime);
    this.size = sources.stream().mapToInt(source -> source.feed().records().size()).sum();
    this.arrivals = sources.stream().map(source -> arrivalsOf(source, startTime)).toList();
    if (sources.size() == 1) {
      // A trace keeps these functions, and with one source they need no memory for each record.
      this.sourceAt = position -> 0;
      this.indexAt = position -> position;
    } else {
      int[] sourceNumbers = new int[size];
      int[] indexes = new int[size];
      int[] nextIndexes = new int[sources.size()];
      for (int position = 0; position < size; position++) {
        sourceNumbers[position] = earliest(nextIndexes);
        indexes[position] = nextIndexes[sourceNumbers[position]]++;
      }
      this.sourceAt = position -> sourceNumbers[position];
      this.indexAt = position -> indexes[position];
    }
  }

  /** In the order in which the job created them. */
  List<ReplayedSource> sources() {
    return sources;
  }

  int size() {
    return size;
  }

  long start() {
    return start;
  }

  /** The time at which the input ends. */
  long end() {
    return end;
  }

  /** Whether a source ends with its last record. If all are bounded, that is the end of input. */
  boolean endsEarly(ReplayedSource source) {
    return source.bounded() && !sources.stream().allMatch(ReplayedSource::bounded);
  }

  ReplayedSource sourceOf(int position) {
    return sources.get(sourceAt.applyAsInt(position));
  }

  int indexOf(int position) {
    return indexAt.applyAsInt(position);
  }

  long arrivalOf(int position) {
    return arrivals.get(sourceAt.applyAsInt(position)).applyAsLong(indexOf(position));
  }

  /** An index into the splits of the record's own source. */
  int splitOf(int position) {
    return sourceOf(position).feed().splitOf().applyAsInt(indexOf(position));
  }

  Limits limits() {
    return Limits.widest(sources.stream().map(source -> source.feed().limits()).toList());
  }

  /**
   * Describes the records that have arrived. The list does not refer to this schedule or to a feed,
   * so that a trace does not keep the caller's own records in memory.
   *
   * @param values the trace's copies of the records, by position
   */
  List<Input> inputs(List<Object> values) {
    List<Operator> operators = sources.stream().map(ReplayedSource::operator).toList();
    List<List<String>> splits = sources.stream().map(source -> source.feed().splits()).toList();
    List<IntUnaryOperator> splitOf =
        sources.stream().map(source -> source.feed().splitOf()).toList();
    List<IntToLongFunction> arrivalOf = arrivals;
    IntUnaryOperator sourceOf = sourceAt;
    IntUnaryOperator indexOf = indexAt;
    IntFunction<Input> inputAt =
        position -> {
          int source = sourceOf.applyAsInt(position);
          int index = indexOf.applyAsInt(position);
          List<String> names = splits.get(source);
          return new Input(
              position + 1,
              arrivalOf.get(source).applyAsLong(index),
              values.get(position),
              operators.get(source),
              names.isEmpty() ? null : names.get(splitOf.get(source).applyAsInt(index)));
        };
    return Lists.view(values.size(), inputAt);
  }

  /** The source whose next record arrives first. */
  private int earliest(int[] nextIndexes) {
    int earliest = -1;
    long earliestArrival = Long.MAX_VALUE;
    for (int source = 0; source < nextIndexes.length; source++) {
      if (nextIndexes[source] < sources.get(source).feed().records().size()) {
        long arrival = arrivals.get(source).applyAsLong(nextIndexes[source]);
        if (arrival < earliestArrival) {
          earliest = source;
          earliestArrival = arrival;
        }
      }
    }
    return earliest;
  }

  private static long startOf(List<? extends Feed<?>> feeds) {
    return feeds.stream()
        .filter(feed -> !feed.records().isEmpty())
        .mapToLong(feed -> feed.arrivalOf().applyAsLong(0) - MILLIS_BEFORE_FIRST_ARRIVAL)
        .min()
        .orElse(0);
  }

  private static long endOf(Feed<?> feed, long start) {
    int count = feed.records().size();
    return (count == 0 ? start : feed.arrivalOf().applyAsLong(count - 1)) + feed.quietMillis();
  }

  private static IntToLongFunction arrivalsOf(ReplayedSource source, long start) {
    return source.bounded() ? index -> start : source.feed().arrivalOf();
  }
}
