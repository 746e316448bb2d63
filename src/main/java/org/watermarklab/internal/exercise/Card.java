package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.watermarklab.internal.notebook.Html;
import org.watermarklab.internal.notebook.View;

/** A headline, aligned facts and perhaps a chart. Text takes the colour of the notebook's theme. */
final class Card implements View {
  private static final Parser PARSER = Parser.builder().build();
  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder().escapeHtml(true).sanitizeUrls(true).build();
  private static final String CELL = "text-align:left;vertical-align:top;padding:2px 12px 2px 0;";

  private record Row(String label, String text, String html) {}

  private final String headline;
  private final String colour;
  private final List<Row> rows = new ArrayList<>();
  private Supplier<String> below = () -> "";
  private int firstFoldedRow = Integer.MAX_VALUE;
  private String foldLabel = "";

  Card(String headline, String colour) {
    this.headline = headline;
    this.colour = colour;
  }

  /** Adds text that is shown just as it is. */
  Card fact(String label, String text) {
    String style = "white-space:pre-wrap;font-family:monospace";
    rows.add(
        new Row(label, text, "<span style=\"" + style + "\">" + Html.escape(text) + "</span>"));
    return this;
  }

  /** Adds Markdown. Never give it what a learner's code produced. */
  Card prose(String label, String markdown) {
    String html =
        RENDERER
            .render(PARSER.parse(markdown))
            .replace("<pre>", "<pre style=\"margin:4px 0 10px\">");
    rows.add(
        new Row(
            label, markdown, html.replace("<p>", "<p style=\"margin:0 0 4px;text-align:left\">")));
    return this;
  }

  /** Adds HTML that is made only if it is shown, since a chart takes time to draw. */
  Card endingWith(Supplier<String> html) {
    below = html;
    return this;
  }

  /** In HTML, all that is added after this call is hidden until the reader clicks on the label. */
  Card foldingTheRest(String label) {
    firstFoldedRow = rows.size();
    foldLabel = label;
    return this;
  }

  static String folded(String label, String html) {
    return "<details><summary>" + Html.escape(label) + "</summary>" + html + "</details>";
  }

  @Override
  public String toHtml() {
    String body =
        firstFoldedRow > rows.size()
            ? table(rows) + below.get()
            : table(rows.subList(0, firstFoldedRow))
                + folded(foldLabel, table(rows.subList(firstFoldedRow, rows.size())) + below.get());
    return Html.block(
        "<div style=\"border-left:4px solid %s;padding:4px 12px\"><b>%s</b>%s</div>"
            .formatted(colour, Html.escape(headline), body));
  }

  private static String table(List<Row> rows) {
    StringBuilder html =
        new StringBuilder("<table style=\"margin:4px 0;font-size:inherit;table-layout:auto\">");
    for (Row row : rows) {
      html.append("<tr style=\"background:none\">");
      if (!row.label().isEmpty()) {
        html.append("<td style=\"" + CELL + "white-space:nowrap;opacity:0.7\">");
        html.append(Html.escape(row.label())).append("</td>");
      }
      html.append(row.label().isEmpty() ? "<td colspan=\"2\"" : "<td");
      html.append(" style=\"" + CELL + "\">").append(row.html()).append("</td></tr>");
    }
    return html + "</table>";
  }

  @Override
  public String toString() {
    int width = rows.stream().mapToInt(row -> row.label().length()).max().orElse(0);
    StringBuilder text = new StringBuilder(headline);
    for (Row row : rows) {
      String label =
          row.label().isEmpty()
              ? ""
              : row.label() + " ".repeat(width - row.label().length()) + ": ";
      text.append('\n')
          .append(label)
          .append(row.text().replace("\n", "\n" + " ".repeat(label.length())));
    }
    return text.toString();
  }
}
