package org.watermarklab.internal.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Area;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.watermarklab.internal.chart.Captions.Detail;
import org.watermarklab.internal.chart.Labels.Line;
import org.watermarklab.internal.chart.Labels.Side;
import org.watermarklab.internal.chart.Labels.Tag;
import org.watermarklab.internal.chart.Scene.Band;
import org.watermarklab.internal.chart.Scene.Dot;
import org.watermarklab.internal.chart.Scene.FiringMark;
import org.watermarklab.internal.chart.Scene.Level;
import org.watermarklab.internal.chart.Scene.Track;

/** Draws one scene in its frame: watermarks, windows, dots and their labels. */
final class Plot {
  private static final float[][] DASHES = {{}, {7, 3}, {2, 2}, {9, 3, 2, 3}};
  private static final int MOST_NAMED_INPUTS = 8;
  private static final int THINNEST_BAND = 4;
  private static final int CROWD = 400;

  private final Scene scene;
  private final Captions captions;
  private final Frame frame;
  private final Canvas canvas;
  private final Legend legend;
  private final List<Rectangle2D> markers = new ArrayList<>();
  private final List<Rectangle2D> lines = new ArrayList<>();

  /** The labels that the reader needs, and those that only add to them. */
  private final List<Function<Detail, Tag>> needed = new ArrayList<>();

  private final List<Tag> extras = new ArrayList<>();

  Plot(Captions captions, Frame frame, Canvas canvas, Legend legend) {
    this.scene = captions.scene();
    this.captions = captions;
    this.frame = frame;
    this.canvas = canvas;
    this.legend = legend;
  }

  /** Draws all but the labels, which plots that are compared agree on first. */
  void draw() {
    // A crowd of dots would bury the staircase.
    boolean crowd = scene.records.size() > CROWD;
    drawDots(crowd ? scene.records : List.of());
    if (scene.watermark != null) {
      drawWatermark(scene.watermark);
    }
    for (int i = 0; i < scene.inputs.size(); i++) {
      drawInput(i);
    }
    drawBands();
    drawFirings();
    drawDots(crowd ? List.of() : scene.records);
    drawDots(scene.marks);
    if (scene.recording.failure() != null && scene.showsEnd()) {
      double x = frame.x(scene.recording.end());
      canvas.stroke(new Line2D.Double(x, frame.top(), x, frame.bottom()), Style.RED, Style.line(3));
    }
  }

  /** Whether all the labels find a place, and nearly all of them right by what they name. */
  boolean hasRoomFor(Detail detail) {
    Labels labels = place(detail);
    return labels.unplaced() == 0 && labels.clutter() <= 2 + needed.size() / 5;
  }

  void label(Detail detail) {
    Labels labels = place(detail);
    if (labels.unplaced() > 0) {
      legend.notes.add("Some labels have no room. To look closer, use between or onlyKey.");
    }
    extras.forEach(labels::place);
    labels.drawOn(canvas);
  }

  private Labels place(Detail detail) {
    Labels labels = new Labels(frame, markers, lines);
    needed.stream()
        .map(tag -> tag.apply(detail))
        .sorted(Comparator.comparing(Tag::side))
        .forEach(labels::place);
    return labels;
  }

  private void drawWatermark(Track track) {
    Symbol symbol = scene.inputs.isEmpty() ? Symbol.WATERMARK : Symbol.MINIMUM;
    legend.symbols.add(symbol);
    List<Point2D> corners = drawTrack(track, 0, symbol.color, symbol.stroke);
    Path2D behind = new Path2D.Double();
    behind.moveTo(corners.get(0).getX(), frame.bottom());
    for (Point2D corner : corners) {
      behind.lineTo(corner.getX(), behind.getCurrentPoint().getY());
      behind.lineTo(corner.getX(), corner.getY());
    }
    Point2D last = corners.get(corners.size() - 1);
    behind.lineTo(last.getX(), frame.bottom());
    canvas.fill(behind, Style.wash(Style.SKY, 0.13));
    if (scene.reachesMaxAtEnd && frame.hasEndZone()) {
      double x = frame.endZoneLeft() + 7;
      double top = frame.top() - 7;
      List<Point2D> jump = List.of(last, new Point2D.Double(x, top));
      lines.add(new Rectangle2D.Double(x - 1, top, 2, last.getY() - top));
      canvas.staircase(jump, Style.BLUE, Style.line(1.2, 3, 3));
      canvas.fill(Symbol.polygon(x, top - 7, x + 4, top + 1, x - 4, top + 1), Style.BLUE);
      canvas.write("Long.MAX_VALUE", Style.FONT, Style.BLUE, x + 7, top - 2, 0, Scene.AT_END);
    }
  }

  private void drawInput(int index) {
    int count = scene.inputs.size();
    Track track = scene.inputs.get(index);
    Legend.Input look =
        new Legend.Input("each of the " + count + " inputs", Style.GREY, Style.line(0.7));
    if (count <= MOST_NAMED_INPUTS) {
      Color color = Style.SERIES.get(index % Style.SERIES.size());
      BasicStroke stroke = Style.line(1.6, DASHES[index % DASHES.length]);
      look = new Legend.Input(captions.words().drawable(track.name(), 40), color, stroke);
    }
    legend.inputs.add(look);
    // Side by side, so that equal watermarks do not hide each other.
    drawTrack(
        track, (index - (count - 1) / 2.0) * Math.min(2, 6.0 / count), look.color(), look.stroke());
  }

  /** Returns the staircase's corners, no more of them than can be seen. */
  private List<Point2D> drawTrack(Track track, double shift, Color color, BasicStroke stroke) {
    List<Point2D> corners = new ArrayList<>();
    List<Level> levels = track.levels();
    double end = frame.x(scene.recording.end());
    for (int i = 0; i < levels.size(); i++) {
      Level level = levels.get(i);
      double from = frame.x(level.time());
      double to = i + 1 < levels.size() ? frame.x(levels.get(i + 1).time()) : end;
      double y = frame.y(level.watermark()) + shift;
      if (i > 0 && i + 1 < levels.size() && (int) (2 * from) == (int) (2 * to)) {
        continue;
      }
      double before = corners.isEmpty() ? y : corners.get(corners.size() - 1).getY();
      corners.add(new Point2D.Double(from, y));
      lines.add(new Rectangle2D.Double(from - 1, y - 1, 2, before - y + 2));
      lines.add(new Rectangle2D.Double(from, y - 1, to - from, 2));
      boolean isInput = !track.name().isEmpty();
      String text =
          level.watermark() == Long.MIN_VALUE ? "" : captions.times().text(level.watermark());
      if (level.idle() && (isInput || scene.inputs.isEmpty())) {
        legend.symbols.add(Symbol.IDLE);
        canvas.stroke(new Line2D.Double(from, y, to, y), Symbol.IDLE.color, Symbol.IDLE.stroke);
        text = (captions.words().drawable(track.name(), 24) + " idle").strip();
      } else if (isInput && scene.inputs.size() <= MOST_NAMED_INPUTS) {
        text = i + 1 == levels.size() ? captions.words().drawable(track.name(), 24) : "";
      } else if (isInput || levels.size() > Captions.MOST) {
        text = "";
      }
      labelLevel(
          new Line(text, Style.FONT, isInput ? color.darker() : Style.BLUE),
          level.time(),
          from,
          to,
          y);
    }
    corners.add(new Point2D.Double(end, corners.get(corners.size() - 1).getY()));
    canvas.staircase(corners, color, stroke);
    return corners;
  }

  private void labelLevel(Line line, long time, double from, double to, double y) {
    double half = Words.width(line.text(), line.font()) / 2 + 5;
    List<Point2D> anchors = new ArrayList<>();
    for (double x = from + half; x <= Math.max(from + half, to - half); x += 12) {
      anchors.add(new Point2D.Double(x, y));
    }
    anchors.add(new Point2D.Double((from + to) / 2 - 1, y));
    anchors.add(new Point2D.Double(to - half, y));
    if (!line.text().isEmpty() && to - from >= Math.min(half, 20)) {
      extras.add(new Tag(List.of(line), null, time, Side.LINE, anchors));
    }
  }

  /** The windows of all keys with the same span share an outline, as do the parts of a session. */
  private void drawBands() {
    Map<Band, List<Object>> outlineOf = new HashMap<>();
    Map<List<Object>, Set<Rectangle>> open = new LinkedHashMap<>();
    Map<List<Object>, Set<Rectangle>> kept = new LinkedHashMap<>();
    Set<Rectangle2D> unfired = new LinkedHashSet<>();
    boolean omitted = scene.tooManyWindows;
    for (int i = scene.bands.size() - 1; i >= 0; i--) {
      Band band = scene.bands.get(i);
      List<Object> own = scene.eventTimeWindows ? List.of(band.low, band.high) : List.of(i);
      List<Object> outline = outlineOf.getOrDefault(band.mergedInto, own);
      outlineOf.put(band, outline);
      Rectangle2D span = span(band.low, band.high);
      if (span.getHeight() < THINNEST_BAND && scene.bands.size() > Captions.MOST) {
        omitted = true;
        continue;
      }
      long fired = Math.min(band.fired, band.closed);
      // A window that opens and fires at once still gets a sliver.
      addPart(
          open, outline, span, Math.min(frame.x(band.opened), frame.x(fired) - 5), frame.x(fired));
      long cleared = Math.min(band.closed, scene.recording.end());
      addPart(kept, outline, span, frame.x(fired), frame.x(cleared));
      if (band.isStuck()
          && scene.showsEnd()
          && unfired.size() < Captions.MOST
          && unfired.add(span)) {
        Line never = new Line("never fires", Style.FONT, Style.GREY);
        List<Point2D> anchors = along(frame.x(band.closed) - 36, span.getY() - 4, span.getHeight());
        extras.add(0, new Tag(List.of(never), null, Scene.AT_END, Side.LINE, anchors));
      }
    }
    drawOutlines(kept, Symbol.KEPT);
    drawOutlines(open, Symbol.OPEN);
    if (omitted) {
      legend.notes.add("The windows are too many to draw. To look closer, use between(from, to).");
    }
  }

  private void addPart(
      Map<List<Object>, Set<Rectangle>> parts,
      List<Object> outline,
      Rectangle2D span,
      double from,
      double to) {
    int left = (int) Math.round(Math.max(from, frame.area().getX()));
    int width = (int) Math.round(to) - left;
    if (width > 0) {
      int top = (int) Math.round(span.getY());
      Rectangle part =
          new Rectangle(left, top, width, Math.max(1, (int) Math.round(span.getMaxY()) - top));
      parts.computeIfAbsent(outline, unused -> new LinkedHashSet<>()).add(part);
    }
  }

  private void drawOutlines(Map<List<Object>, Set<Rectangle>> outlines, Symbol symbol) {
    for (Set<Rectangle> parts : outlines.values()) {
      Path2D all = new Path2D.Double();
      parts.forEach(part -> all.append(part, false));
      Area outline = new Area(all);
      canvas.fill(outline, Objects.requireNonNull(symbol.fill));
      canvas.guide(outline, symbol.color, symbol.stroke);
      legend.symbols.add(symbol);
    }
  }

  /** A window that is not in event time is a box round its records. */
  private Rectangle2D span(long low, long high) {
    double margin = scene.eventTimeWindows ? 0 : 9;
    double top = frame.y(high) - margin;
    return new Rectangle2D.Double(0, top, 1, frame.y(low) + margin - top);
  }

  private void drawFirings() {
    List<List<FiringMark>> firingGroups = captions.firingGroups();
    boolean few = firingGroups.size() <= Captions.MOST;
    boolean labelled = captions.labelsResults(firingGroups.size());
    Set<Rectangle2D> bars = new LinkedHashSet<>();
    Map<Symbol, List<Point2D>> strokes = new EnumMap<>(Symbol.class);
    for (List<FiringMark> group : firingGroups) {
      FiringMark mark = group.get(0);
      Rectangle2D span = span(mark.low(), mark.high());
      // The gap keeps apart the bars of neighbours that fire together.
      double height = Math.max(3, span.getHeight() - 2);
      double left = Math.rint(frame.x(mark.time())) - 2.5;
      var bar = new Rectangle2D.Double(left, span.getCenterY() - height / 2, 5, height);
      for (int lane = 0; few && lane < 4 && bars.stream().anyMatch(bar::intersects); lane++) {
        bar.x += 6;
      }
      double x = bar.getCenterX();
      if (few || (span.getHeight() >= THINNEST_BAND && !bars.contains(bar))) {
        bars.add(bar);
        strokes
            .computeIfAbsent(mark.symbol(), unused -> new ArrayList<>())
            .addAll(
                List.of(
                    new Point2D.Double(x, bar.y),
                    new Point2D.Double(x, bar.getMaxY()),
                    new Point2D.Double(x, Double.NaN)));
      }
      if (labelled) {
        List<Point2D> anchors = along(x, bar.y, height);
        needed.add(
            detail ->
                new Tag(
                    captions.of(group, detail), mark.symbol(), mark.time(), Side.RESULT, anchors));
      }
    }
    strokes.forEach((symbol, ends) -> canvas.staircase(ends, symbol.color, symbol.stroke));
    legend.symbols.addAll(strokes.keySet());
    lines.addAll(bars);
  }

  /** Points on an upright line, from its middle outwards. */
  private static List<Point2D> along(double x, double top, double height) {
    return Stream.of(0.5, 0.7, 0.3, 0.9, 0.1)
        .<Point2D>map(share -> new Point2D.Double(x, top + share * height))
        .toList();
  }

  private void drawDots(List<Dot> dots) {
    long losses = dots.stream().filter(dot -> dot.symbol().isLoss()).count();
    // A crowd is drawn on a grid, one marker to a cell, so that its cost and size have a limit.
    double cell = dots.size() <= 2000 ? 0.5 : 2;
    Map<Symbol, Set<Point2D>> points = new EnumMap<>(Symbol.class);
    Set<Dot> labelled = new HashSet<>();
    for (Dot dot : dots) {
      Symbol symbol = dot.symbol();
      double x = Math.rint(frame.x(dot.time()) / cell) * cell;
      Point2D point = new Point2D.Double(x, Math.rint(frame.y(dot.timestamp()) / cell) * cell);
      if (points.computeIfAbsent(symbol, unused -> new LinkedHashSet<>()).add(point)) {
        markers.add(new Rectangle2D.Double(x - 4.5, point.getY() - 4.5, 9, 9));
      }
      if ((dots.size() <= Captions.MOST || (symbol.isLoss() && losses <= 12))
          && labelled.add(dot)) {
        needed.add(
            detail ->
                new Tag(captions.of(dot, detail), null, dot.time(), sideOf(dot), List.of(point)));
      }
    }
    points.forEach(
        (symbol, at) -> {
          long crowd = symbol.isLoss() ? losses / 4 : dots.size();
          canvas.scatter(
              List.copyOf(at), symbol, crowd <= Captions.MOST ? 1 : crowd <= CROWD ? 0.6 : 0.36);
        });
    legend.symbols.addAll(points.keySet());
  }

  private static Side sideOf(Dot dot) {
    return switch (dot.symbol()) {
      case TIMER, CLOCK_TIMER -> Side.RESULT;
      case ON_TIME, UNSTAMPED, FILTERED -> dot.time() == Scene.AT_END ? Side.RESULT : Side.EARLY;
      default -> Side.LATE;
    };
  }
}
