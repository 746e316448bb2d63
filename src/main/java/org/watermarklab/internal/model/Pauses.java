package org.watermarklab.internal.model;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.recording.Input;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.trace.Place;

/** Which splits and subtasks watermark alignment has paused, at the present point of a walk. */
public final class Pauses {
  private final Recording recording;

  /** When each was last resumed. {@code Long.MAX_VALUE} while it is paused. */
  private final Map<Place, Long> pausedUntil = new HashMap<>();

  /** For each split of a subtask that has been paused, that subtask. */
  private final Map<Place, Place> subtasks = new HashMap<>();

  Pauses(Recording recording) {
    this.recording = recording;
  }

  /** For a split, this includes a pause of its whole subtask. */
  public boolean isPaused(Place place) {
    return !pausedUntil.isEmpty() && (isPausedItself(place) || isPausedItself(subtasks.get(place)));
  }

  private boolean isPausedItself(@Nullable Place place) {
    return pausedUntil.getOrDefault(place, Long.MIN_VALUE) == Long.MAX_VALUE;
  }

  void set(Place place, boolean paused, Moment moment) {
    pausedUntil.put(place, paused ? Long.MAX_VALUE : moment.time());
    recording.topology().inputsOf(place).forEach(split -> subtasks.put(split, place));
  }

  /** A restored job starts with nothing paused. */
  void restart(Moment moment) {
    pausedUntil.replaceAll((place, until) -> Math.min(until, moment.time()));
  }

  /** Whether this record, which this subtask reads, has waited for a pause to end. */
  boolean hasHeld(Place subtask, int record) {
    if (pausedUntil.isEmpty()) {
      return false;
    }
    Input input = recording.input(record);
    return Stream.concat(Stream.of(subtask), recording.topology().inputsOf(subtask).stream())
        .filter(place -> place.split() == null || place.split().equals(input.split()))
        .anyMatch(place -> pausedUntil.getOrDefault(place, Long.MIN_VALUE) > input.arrival());
  }
}
