package org.watermarklab.internal.chart;

import static org.watermarklab.internal.chart.Style.BLUE;
import static org.watermarklab.internal.chart.Style.GREEN;
import static org.watermarklab.internal.chart.Style.GREY;
import static org.watermarklab.internal.chart.Style.INK;
import static org.watermarklab.internal.chart.Style.ORANGE;
import static org.watermarklab.internal.chart.Style.PAPER;
import static org.watermarklab.internal.chart.Style.PURPLE;
import static org.watermarklab.internal.chart.Style.RED;
import static org.watermarklab.internal.chart.Style.SKY;
import static org.watermarklab.internal.chart.Style.line;
import static org.watermarklab.internal.chart.Style.wash;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import org.jspecify.annotations.Nullable;

/** The chart's vocabulary, in the legend's order. No two of a kind differ by colour alone. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the shapes or the strokes.
enum Symbol {
  FILTERED("did not reach the operator", circle(3.5), GREY, PAPER, line(1.2)),
  UNSTAMPED("has no timestamp", new Rectangle2D.Double(-4, -4, 8, 8), INK, PAPER, line(1.5)),
  NO_WINDOW("is in no window", circle(4), INK, PAPER, line(1.5, 2, 2)),
  ON_TIME("on time", circle(4), INK, INK, line(1)),
  BEHIND("at or behind the watermark", diamond(), ORANGE.darker(), ORANGE, line(1)),
  COUNTED("at or behind the watermark, but counted", diamond(), ORANGE.darker(), ORANGE, line(1)),
  PARTLY("missed some of its windows", polygon(0, -6, 6, 5, -6, 5), RED, ORANGE, line(1.5)),
  DIVERTED("too late, sent to the side output", polygon(-5, -6, 6, 0, -5, 6), RED, PAPER, line(2)),
  DROPPED("dropped", cross(), RED, null, line(3)),
  UNREPORTED(
      "deleted from its window, and never reported",
      new Rectangle2D.Double(-4.5, -4.5, 9, 9),
      RED,
      PAPER,
      line(2)),
  WATERMARK("watermark", dash(), BLUE, null, line(2.2)),
  MINIMUM("watermark (minimum of the active inputs)", dash(), SKY, null, line(6)),
  IDLE("idle", dash(), GREY, null, line(7, 1.2f, 3)),
  IGNORED("lower watermark, ignored", polygon(-4, -3, 4, -3, 0, 4), BLUE, PAPER, line(1.2)),
  OPEN("window", box(), wash(GREEN, 0.6), wash(GREEN, 0.13), line(1)),
  KEPT("allowed lateness", box(), wash(PURPLE, 0.9), wash(PURPLE, 0.1), line(1, 3, 3)),
  FIRES("fires", bar(), GREEN, null, line(5, 1000, 1)),
  FIRES_LATE("first fires for a late record", bar(), PURPLE, null, line(5, 7, 2, 2, 2)),
  FIRES_AGAIN("fires again", bar(), PURPLE, null, line(5, 2, 2)),
  FIRES_AT_END("fires only as the input ends", bar(), GREY, null, line(2.5, 5, 3)),
  TIMER("event-time timer fires", hourglass(), GREEN, GREEN, line(1)),
  CLOCK_TIMER("processing-time timer fires", hourglass(), PURPLE, PAPER, line(1.5));

  final String meaning;
  final Shape shape;
  final Color color;
  final BasicStroke stroke;
  final @Nullable Color fill;

  Symbol(String meaning, Shape shape, Color color, @Nullable Color fill, BasicStroke stroke) {
    this.meaning = meaning;
    this.shape = shape;
    this.color = color;
    this.fill = fill;
    this.stroke = stroke;
  }

  /** Whether a record with this fate is missing from a result. */
  boolean isLoss() {
    return this == PARTLY || this == DIVERTED || this == DROPPED || this == UNREPORTED;
  }

  /** Dark enough for small text on white. */
  Color textColor() {
    return color.equals(GREY) || color.equals(INK) ? color : color.darker();
  }

  void paintAt(Graphics2D g, double x, double y, double scale) {
    Shape outline = new AffineTransform(scale, 0, 0, scale, x, y).createTransformedShape(shape);
    if (isLoss() && scale == 1) {
      // A rim keeps it apart from a crowd of other records.
      g.setColor(PAPER);
      g.setStroke(line(stroke.getLineWidth() + 3));
      g.draw(outline);
    }
    if (fill != null) {
      g.setColor(fill);
      g.fill(outline);
    }
    g.setColor(color);
    g.setStroke(scale == 1 ? stroke : line(stroke.getLineWidth() * scale));
    g.draw(outline);
  }

  static Path2D polygon(double... xy) {
    Path2D path = new Path2D.Double();
    path.moveTo(xy[0], xy[1]);
    for (int i = 2; i < xy.length; i += 2) {
      path.lineTo(xy[i], xy[i + 1]);
    }
    path.closePath();
    return path;
  }

  private static Shape circle(double radius) {
    return new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius);
  }

  private static Shape diamond() {
    return polygon(0, -6.5, 6.5, 0, 0, 6.5, -6.5, 0);
  }

  private static Shape cross() {
    return polygon(-4.5, -4.5, 4.5, 4.5, 0, 0, 4.5, -4.5, -4.5, 4.5, 0, 0);
  }

  private static Shape hourglass() {
    return polygon(-4.5, -6, 4.5, -6, -4.5, 6, 4.5, 6);
  }

  private static Shape dash() {
    return new Line2D.Double(-9, 0, 9, 0);
  }

  private static Shape bar() {
    return new Line2D.Double(0, -7, 0, 7);
  }

  private static Shape box() {
    return new Rectangle2D.Double(-9, -6, 18, 12);
  }
}
