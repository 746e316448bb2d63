package org.watermarklab.internal.chart;

import java.awt.Font;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.watermarklab.internal.chart.Captions.Detail;
import org.watermarklab.internal.model.Operators;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.internal.recording.TimeFormat;
import org.watermarklab.trace.Operator;

/**
 * Lays out a title, one plot for each stage of each recording, stacked on shared axes, and a
 * legend.
 */
final class Figure {
  private static final int MARGIN = 14;

  private final String title;
  private final List<String> names = new ArrayList<>();
  private final List<Scene> scenes = new ArrayList<>();
  private final TimeFormat times;

  /** A figure on its canvas, with the first of its plots. */
  record Drawing(Canvas canvas, Frame frame, Words words) {}

  Figure(String title, Map<String, Recording> recordings, Selection selection) {
    this.title = title;
    recordings.forEach(
        (name, recording) -> {
          List<Operator> operators = selection.operatorsOf(recording);
          if (operators.isEmpty()) {
            scenes.add(new Scene(recording, selection, null));
          }
          operators.forEach(operator -> scenes.add(new Scene(recording, selection, operator)));
          names.addAll(Collections.nCopies(scenes.size() - names.size(), name));
        });
    this.times = TimeFormat.of(scenes.get(0).recording);
  }

  String altText() {
    StringBuilder text = new StringBuilder(title.isEmpty() ? "" : Words.cut(title, 200) + ". ");
    text.append("Chart of event time against arrival");
    times.eventTimes().note().ifPresent(note -> text.append(" (").append(note).append(")"));
    text.append(".");
    for (int i = 0; i < scenes.size(); i++) {
      String heading = String.join(", ", heading(i));
      text.append(scenes.size() > 1 ? "\n" : " ");
      text.append(heading.isEmpty() ? "" : Words.cut(heading, 200) + ": ");
      text.append(new AltText(scenes.get(i), times).text());
    }
    return text.toString();
  }

  Drawing draw(Words words, boolean keyFollows) {
    Canvas canvas = new Canvas();
    Legend legend = new Legend();
    List<Captions> captions =
        scenes.stream().map(scene -> new Captions(scene, times.eventTimes(), words)).toList();
    Axis eventTimes = eventTimeAxis();
    double left =
        eventTimes.ticks.stream()
            .mapToDouble(tick -> Words.width(tick.text(), Style.FONT))
            .max()
            .orElse(0);
    left = Math.ceil(Math.max(left, 90)) + MARGIN + 5;
    double right = Style.WIDTH - MARGIN;
    double endZoneLeft =
        right - captions.stream().mapToDouble(Figure::endZoneWidth).max().orElse(0);
    Axis arrivals = arrivalAxis(endZoneLeft - left);
    double y = 8;
    if (!title.isEmpty()) {
      canvas.write(
          fitted(words, title, Style.TITLE, right - MARGIN),
          Style.TITLE,
          Style.INK,
          MARGIN,
          y + 10,
          0);
      y += 24;
    }
    String above =
        "↑ event time" + times.eventTimes().note().map(note -> " (" + note + ")").orElse("");
    canvas.write(above, Style.BOLD, Style.INK, MARGIN, y + 8, 0);
    y += scenes.size() > 1 || !heading(0).isEmpty() ? 16 : 0;
    List<Frame> frames = new ArrayList<>();
    List<Plot> plots = new ArrayList<>();
    for (int i = 0; i < scenes.size(); i++) {
      y += 22;
      var area = new Rectangle2D.Double(left, y, right - left, Math.ceil(eventTimes.length()));
      Frame frame = new Frame(area, endZoneLeft, arrivals, eventTimes);
      frames.add(frame);
      frame.drawOn(canvas);
      drawHeading(i, frame, canvas, words);
      plots.add(new Plot(captions.get(i), frame, canvas, legend));
      y = frame.bottom() + 24;
    }
    plots.forEach(Plot::draw);
    Detail detail =
        Stream.of(Detail.FULL, Detail.BRIEF)
            .filter(candidate -> plots.stream().allMatch(plot -> plot.hasRoomFor(candidate)))
            .findFirst()
            .orElse(Detail.BARE);
    plots.forEach(plot -> plot.label(detail));
    String across = "arrival" + times.arrivals().note().map(note -> " (" + note + ")").orElse("");
    canvas.write(across + " →", Style.BOLD, Style.INK, (left + endZoneLeft) / 2, y + 6, 0.5);
    if (!keyFollows && !words.standIns().isEmpty()) {
      legend.notes.add(
          "‹A› and the like stand for text that no installed font can draw. An SVG has it.");
    }
    canvas.endAt((int) legend.drawOn(canvas, y + 18) + 6);
    return new Drawing(canvas, frames.get(0), words);
  }

  /** The plot's name in a comparison, and what it was narrowed to. */
  private List<String> heading(int index) {
    Scene scene = scenes.get(index);
    Selection selection = scene.selection;
    List<String> parts =
        new ArrayList<>(names.get(index).isEmpty() ? List.of() : List.of(names.get(index)));
    if (selection.key() != null) {
      parts.add("key " + selection.key());
    }
    long stages =
        scene.recording.topology().operators().stream().filter(Operators::isStage).count();
    if (scene.operator != null && (selection.operator() != null || stages > 1)) {
      parts.add("at " + scene.operator.name());
    }
    return parts;
  }

  private void drawHeading(int index, Frame frame, Canvas canvas, Words words) {
    Scene scene = scenes.get(index);
    Font font = Style.BOLD.deriveFont(12.5f);
    double y = frame.top() - 10;
    double room = frame.endZoneLeft() - frame.area().getX();
    if (scene.recording.failure() != null && scene.showsEnd()) {
      canvas.write(
          "the job fails", font, Style.RED, frame.endZoneLeft(), y, 1, scene.recording.end());
      room -= 110;
    } else if (scenes.size() > 1 || scene.records.size() > Captions.MOST) {
      long lost =
          scene.records.stream()
              .map(Scene.Dot::symbol)
              .filter(fate -> fate == Symbol.DROPPED || fate == Symbol.DIVERTED)
              .count();
      String tally =
          AltText.count(scene.records.size(), "record")
              + (scene.operator != null && Operators.dropsLateRecords(scene.operator)
                  ? ", " + lost + " too late"
                  : "");
      canvas.write(tally, Style.FONT, Style.INK, frame.endZoneLeft() - 8, y, 1);
      room -= Words.width(tally, Style.FONT) + 24;
    }
    if (!heading(index).isEmpty()) {
      String heading = fitted(words, String.join(", ", heading(index)), font, room);
      canvas.write(heading, font, Style.INK, frame.area().getX(), y, 0);
    }
    if (scene.records.isEmpty() && scene.marks.isEmpty() && scene.firings.isEmpty()) {
      canvas.write(
          "no records", Style.FONT, Style.GREY, frame.area().getCenterX(), frame.top() + 12, 0.5);
    }
  }

  private static String fitted(Words words, String text, Font font, double room) {
    int length = 150;
    while (length > 10 && Words.width(Words.cut(text, length), font) > room) {
      length -= 2;
    }
    return words.drawable(text, length);
  }

  /** Wide enough for the results in it, and absent if the end of input caused nothing. */
  private static double endZoneWidth(Captions captions) {
    Scene scene = captions.scene();
    List<List<Scene.FiringMark>> firingGroups = captions.firingGroups();
    List<List<Scene.FiringMark>> atEnd =
        firingGroups.stream().filter(group -> group.get(0).time() == Scene.AT_END).toList();
    if (atEnd.isEmpty()
        && Stream.concat(scene.records.stream(), scene.marks.stream())
            .noneMatch(dot -> dot.time() == Scene.AT_END)) {
      return 0;
    }
    double widest =
        atEnd.stream()
            .limit(captions.labelsResults(firingGroups.size()) ? Captions.MOST : 0)
            .flatMap(group -> captions.of(group, Detail.FULL).stream())
            .mapToDouble(line -> Words.width(line.text(), line.font()))
            .max()
            .orElse(0);
    double lanes = 6.0 * Math.min(4, Math.max(0, atEnd.size() - 1));
    return Math.ceil(Math.min(300, Math.max(112, Frame.END_INSET + lanes + widest + 22)));
  }

  private Axis arrivalAxis(double length) {
    Selection selection = scenes.get(0).selection;
    long start = scenes.stream().mapToLong(scene -> scene.recording.start()).min().orElse(0);
    long end = scenes.stream().mapToLong(scene -> scene.recording.end()).max().orElse(0);
    long from = Math.max(start, selection.from());
    long to = Math.min(end, selection.to());
    return Axis.ofArrivals(from, to > from ? to : from + 1000, length, times.arrivals());
  }

  private Axis eventTimeAxis() {
    LongStream.Builder timestamps = LongStream.builder();
    LongStream.Builder others = LongStream.builder();
    List<Long> edges = new ArrayList<>();
    for (Scene scene : scenes) {
      scene.records.forEach(dot -> timestamps.add(dot.timestamp()));
      scene.marks.forEach(dot -> others.add(dot.timestamp()));
      Stream.concat(Stream.ofNullable(scene.watermark), scene.inputs.stream())
          .flatMap(track -> track.levels().stream())
          .forEach(level -> others.add(level.watermark()));
      for (Scene.Band band : scene.bands) {
        others.add(band.low).add(band.high);
        if (scene.eventTimeWindows) {
          edges.addAll(List.of(band.low, band.high));
        }
      }
    }
    int height = scenes.size() == 1 ? 380 : scenes.size() == 2 ? 280 : 230;
    return Axis.ofEventTimes(
        timestamps.build().sorted().toArray(),
        others.build().toArray(),
        edges,
        height,
        times.eventTimes());
  }
}
