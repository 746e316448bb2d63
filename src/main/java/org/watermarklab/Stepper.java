package org.watermarklab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.watermarklab.internal.chart.Picture;
import org.watermarklab.internal.notebook.View;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.internal.stepper.StepRow;
import org.watermarklab.internal.stepper.StepRows;
import org.watermarklab.internal.stepper.StepTable;

/**
 * A run one step at a time: the chart so far, Flink's calls to the assigner, the assigner's fields
 * and the open windows. It holds the first 200 steps.
 */
public final class Stepper implements View {
  private final Recording recording;
  private final List<StepRow> rows;

  Stepper(Recording recording) {
    this.recording = recording;
    this.rows = StepRows.of(recording);
  }

  /** Writes one HTML file, which needs no network, and returns its path. */
  public Path save(Path file) {
    String page =
        """
        <!DOCTYPE html>
        <html lang="en"><head><meta charset="utf-8"><title>Watermark Lab stepper</title>
        <meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
        </head><body style="font:14px system-ui,sans-serif">%s</body></html>
        """;
    try {
      return Files.writeString(file, page.formatted(toHtml()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot save the stepper as " + file + ": " + e, e);
    }
  }

  @Override
  public String toHtml() {
    return StepTable.html(rows, Picture.of(recording));
  }

  /** The steps as a table in plain text. */
  @Override
  public String toString() {
    return StepTable.text(rows);
  }
}
