package org.watermarklab.internal.stepper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.watermarklab.internal.notebook.Html.escape;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.watermarklab.internal.chart.Picture;
import org.watermarklab.internal.notebook.Html;

/** The rows as a table. In HTML, a script makes the player out of that same table. */
public final class StepTable {
  private static final String LEFT = " style=\"text-align:left\"";

  private StepTable() {}

  public static String text(List<StepRow> rows) {
    StringBuilder text = new StringBuilder("Changes are marked *\n");
    for (int i = 0; i < rows.size(); i++) {
      StepRow row = rows.get(i);
      text.append("\n%3s  %s\n     %s\n".formatted(i + 1, row.title(), row.sentence()));
      for (int column : columns(rows)) {
        String heading = StepRow.COLUMNS.get(column);
        for (StepRow.Line line : row.cells().get(column)) {
          text.append(
              "     %-12s %s %s\n".formatted(heading, line.changed() ? "*" : " ", line.text()));
          heading = "";
        }
      }
    }
    return text.toString().stripTrailing();
  }

  public static String html(List<StepRow> rows, Picture picture) {
    List<Integer> columns = columns(rows);
    StringBuilder body = new StringBuilder("<thead><tr><th>Step</th>");
    body.append("<th style=\"text-align:left;width:26%\">What happened</th>");
    columns.forEach(
        column -> body.append("<th" + LEFT + ">" + StepRow.COLUMNS.get(column) + "</th>"));
    body.append("</tr></thead><tbody>");
    for (int i = 0; i < rows.size(); i++) {
      StepRow row = rows.get(i);
      body.append(
          "\n<tr><td>%s</td><td%s><b>%s</b><br><span>%s</span></td>"
              .formatted(i + 1, LEFT, escape(row.title()), escape(row.sentence())));
      for (int column : columns) {
        body.append("<td" + LEFT + ">" + cell(row.cells().get(column)) + "</td>");
      }
      body.append("</tr>");
    }
    return Html.block(
        """
        <div data-cover="%s" style="position:relative;width:%spx;max-width:100%%">%s</div>%s
        <details open><summary>All steps as a table</summary>
        <div style="max-height:32em;overflow:auto">
        <table style="table-layout:auto;font-size:11px">
        %s</tbody></table></div></details>
        <script>%s</script>"""
            .formatted(
                Cover.dataUri(rows, picture),
                picture.width(),
                picture.imgHtml(),
                picture.keyHtml(),
                body,
                script()));
  }

  /** The columns that have something in them: a job with no window needs none for windows. */
  private static List<Integer> columns(List<StepRow> rows) {
    return IntStream.range(0, StepRow.COLUMNS.size())
        .filter(column -> rows.stream().anyMatch(row -> !row.cells().get(column).isEmpty()))
        .boxed()
        .toList();
  }

  private static String cell(List<StepRow.Line> lines) {
    return lines.stream()
        .map(
            line ->
                line.changed()
                    ? escape(line.text()).replaceFirst("^ *", "$0<b>") + "</b>"
                    : escape(line.text()))
        .collect(Collectors.joining("<br>"));
  }

  private static String script() {
    try (InputStream in =
        Objects.requireNonNull(StepTable.class.getResourceAsStream("player.js"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
