package org.watermarklab.internal.chart;

import java.awt.Color;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.watermarklab.internal.chart.Labels.Line;
import org.watermarklab.internal.chart.Scene.Dot;
import org.watermarklab.internal.chart.Scene.FiringMark;
import org.watermarklab.internal.recording.TimeFormat;
import org.watermarklab.trace.Firing;

/** What the labels of a scene say. */
record Captions(Scene scene, TimeFormat.Scale times, Words words) {
  /** More of one kind than this are not labelled. */
  static final int MOST = 40;

  private static final int MOST_RESULTS = 5;

  /** How much the labels say. A plot uses the first that it has room for. */
  enum Detail {
    FULL,
    BRIEF,
    BARE
  }

  /** The firings, with those together that differ only in their key. */
  List<List<FiringMark>> firingGroups() {
    Map<List<Object>, List<FiringMark>> firingGroups = new LinkedHashMap<>();
    for (FiringMark mark : scene.firings) {
      List<Object> id = List.of(mark.symbol(), mark.time(), mark.low(), mark.high());
      firingGroups.computeIfAbsent(id, unused -> new ArrayList<>()).add(mark);
    }
    return List.copyOf(firingGroups.values());
  }

  /** Among a crowd of records there is room for fewer. */
  boolean labelsResults(int firingGroups) {
    return firingGroups <= (scene.records.size() <= MOST ? MOST : 10);
  }

  List<Line> of(List<FiringMark> group, Detail detail) {
    FiringMark first = group.get(0);
    List<Line> lines = new ArrayList<>();
    String window = window(first.firing(), times);
    boolean named = scene.eventTimeWindows && first.symbol() != Symbol.FIRES_AGAIN;
    if (detail == Detail.FULL && named && window.length() <= 24) {
      lines.add(new Line(window, Style.FONT, Style.GREY));
    }
    Color color = first.symbol() == Symbol.FIRES_AT_END ? Style.INK : first.symbol().textColor();
    if (group.size() > (scene.records.size() <= MOST ? MOST_RESULTS : 1)) {
      lines.add(new Line(group.size() + " results", Style.FONT, color));
      return lines;
    }
    for (FiringMark mark : group) {
      Firing firing = mark.firing();
      lines.add(
          new Line(
              words.result(firing.results(), firing.window().key(), scene.severalKeys),
              Style.FONT,
              color));
    }
    return lines;
  }

  List<Line> of(Dot dot, Detail detail) {
    String key = scene.severalKeys && detail != Detail.BARE ? words.key(dot.key()) : "";
    boolean keyBelow = key.length() > 3;
    String text = (name(dot) + (keyBelow ? "" : " " + key)).strip();
    boolean sayTime = detail == Detail.FULL || (detail == Detail.BRIEF && !scene.severalKeys);
    if (sayTime && dot.timestamp() != Long.MIN_VALUE) {
      text += (dot.record() > 0 ? ": " : " ") + times.text(dot.timestamp());
    }
    Line first =
        new Line(text, dot.symbol().isLoss() ? Style.BOLD : Style.FONT, dot.symbol().textColor());
    return keyBelow ? List.of(first, new Line(key, Style.FONT, Style.GREY)) : List.of(first);
  }

  static String name(Dot dot) {
    return switch (dot.symbol()) {
      case TIMER, CLOCK_TIMER -> "timer";
      case IGNORED -> "offered";
      default -> dot.record() == 0 ? "result" : "#" + dot.record();
    };
  }

  static String window(Firing firing, TimeFormat.Scale times) {
    return "["
        + times.text(firing.window().start())
        + ", "
        + times.text(firing.window().end())
        + ")";
  }
}
