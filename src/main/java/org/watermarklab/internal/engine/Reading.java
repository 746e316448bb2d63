package org.watermarklab.internal.engine;

import java.util.List;

/**
 * How a job reads one feed: when it starts, how fast it reads, and when it fails.
 *
 * @param backlog how many records have arrived when the job starts
 * @param millisPerRecord the least time between two reads from one split; 0 for no limit
 */
public record Reading(int backlog, double millisPerRecord, List<Restart> restarts) {
  static final Reading AT_ONCE = new Reading(0, 0, List.of());

  /** Both are numbers of records in the feed, counted from 1. 0 stands for the start. */
  public record Restart(int checkpointAfter, int failureAfter) {}

  public Reading withBacklog(int records) {
    return new Reading(records, millisPerRecord, restarts);
  }

  public Reading withMillisPerRecord(double millis) {
    return new Reading(backlog, millis, restarts);
  }

  public Reading withRestarts(List<Restart> all) {
    return new Reading(backlog, millisPerRecord, List.copyOf(all));
  }
}
