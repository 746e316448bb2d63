package org.watermarklab.internal.file;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table of Kafka records. It adds the fields of each payload to Kafka's own columns. */
final class KafkaDump {
  static final String TIMESTAMP = "kafka_timestamp";
  static final String KEY = "key";
  static final String PAYLOAD = "payload";

  private static final String TOPIC = "topic";
  private static final String PARTITION = "partition";
  private static final String OFFSET = "offset";
  private static final Pattern KCAT_FIELD =
      Pattern.compile(
          "topic|partition|offset|tstype|ts|broker|(headers|key|payload|value_schema_id)([._].*)?");
  private static final Pattern BINARY =
      Pattern.compile("[\\x00-\\x08\\x0E-\\x1F" + TextFile.UNDECODABLE + "]");

  private final FileTable table;
  private final Set<String> kafkaColumns;
  private final boolean hasBinaryKeys;

  /** Opens the payloads of a table that has only Kafka's own columns. */
  KafkaDump(FileTable table) throws IOException {
    this.table = table;
    // With a schema registry, kcat prints the payload as an object, which is open already.
    this.kafkaColumns =
        table.names.stream().filter(n -> !n.startsWith(PAYLOAD + ".")).collect(Collectors.toSet());
    this.hasBinaryKeys = noteIfBinary(KEY, "key");
    if (noteIfBinary(PAYLOAD, "value") || !kafkaColumns.contains(PAYLOAD)) {
      return;
    }
    if (table.sampleRows().anyMatch(row -> isJsonObject(cell(row, PAYLOAD)))) {
      openJson();
    } else {
      openSeparated();
    }
  }

  /** Null unless the table was read from the output of kcat -J. */
  static @Nullable KafkaDump ofKcat(FileTable table) throws IOException {
    if (!table.names.containsAll(List.of(TOPIC, PARTITION, OFFSET))
        || !(table.names.contains("tstype")
            || table.names.stream().allMatch(KCAT_FIELD.asMatchPredicate()))
        || table.names.stream().noneMatch(n -> n.equals(PAYLOAD) || n.startsWith(PAYLOAD + "."))) {
      return null;
    }
    table.names.replaceAll(name -> name.equals("ts") ? TIMESTAMP : name);
    return new KafkaDump(table);
  }

  boolean isFromPayload(String column) {
    return !kafkaColumns.contains(column);
  }

  /** Null if the records have no timestamps, or the dump does not show them. */
  @Nullable String timestampColumn() {
    return hasValues(TIMESTAMP) ? TIMESTAMP : null;
  }

  /** Null if the records have no keys, or keys that are not text. */
  @Nullable String keyColumn() {
    return hasValues(KEY) && !hasBinaryKeys ? KEY : null;
  }

  boolean showsPartitions() {
    return kafkaColumns.contains(PARTITION);
  }

  /** The rows of each partition, in the order of their offsets. */
  Collection<List<Integer>> partitions() {
    long[] offsets = table.rows().mapToLong(this::offset).toArray();
    return table
        .rows()
        .boxed()
        .sorted(Comparator.comparingLong(row -> offsets[row]))
        .collect(Collectors.groupingBy(row -> List.of(cell(row, TOPIC), cell(row, PARTITION))))
        .values();
  }

  private long offset(int row) {
    var offset = Numbers.parse(cell(row, OFFSET), '.');
    return offset == null ? row : offset.longValue();
  }

  private boolean hasValues(String column) {
    return table.rows().anyMatch(row -> !cell(row, column).isEmpty());
  }

  private String cell(int row, String column) {
    return kafkaColumns.contains(column) ? table.cell(row, table.column(column)) : "";
  }

  private boolean noteIfBinary(String column, String deserializer) {
    long binary = table.rows().filter(row -> BINARY.matcher(cell(row, column)).find()).count();
    // One damaged key would spoil a keyBy, but one damaged payload spoils only its own record.
    if (binary == 0 || (column.equals(PAYLOAD) && binary * 2 < table.size())) {
      return false;
    }
    table.notes.add(
        "\"%s\" is binary, so it was not used. To use it, make the dump with a %s deserializer"
            .formatted(column, deserializer));
    return true;
  }

  private void openJson() throws IOException {
    JsonFields fields =
        new JsonFields(table, path -> kafkaColumns.contains(path) ? PAYLOAD + "." + path : path);
    BitSet notJson = new BitSet();
    for (int row = 0; row < table.size(); row++) {
      String payload = cell(row, PAYLOAD);
      if (!isJsonObject(payload)) {
        notJson.set(row, !payload.isEmpty());
        continue;
      }
      try (JsonParser parser = JsonFields.JSON.createParser(unquote(payload))) {
        List<String> cells = new ArrayList<>(Cells.unpack(table.cells(row)));
        parser.nextToken();
        fields.read(parser, table.line(row), cells);
        requireEnd(parser);
        table.replace(row, cells);
      } catch (JsonProcessingException e) {
        notJson.set(row);
      }
    }
    if (!notJson.isEmpty()) {
      table.notes.add(
          "payloads that are not JSON objects, and were not opened: line "
              + FileTable.listLines(notJson.stream().map(table::line)));
    }
  }

  private static boolean isJsonObject(String payload) {
    return payload.startsWith("{") || payload.startsWith("\"{");
  }

  /** JSON is in quotes if a producer encoded it twice, or if a spreadsheet saved the dump. */
  private static String unquote(String payload) throws IOException {
    if (payload.startsWith("{")) {
      return payload;
    }
    try (JsonParser parser = JsonFields.JSON.createParser(payload.replace("\"\"", "\\\""))) {
      parser.nextToken();
      String json = parser.getText();
      requireEnd(parser);
      return json;
    }
  }

  /** Text after the payload may be another record whose start is damaged. */
  private static void requireEnd(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "More text follows.");
    }
  }

  /** Splits payloads such as "sensor_1,1547718199,35.8" into payload.1, payload.2 and so on. */
  private void openSeparated() {
    List<String> sample =
        table.sampleRows().mapToObj(row -> cell(row, PAYLOAD)).filter(p -> !p.isEmpty()).toList();
    for (char mark : CsvRows.SEPARATORS.toCharArray()) {
      Pattern separator = Pattern.compile(Pattern.quote(String.valueOf(mark)));
      int[] widths =
          sample.stream().mapToInt(p -> separator.split(p, -1).length).sorted().toArray();
      int width = widths.length == 0 ? 0 : widths[widths.length / 2];
      if (width > 1 && width < FileTable.MAX_COLUMNS) {
        split(separator, width);
        table.separatedBySemicolons = mark == ';';
        return;
      }
    }
  }

  /** A payload with another number of parts stays closed, so no value gets the wrong column. */
  private void split(Pattern separator, int width) {
    int first = table.names.size();
    IntStream.rangeClosed(1, width).forEach(part -> table.addUnnamedColumn(PAYLOAD + "." + part));
    for (int row = 0; row < table.size(); row++) {
      String[] parts = separator.split(cell(row, PAYLOAD), -1);
      if (parts.length == width) {
        List<String> cells = new ArrayList<>(Cells.unpack(table.cells(row)));
        IntStream.range(0, width).forEach(part -> Cells.set(cells, first + part, parts[part]));
        table.replace(row, cells);
      }
    }
  }
}
