package org.watermarklab.internal.chart;

import java.awt.Color;
import java.awt.Font;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds each label the nearest free place, and leaves it out sooner than let it overlap. */
final class Labels {
  private static final double LINE_HEIGHT = 13;
  private static final double[] DETOURS = {0, 9, 18, 28, 40, 54, 70, 90};
  private static final double COST_OF_HIDING_A_LINE = 26;

  /**
   * Where a label likes to be: pairs of x and y directions, best first. The first kind picks first.
   */
  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes the arrays.
  enum Side {
    /** For a dot under the staircase, with results to the right and the line just above. */
    LATE(8, -1, 0, 0, 1, 1, 0, 0, -1, -1, 1, -1, -1, 1, 1, 1, -1),
    /** To the right, since a result comes after its firing. */
    RESULT(7, 1, 0, 1, 1, 1, -1),
    /** Up and left, where there is seldom a watermark, and the stepper has nothing left to hide. */
    EARLY(7, -1, -1, 0, -1, -1, 0, 1, -1, 1, 0, 0, 1, -1, 1, 1, 1),
    /** For a result that found no room to the right. */
    ANYWHERE(7, 1, 0, 1, 1, 1, -1, -1, 0, -1, 1, -1, -1),
    /** Right by a line, or not at all. */
    LINE(4, 0, 1, 0, -1);

    private final double gap;
    private final int[] directions;

    Side(double gap, int... directions) {
      this.gap = gap;
      this.directions = directions;
    }
  }

  record Line(String text, Font font, Color color) {}

  /** A label of one or more lines, framed if it is a firing's, for any one of some anchors. */
  record Tag(
      List<Line> lines, @Nullable Symbol frame, long time, Side side, List<Point2D> anchors) {
    double padding() {
      return frame == null ? 1 : 5;
    }

    double width() {
      return lines.stream().mapToDouble(line -> Words.width(line.text, line.font)).max().orElse(0)
          + 2 * padding();
    }
  }

  private record Placed(Tag tag, Rectangle2D box, Point2D anchor, double detour, boolean onLine) {}

  private final Frame plot;
  private final List<Rectangle2D> markers;
  private final List<Rectangle2D> lines;
  private final List<Rectangle2D> taken = new ArrayList<>();
  private final List<Placed> placed = new ArrayList<>();
  private int unplaced;

  /** A label never covers a marker. It covers a line only if the other places are far. */
  Labels(Frame plot, List<Rectangle2D> markers, List<Rectangle2D> lines) {
    this.plot = plot;
    this.markers = markers;
    this.lines = lines;
  }

  /** How many labels found no place. */
  int unplaced() {
    return unplaced;
  }

  /** Points for labels that are far from what they name, and more for those that hide a line. */
  int clutter() {
    return placed.stream()
        .mapToInt(
            label ->
                (label.detour > (label.tag.frame == null ? 0 : 20)
                        ? 1 + (int) label.detour / 40
                        : 0)
                    + (label.onLine ? 3 : 0))
        .sum();
  }

  void place(Tag tag) {
    Placed best = bestPlace(tag, tag.side, plot.roomFor(tag.time));
    if (best == null && tag.side == Side.RESULT) {
      best = bestPlace(tag, Side.ANYWHERE, plot.area());
    }
    if (best == null) {
      unplaced++;
    } else {
      placed.add(best);
      taken.add(grown(best.box, 3, 2));
    }
  }

  private @Nullable Placed bestPlace(Tag tag, Side side, Rectangle2D within) {
    double width = tag.width();
    double height = tag.lines.size() * LINE_HEIGHT + tag.padding();
    // Any other label that touched a dot would be read as the dot's.
    double clearance = side == Side.LINE ? 7 : tag.frame == null ? 0 : 4;
    Placed best = null;
    double lowestCost = Double.MAX_VALUE;
    for (double detour : side == Side.LINE ? new double[] {0} : DETOURS) {
      for (int i = 0; i < side.directions.length; i += 2) {
        int dx = side.directions[i];
        int dy = side.directions[i + 1];
        double gap = side.gap + detour;
        // A result that has to move stays in a column beside its firing.
        double gapX = dy == 0 ? gap : tag.frame == null ? gap * 0.7 : side.gap + detour / 5;
        double gapY = dx == 0 ? gap : tag.frame == null ? gap * 0.7 : detour - 8;
        for (Point2D anchor : tag.anchors) {
          double x = anchor.getX() + dx * gapX + (dx - 1) * width / 2;
          double y = anchor.getY() + dy * gapY + (dy - 1) * height / 2;
          Rectangle2D box = new Rectangle2D.Double(x, y, width, height);
          double cost = detour + i;
          if (cost >= lowestCost
              || !within.contains(box)
              || hits(taken, box)
              || hits(markers, grown(box, clearance, clearance / 2))) {
            continue;
          }
          boolean onLine = hits(lines, box);
          cost += onLine ? COST_OF_HIDING_A_LINE * (tag.frame == null ? 1 : 3) : 0;
          Line2D leader = leader(anchor, box);
          cost +=
              detour > 0 && taken.stream().anyMatch(leader::intersects) ? COST_OF_HIDING_A_LINE : 0;
          if (cost < lowestCost && !(onLine && side == Side.LINE)) {
            lowestCost = cost;
            best = new Placed(tag, box, anchor, detour, onLine);
          }
        }
      }
    }
    return best;
  }

  void drawOn(Canvas canvas) {
    for (Placed label : placed) {
      Rectangle2D box = label.box;
      Symbol frame = label.tag.frame;
      if (label.detour > 0 || frame != null) {
        canvas.guide(
            leader(label.anchor, box), frame == null ? Style.GREY : frame.color, Style.line(0.9));
      }
      canvas.tags.put(grown(box, 1, 0.9), label.tag.time);
      var outline = new RoundRectangle2D.Double(0, 0, 0, 0, 7, 7);
      outline.setFrame(box);
      canvas.over(
          g -> {
            if (frame != null || label.onLine) {
              g.setColor(Style.wash(Style.PAPER, frame == null ? 0.8 : 0.93));
              g.fill(outline);
            }
            if (frame != null) {
              g.setColor(frame.color);
              g.setStroke(frame == Symbol.FIRES_AT_END ? Style.line(1, 4, 2) : Style.line(1.2));
              g.draw(outline);
            }
          });
      double middle = box.getY() + (label.tag.padding() + LINE_HEIGHT) / 2;
      for (Line line : label.tag.lines) {
        canvas.write(
            line.text, line.font, line.color, box.getCenterX(), middle, 0.5, label.tag.time);
        middle += LINE_HEIGHT;
      }
    }
  }

  private static Line2D leader(Point2D anchor, Rectangle2D box) {
    double x = Math.max(box.getMinX(), Math.min(box.getMaxX(), anchor.getX()));
    double y = Math.max(box.getMinY(), Math.min(box.getMaxY(), anchor.getY()));
    return new Line2D.Double(anchor.getX(), anchor.getY(), x, y);
  }

  private static Rectangle2D grown(Rectangle2D box, double x, double y) {
    return new Rectangle2D.Double(
        box.getX() - x, box.getY() - y, box.getWidth() + 2 * x, box.getHeight() + 2 * y);
  }

  private static boolean hits(List<Rectangle2D> obstacles, Rectangle2D box) {
    for (Rectangle2D obstacle : obstacles) {
      if (obstacle.intersects(box)) {
        return true;
      }
    }
    return false;
  }
}
