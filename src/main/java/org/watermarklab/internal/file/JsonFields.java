package org.watermarklab.internal.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Turns the fields of JSON objects into cells. Each dotted path becomes a column of the table. */
final class JsonFields {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(FileTable.MAX_ROW_CHARS).build())
          .build();
  static final String UNWRAP_ADVICE =
      "If the records are inside this one object, save their array alone, as jq .data does with a"
          + " field named data.";

  private static final int MAX_DEPTH = 64;

  private final FileTable table;
  private final UnaryOperator<String> columnName;
  private final Map<String, Integer> columns = new HashMap<>();
  private int line;
  private long startOffset;

  JsonFields(FileTable table, UnaryOperator<String> columnName) {
    this.table = table;
    this.columnName = columnName;
  }

  /** Adds the fields of the object that the parser has just entered to the cells of a row. */
  void read(JsonParser parser, int line, List<String> cells) throws IOException {
    this.line = line;
    this.startOffset = parser.currentTokenLocation().getCharOffset();
    members(parser, "", 1, cells);
  }

  private void members(JsonParser parser, String prefix, int depth, List<String> cells)
      throws IOException {
    if (depth > MAX_DEPTH) {
      throw table.problem(line, "the record is nested deeper than the limit of 64 levels.");
    }
    for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
      if (parser.currentLocation().getCharOffset() - startOffset > FileTable.MAX_ROW_CHARS) {
        throw tooLarge("the record is over the limit of 1,000,000 characters.");
      }
      String name = parser.currentName();
      String path = prefix + (name == null ? index : Cells.clean(name));
      if (parser.currentToken().isStructStart()) {
        members(parser, path + ".", depth + 1, cells);
      } else {
        put(path, parser.hasToken(JsonToken.VALUE_NULL) ? "" : parser.getText(), cells);
      }
    }
  }

  private void put(String path, String value, List<String> cells) {
    int column = columns.computeIfAbsent(path, this::addColumn);
    if (!Cells.set(cells, column, value).isEmpty()) {
      throw table.problem(line, "the record has \"" + Cells.brief(path) + "\" twice.");
    }
  }

  private int addColumn(String path) {
    if (table.names.size() == FileTable.MAX_COLUMNS || path.length() > 1000) {
      throw tooLarge("the limit is 10,000 fields, with paths of 1,000 characters.");
    }
    return table.addColumn(columnName.apply(path));
  }

  private IllegalArgumentException tooLarge(String limit) {
    return table.problem(line, table.size() == 0 ? limit + " " + UNWRAP_ADVICE : limit);
  }
}
