package org.watermarklab.internal.stepper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.Rectangle;
import java.awt.geom.Rectangle2D;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.watermarklab.internal.chart.Picture;

/**
 * What to hide of the chart at each step, as the rectangles of an SVG image. Positions depend on
 * the installed fonts, so like the chart they stay inside an image, and the HTML round it is the
 * same on every machine.
 */
final class Cover {
  private static final int MARKER_RADIUS = 7;

  private Cover() {}

  /** One group with the future of each step, and one with each label and its first step. */
  static String dataUri(List<StepRow> rows, Picture picture) {
    Rectangle plot = picture.plotArea();
    StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg'><g>");
    double left = plot.getX();
    for (int i = 0; i < rows.size(); i++) {
      left = Math.min(plot.getMaxX(), Math.max(left, present(rows, i, picture)));
      var future = new Rectangle2D.Double(left, 0, plot.getMaxX() + 1 - left, plot.getMaxY());
      svg.append(rect(future, i, picture));
    }
    svg.append("</g><g>");
    picture.tags().forEach((box, time) -> svg.append(rect(box, stepOf(time, rows), picture)));
    byte[] bytes = svg.append("</g></svg>").toString().getBytes(UTF_8);
    return "data:image/svg+xml;base64," + Base64.getEncoder().encodeToString(bytes);
  }

  /** Takes in this step's marker. A run of ticks stops short of the record that ends it. */
  private static double present(List<StepRow> rows, int index, Picture picture) {
    StepRow row = rows.get(index);
    if (row.until() == Long.MAX_VALUE || index == rows.size() - 1) {
      return Double.MAX_VALUE;
    }
    return row.until() == row.from()
        ? picture.revealedAt(row.from())
        : picture.xOf(row.until()) - MARKER_RADIUS;
  }

  private static int stepOf(long time, List<StepRow> rows) {
    int step = 0;
    // A run of ticks changes nothing, so no label starts there.
    while (step < rows.size() - 1
        && (rows.get(step).until() < time || rows.get(step).from() < rows.get(step).until())) {
      step++;
    }
    return step;
  }

  private static String rect(Rectangle2D box, int step, Picture picture) {
    return String.format(
        Locale.ROOT,
        "<rect x='%.2f%%' y='%.2f%%' width='%.2f%%' height='%.2f%%' data-step='%d'/>",
        100 * box.getX() / picture.width(),
        100 * box.getY() / picture.height(),
        100 * box.getWidth() / picture.width(),
        100 * box.getHeight() / picture.height(),
        step);
  }
}
