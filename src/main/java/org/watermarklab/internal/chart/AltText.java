package org.watermarklab.internal.chart;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.watermarklab.internal.chart.Scene.Dot;
import org.watermarklab.internal.chart.Scene.FiringMark;
import org.watermarklab.internal.chart.Scene.Track;
import org.watermarklab.internal.recording.TimeFormat;

/** Says in words what a scene shows. */
record AltText(Scene scene, TimeFormat times) {
  private static final int MOST_LISTED = 8;

  String text() {
    List<String> sentences = new ArrayList<>();
    Map<Symbol, List<Dot>> fates = bySymbol(scene.records);
    String fated = list(List.copyOf(fates.values()), this::fate, ", ");
    sentences.add(count(scene.records.size(), "record") + (fates.isEmpty() ? "" : ": " + fated));
    if (scene.watermark != null) {
      sentences.add("The watermark " + course(scene.watermark));
    }
    if (!scene.inputs.isEmpty()) {
      sentences.add(
          "Inputs: "
              + list(
                  scene.inputs, input -> Words.cut(input.name(), 60) + " " + course(input), "; "));
    }
    if (scene.tooManyWindows) {
      sentences.add("The windows are too many to draw");
    } else if (!scene.firings.isEmpty()) {
      sentences.add(
          count(scene.firings.size(), "firing") + ": " + list(scene.firings, this::firing, "; "));
    }
    long stuck = scene.bands.stream().filter(Scene.Band::isStuck).count();
    if (stuck > 0) {
      sentences.add(count(stuck, "window") + " left unfired");
    }
    bySymbol(scene.marks)
        .forEach(
            (symbol, marks) ->
                sentences.add(
                    "Marked \""
                        + symbol.meaning
                        + "\": "
                        + list(
                            marks,
                            mark ->
                                (mark.record() > 0 ? Captions.name(mark) + " " : "")
                                    + when(mark.time()),
                            ", ")));
    if (scene.recording.failure() != null && scene.showsEnd()) {
      sentences.add("The job fails " + when(scene.recording.end()));
    }
    return String.join(". ", sentences) + ".";
  }

  private String fate(List<Dot> dots) {
    Symbol symbol = dots.get(0).symbol();
    String which = symbol == Symbol.ON_TIME ? "" : " (" + list(dots, Captions::name, ", ") + ")";
    return dots.size() + " " + symbol.meaning.replace(",", "") + which;
  }

  private String course(Track track) {
    long last = track.last().watermark();
    return (last == track.levels().get(0).watermark() ? "stays at " : "rises to ")
        + times.eventTime(last)
        + track.levels().stream()
            .filter(Scene.Level::idle)
            .findFirst()
            .map(level -> " and goes idle " + when(level.time()))
            .orElse("");
  }

  private String firing(FiringMark mark) {
    String key = Words.cut(mark.firing().window().key(), 60);
    String window =
        scene.eventTimeWindows ? Captions.window(mark.firing(), times.eventTimes()) : "window";
    return (key + " " + window).strip()
        + " "
        + mark.symbol().meaning
        + (mark.time() == Scene.AT_END ? "" : " " + when(mark.time()))
        + " with "
        + Words.cut(Words.text(mark.firing().results()), 60);
  }

  private String when(long time) {
    return "at " + (time == Scene.AT_END ? "the end of input" : times.arrival(time));
  }

  private static Map<Symbol, List<Dot>> bySymbol(List<Dot> dots) {
    return dots.stream()
        .collect(
            Collectors.groupingBy(
                Dot::symbol, () -> new EnumMap<>(Symbol.class), Collectors.toList()));
  }

  private static <T> String list(List<T> items, Function<T, String> text, String separator) {
    return items.stream().limit(MOST_LISTED).map(text).collect(Collectors.joining(separator))
        + (items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "");
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
