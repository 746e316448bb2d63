package org.watermarklab.internal.stepper;

import static org.watermarklab.internal.wording.Wording.capital;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.watermarklab.internal.model.AssignerCall;
import org.watermarklab.internal.model.Moment;
import org.watermarklab.internal.model.Operators;
import org.watermarklab.internal.model.Walk;
import org.watermarklab.internal.model.Watermarks;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.internal.recording.TimeFormat;
import org.watermarklab.internal.stepper.StepRow.Line;
import org.watermarklab.internal.wording.Wording;
import org.watermarklab.trace.Place;

/** Turns the first steps of a recording into rows. */
public final class StepRows {
  private static final int MOST_STEPS = 200;
  private static final int MOST_LINES = 12;

  private final Recording recording;
  private final Wording words;
  private final Walk walk;
  private final List<Place> generators;

  /** Each generator's latest call, which has its fields. */
  private final Map<Place, AssignerCall> lastCalls = new TreeMap<>(Comparator.comparing(Place::id));

  private StepRows(Recording recording) {
    this.recording = recording;
    this.words = new Wording(recording);
    this.walk = new Walk(recording);
    this.generators = recording.topology().generators();
  }

  public static List<StepRow> of(Recording recording) {
    StepRows maker = new StepRows(recording);
    List<StepRow> rows = new ArrayList<>();
    int steps = recording.steps().size();
    while (rows.size() < Math.min(steps, MOST_STEPS)) {
      rows.add(maker.nextRow());
    }
    if (steps > MOST_STEPS) {
      rows.add(
          closing(
              "The rest",
              "%s more steps are left out, after record %s. Replay fewer records to see them all."
                  .formatted(steps - MOST_STEPS, maker.walk.moment().record())));
    }
    if (recording.failure() != null) {
      rows.add(closing("Failure", recording.failure().replace('\n', ' ')));
    }
    return List.copyOf(rows);
  }

  private static StepRow closing(String title, String sentence) {
    List<List<Line>> empty = StepRow.COLUMNS.stream().map(column -> List.<Line>of()).toList();
    return new StepRow(Long.MAX_VALUE, Long.MAX_VALUE, title, sentence, empty);
  }

  private StepRow nextRow() {
    StepChanges changes = new StepChanges();
    walk.run(changes);
    Moment step = walk.moment();
    Map<Place, Map<String, String>> fieldsBefore = new HashMap<>();
    for (AssignerCall call : changes.calls) {
      fieldsBefore.putIfAbsent(call.place(), call.before());
      lastCalls.put(call.place(), call);
    }
    long until = step.time() + (step.repeats() - 1) * recording.watermarkInterval();
    boolean ended = step.isEndOfInput();
    String when = words.arrival(step.time());
    String title =
        switch (step.kind()) {
          case RECORD ->
              "Record %s arrives at %s: %s"
                  .formatted(
                      step.record(), when, Wording.text(recording.input(step.record()).value()));
          case TICK ->
              step.repeats() == 1
                  ? "Tick at " + when
                  : step.repeats() + " ticks, from " + when + " to " + words.arrival(until);
          case TIMER -> "Timer at " + when;
          case END_OF_INPUT -> "End of input at " + when;
        };
    return new StepRow(
        ended ? Long.MAX_VALUE : step.time(),
        ended ? Long.MAX_VALUE : until,
        title,
        new StepSentence(recording, words, walk, changes).text(),
        Stream.of(calls(changes), fields(fieldsBefore), watermarks(changes), windows(changes))
            .map(StepRows::shorten)
            .toList());
  }

  private List<Line> calls(StepChanges changes) {
    List<Line> lines = new ArrayList<>();
    for (int i = 0; i < changes.calls.size(); i++) {
      AssignerCall call = changes.calls.get(i);
      lines.add(new Line(prefix(call.place()) + call(call), false));
      // An assigner of the old kind returns its watermark, so the line for the call has shown it.
      for (StepChanges.Offer offer : changes.offers) {
        if (offer.afterCalls() == i + 1 && !call.method().returnsValue()) {
          lines.add(new Line("  emits the watermark " + number(offer.watermark()), false));
        }
      }
    }
    return lines;
  }

  private String call(AssignerCall call) {
    String record = "record " + walk.moment().record();
    String arguments =
        switch (call.method()) {
          case GET_CURRENT_WATERMARK -> "";
          case ON_PERIODIC_EMIT -> "output";
          case ON_EVENT -> record + ", " + call.argument() + ", output";
          case CHECK_AND_GET_NEXT_WATERMARK -> record + ", " + call.argument();
          case EXTRACT_TIMESTAMP -> record;
        };
    String text = call.method().javaName() + "(" + arguments + ")";
    if (!call.method().returnsValue()) {
      return text;
    }
    return text + " → " + (call.returned() == null ? "null" : number(call.returned()));
  }

  private List<Line> fields(Map<Place, Map<String, String>> before) {
    List<Line> lines = new ArrayList<>();
    int all = lastCalls.values().stream().mapToInt(call -> call.after().size() + 1).sum();
    lastCalls.forEach(
        (place, call) -> {
          Map<String, String> old = before.getOrDefault(place, call.after());
          // Where not all generators fit, those that changed are the ones to see.
          if (all > MOST_LINES && generators.size() > 1 && old.equals(call.after())) {
            return;
          }
          lines.add(new Line(prefix(place) + call.assigner(), false));
          call.after()
              .forEach(
                  (name, value) ->
                      lines.add(
                          new Line(
                              "  " + name + " = " + field(value), !value.equals(old.get(name)))));
        });
    return lines;
  }

  private List<Line> watermarks(StepChanges changes) {
    List<Place> inputs = generators.size() > 1 ? generators : List.of();
    List<Place> consumers =
        Operators.consumers(recording.topology()).stream()
            .filter(place -> place.subtask() == 0)
            .toList();
    List<Line> lines = new ArrayList<>();
    inputs.forEach(input -> lines.add(watermark(words.place(input) + ": ", input, changes)));
    for (Place consumer : consumers) {
      String name =
          consumers.size() > 1 ? words.place(consumer) + ": " : inputs.isEmpty() ? "" : "minimum: ";
      lines.add(watermark(name, consumer, changes));
    }
    return lines;
  }

  private Line watermark(String name, Place place, StepChanges changes) {
    Watermarks watermarks = walk.watermarks();
    return new Line(
        name + words.time(watermarks.of(place)) + (watermarks.isIdle(place) ? ", idle" : ""),
        changes.rises.containsKey(place) || changes.idleness.containsKey(place));
  }

  private List<Line> windows(StepChanges changes) {
    return walk.windows().open().stream()
        .filter(open -> !open.contents().isEmpty())
        .sorted(Comparator.comparingLong(open -> open.window().start()))
        .map(
            open ->
                new Line(
                    words.window(open.window())
                        + ": "
                        + Wording.elements(open.contents())
                        + (open.hasFired() ? ", has fired" : ""),
                    changes.changedWindows.contains(open)))
        .toList();
  }

  private String prefix(Place generator) {
    return generators.size() > 1 ? capital(words.place(generator)) + ": " : "";
  }

  private String field(String value) {
    try {
      return number(Long.parseLong(value));
    } catch (NumberFormatException notALong) {
      return Wording.text(value);
    }
  }

  /** The number as Java has it, and what it is as a time. Small ones may well be counts. */
  private String number(long value) {
    if (TimeFormat.isExtreme(value)) {
      return words.time(value);
    }
    if (Math.abs(value) < 1000) {
      return String.valueOf(value);
    }
    boolean epoch = value >= 1_000_000_000;
    return value + " (" + (epoch ? words.time(value) : TimeFormat.duration(value)) + ")";
  }

  private static List<Line> shorten(List<Line> lines) {
    if (lines.size() <= MOST_LINES) {
      return lines;
    }
    Line rest = new Line("and " + (lines.size() - MOST_LINES + 1) + " more", false);
    return Stream.concat(lines.stream().limit(MOST_LINES - 1), Stream.of(rest)).toList();
  }
}
