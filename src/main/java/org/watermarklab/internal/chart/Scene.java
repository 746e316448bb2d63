package org.watermarklab.internal.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.model.Operators;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.internal.recording.Topology;
import org.watermarklab.trace.Firing;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;

/**
 * What one operator saw of a recording, in Flink's times: all that a plot and its alt text show.
 */
final class Scene {
  /** Stands for the time of all that the end of input caused. */
  static final long AT_END = Long.MAX_VALUE - 1;

  static final long NEVER = Long.MAX_VALUE;

  /** Far more than can be told apart. Past it, windows are not followed. */
  static final int MOST_WINDOWS = 50_000;

  /** A record, a timer or an ignored watermark. */
  record Dot(Symbol symbol, long time, long timestamp, int record, String key) {}

  record Level(long time, long watermark, boolean idle) {}

  record Track(String name, List<Level> levels) {
    Level last() {
      return levels.get(levels.size() - 1);
    }
  }

  /** A firing, with the event times that its window spans. */
  record FiringMark(Symbol symbol, long time, long low, long high, Firing firing) {}

  /** One key's window. One that is not in event time spans the timestamps of its records. */
  static final class Band {
    final long opened;
    long low;
    long high;
    long fired = NEVER;
    long closed = NEVER;
    boolean hasFired;
    @Nullable Band mergedInto;

    Band(long opened, long low, long high) {
      this.opened = opened;
      this.low = low;
      this.high = high;
    }

    /** Whether it was still waiting for its first firing when all was over. */
    boolean isStuck() {
      return !hasFired && mergedInto == null && closed >= AT_END;
    }
  }

  final Recording recording;
  final Selection selection;
  final @Nullable Operator operator;
  final boolean eventTimeWindows;
  final List<Dot> records = new ArrayList<>();
  final List<Dot> marks = new ArrayList<>();
  final List<Band> bands = new ArrayList<>();
  final List<FiringMark> firings = new ArrayList<>();

  /** The operator's watermark. Null where its subtasks have different inputs, and so no one. */
  final @Nullable Track watermark;

  /** The watermark of each subtask or split that feeds the operator, if there are several. */
  final List<Track> inputs = new ArrayList<>();

  boolean severalKeys;
  boolean reachesMaxAtEnd;
  boolean tooManyWindows;

  /** By the id of the place. */
  final Map<Integer, Track> tracks = new HashMap<>();

  final Set<Place> generators = new HashSet<>();

  Scene(Recording recording, Selection selection, @Nullable Operator operator) {
    this.recording = recording;
    this.selection = selection;
    this.operator = operator;
    this.eventTimeWindows = operator != null && Operators.isEventTimeWindow(operator);
    Topology topology = recording.topology();
    List<Place> subtasks = topology.places().stream().filter(this::isShown).toList();
    List<List<Place>> origins = topology.origins();
    subtasks.forEach(place -> generators.addAll(origins.get(place.id())));
    boolean alike = subtasks.stream().map(topology::inputsOf).distinct().count() == 1;
    boolean agree = alike && (subtasks.size() == 1 || !generators.contains(subtasks.get(0)));
    boolean oneLine = !subtasks.isEmpty() && (agree || generators.size() < 2);
    this.watermark = oneLine ? track(subtasks.get(0), "") : null;
    boolean oneAssigner = generators.stream().map(Place::operator).distinct().count() == 1;
    if (generators.size() > 1) {
      for (Place place : generators.stream().sorted(Comparator.comparing(Place::id)).toList()) {
        boolean brief = oneAssigner && place.split() == null;
        inputs.add(track(place, brief ? "subtask " + place.subtask() : place.toString()));
      }
    }
    SceneReader.fill(this);
    bands.removeIf(band -> tooManyWindows || band.closed < selection.from());
    firings.removeIf(mark -> tooManyWindows);
  }

  /** Whether the selection reaches the end of the input, or the failure. */
  boolean showsEnd() {
    return selection.to() >= recording.end();
  }

  boolean isShown(Place place) {
    return place.split() == null && place.operator().equals(operator);
  }

  private Track track(Place place, String name) {
    Level first = new Level(Math.max(recording.start(), selection.from()), Long.MIN_VALUE, false);
    Track track = new Track(name, new ArrayList<>(List.of(first)));
    tracks.put(place.id(), track);
    return track;
  }
}
