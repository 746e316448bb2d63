package org.watermarklab.internal.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Fills a table from JSON Lines or a JSON array. */
final class JsonRows {
  private final JsonParser parser;
  private final FileTable table;

  /** The line on which the current record starts; 0 between records. */
  private int line;

  private JsonRows(JsonParser parser, FileTable table) {
    this.parser = parser;
    this.table = table;
  }

  /** Returns the format, in words. */
  static String read(TextFile file, FileTable table) throws IOException {
    boolean byLine = file.looksLikeJsonLines();
    // A skipped line need not be JSON at all, so it is hidden from the parser. A record that has
    // several lines must be parsed to find its end.
    Set<Integer> hidden = new HashSet<>(byLine ? table.settings.skipLines : Set.of());
    if (byLine && table.settings.skipBadRows) {
      hidden.addAll(skipOrRefuseInvalidLines(file, table));
    }
    try (JsonParser parser =
        JsonFields.JSON.createParser(new JsonText(file.open(), hidden, table))) {
      JsonRows rows = new JsonRows(parser, table);
      try {
        return rows.records();
      } catch (JsonProcessingException e) {
        // The parser notices a record that is cut short only on the next line.
        int line = rows.line > 0 ? rows.line : parser.currentLocation().getLineNr();
        if (e instanceof StreamConstraintsException) {
          throw table.problem(
              line, "a name or a value is too long. A record's limit is 1,000,000 characters.");
        }
        if (byLine) {
          skipOrRefuseInvalidLines(file, table);
        }
        throw table.problem(line, invalid(e));
      }
    }
  }

  /** Parses each line by itself, because one parser cannot go on after a fault. */
  private static List<Integer> skipOrRefuseInvalidLines(TextFile file, FileTable table)
      throws IOException {
    BadRows bad = new BadRows(table, "are not valid JSON");
    try (BufferedReader text = file.open()) {
      String line;
      for (int number = 1; (line = TextFile.readLine(text)) != null; number++) {
        if (!line.isEmpty()
            && !JsonText.startsComment(line.charAt(0))
            && !table.settings.skipLines.contains(number)) {
          try (JsonParser parser = JsonFields.JSON.createParser(line)) {
            while (parser.nextToken() != null) {
              parser.finishToken();
            }
          } catch (JsonProcessingException e) {
            bad.add(number, () -> invalid(e));
          }
        }
      }
    }
    bad.skipOrRefuse();
    return bad.lines();
  }

  private static String invalid(JsonProcessingException e) {
    return "this is not valid JSON ("
        + e.getOriginalMessage().split(" \\(start mark|: was expecting \\(", 2)[0]
        + ").";
  }

  private String records() throws IOException {
    JsonFields fields = new JsonFields(table, path -> path);
    boolean array = false;
    for (JsonToken token; (token = parser.nextToken()) != null; line = 0) {
      line = parser.currentTokenLocation().getLineNr();
      if (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY
              && parser.getParsingContext().getNestingDepth() == 1)) {
        array = true;
      } else if (table.settings.skipLines.contains(line)) {
        parser.skipChildren();
        table.skip(line);
      } else if (token == JsonToken.START_OBJECT) {
        List<String> cells = new ArrayList<>();
        fields.read(parser, line, cells);
        table.add(line, cells);
      } else {
        throw table.problem(
            line,
            "a record must be a JSON object, but this starts " + Cells.brief(parser.getText()));
      }
    }
    if (!array && table.size() == 1 && table.settings.eventTime == null) {
      refuseWrappedRecords();
    }
    return array ? "JSON array" : "JSON Lines";
  }

  /** A single object with times under data.0.ts and data.1.ts holds many events, not one. */
  private void refuseWrappedRecords() {
    Map<String, String> firstOfShape = new HashMap<>();
    for (int column = 0; column < table.names.size(); column++) {
      String name = table.names.get(column);
      if (TimeLook.of(table.cell(0, column)).isReadable() || TimeName.of(name).isCertain()) {
        String earlier = firstOfShape.putIfAbsent(name.replaceAll("\\.\\d+\\b", ".#"), name);
        if (earlier != null) {
          throw table.problem(
              table.line(0),
              "the file is one record, with times in %s. %s"
                  .formatted(Cells.list(List.of(earlier, name)), JsonFields.UNWRAP_ADVICE));
        }
      }
    }
  }
}
