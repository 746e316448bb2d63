package org.watermarklab.internal.file;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills a table from the output of kafka-console-consumer. Its DefaultMessageFormatter prints
 * labelled numbers such as "Partition:0", then the headers, the key and the value. Each of them can
 * be switched off, and nothing is quoted.
 */
final class ConsoleConsumerRows {
  private static final String LABELLED =
      "(?:(CreateTime|LogAppendTime|Partition|Offset|Delivery|Epoch):(-?\\d+|NOT_PRESENT)|NO_TIMESTAMP)";
  private static final Pattern LABELLED_FIELD = Pattern.compile(LABELLED);

  /** The separator is what stands between the first two labels, or else after the only one. */
  private static final Pattern RECORD_START =
      Pattern.compile(LABELLED + "(?:(?<between>\\W{1,5})" + LABELLED + "|(?<after> ?\\W ?+)|$)");

  private static final Pattern KEY_AND_JSON = Pattern.compile("([^\t]*)\t\\{\\s*\"[^\t]*}\\s*");
  private static final Pattern HEADERS = Pattern.compile("NO_HEADERS|[^:{]+:.*", Pattern.DOTALL);

  /** What the tool itself prints, which is in the file if standard error was saved too. */
  private static final Pattern TOOL_MESSAGE =
      Pattern.compile(
          "Processed a total of \\d+ messages|SLF4J|\\[\\d{4}-[^]]+] (ERROR|WARN|INFO) "
              + "|org\\.apache\\.kafka\\.|(Option|Warning:) --");

  private final String separator;
  private final List<String> columns = new ArrayList<>();
  private final boolean labelled;

  private ConsoleConsumerRows(String separator, List<String> sample) {
    this.separator = separator;
    String[] fields = sample.get(0).split(Pattern.quote(separator), -1);
    for (String field : fields) {
      Matcher label = LABELLED_FIELD.matcher(field);
      if (!label.matches()) {
        break;
      }
      columns.add(columnOf(label.group(1)));
    }
    int labels = columns.size();
    labelled = labels > 0;
    // A value may hold the separator, so only the fields that every record has are counted.
    List<String[]> records = sample.stream().map(line -> split(line, labels + 3)).toList();
    int unlabelled = records.stream().mapToInt(record -> record.length - labels).min().orElse(0);
    if (unlabelled > 1 && hasHeaders(records, labels, unlabelled)) {
      columns.add("headers");
      unlabelled--;
    }
    int next = columns.size();
    if (unlabelled > 1 && !records.stream().allMatch(record -> isPartOfJson(record[next]))) {
      columns.add(KafkaDump.KEY);
    }
    columns.add(KafkaDump.PAYLOAD);
  }

  /** Null if the file does not look like such output. */
  static @Nullable ConsoleConsumerRows recognize(TextFile file, Settings settings)
      throws IOException {
    List<String> lines = new ArrayList<>();
    try (BufferedReader text = file.open()) {
      String line;
      for (int number = 1; number <= 200 && (line = TextFile.readLine(text)) != null; number++) {
        if (!line.isBlank() && !settings.skipLines.contains(number) && !isToolMessage(line)) {
          lines.add(line);
        }
      }
    }
    // A title or the command may come first, but not the header of a table.
    for (String line : lines.subList(0, Math.min(10, lines.size()))) {
      Matcher start = RECORD_START.matcher(line);
      if (start.lookingAt()) {
        String found = start.group(start.group("between") != null ? "between" : "after");
        return new ConsoleConsumerRows(
            found == null || found.contains("\t") ? "\t" : found,
            lines.stream().filter(other -> RECORD_START.matcher(other).lookingAt()).toList());
      }
      if (line.chars().anyMatch(c -> CsvRows.SEPARATORS.indexOf(c) >= 0)) {
        break;
      }
    }
    Matcher keyed = KEY_AND_JSON.matcher(lines.isEmpty() ? "" : lines.get(0));
    return keyed.matches() && !TimeLook.of(keyed.group(1)).isReadable()
        ? new ConsoleConsumerRows("\t", lines.subList(0, 1))
        : null;
  }

  void read(TextFile file, FileTable table) throws IOException {
    columns.forEach(table::addColumn);
    StringBuilder record = new StringBuilder();
    BadRows cutShort = new BadRows(table, "are cut short");
    int start = 0;
    boolean hasLineBreaks = false;
    try (BufferedReader text = file.open()) {
      String line;
      for (int number = 1; (line = TextFile.readLine(text)) != null; number++) {
        boolean startsRecord =
            labelled
                ? RECORD_START.matcher(line.stripLeading()).lookingAt()
                : line.contains(separator);
        if (startsRecord || isToolMessage(line) || table.settings.skipLines.contains(number)) {
          add(table, start, record, cutShort);
          record.setLength(0);
          start = startsRecord && !table.settings.skipLines.contains(number) ? number : 0;
        }
        if (start > 0) {
          // A line that starts no record continues a value that has line breaks.
          if (number > start && !line.isBlank() && !hasLineBreaks) {
            table.notes.add("a value runs over several lines, first from line " + start);
            hasLineBreaks = true;
          }
          record.append(line).append('\n');
          if (record.length() > FileTable.MAX_ROW_CHARS) {
            throw table.problem(start, "the record is over the limit of 1,000,000 characters.");
          }
        } else if (!line.isBlank()) {
          table.skip(number);
        }
      }
    }
    add(table, start, record, cutShort);
    cutShort.skipOrRefuse();
  }

  private void add(FileTable table, int line, StringBuilder record, BadRows cutShort) {
    if (line == 0) {
      return;
    }
    List<String> cells = new ArrayList<>();
    for (String field : split(record.toString(), columns.size())) {
      String cell = Cells.clean(field);
      Matcher label = LABELLED_FIELD.matcher(cell);
      if (label.matches() && columnOf(label.group(1)).equals(columns.get(cells.size()))) {
        cell = label.group(2) == null ? "" : label.group(2);
      }
      cells.add(List.of("null", "NO_HEADERS", "NOT_PRESENT").contains(cell) ? "" : cell);
    }
    // With print.value=false, the last column is missing.
    if (cells.size() < columns.size() - 1 || (cells.size() < columns.size() && hasKey())) {
      cutShort.add(
          line,
          () ->
              "\"%s\" does not have all of %s."
                  .formatted(Cells.brief(record.toString().strip()), Cells.list(columns)));
    } else {
      table.add(line, cells);
    }
  }

  private boolean hasKey() {
    return columns.contains(KafkaDump.KEY);
  }

  private String[] split(String record, int limit) {
    return record.split(Pattern.quote(separator), limit);
  }

  /** A key can have a colon too, so that alone is not enough. */
  private static boolean hasHeaders(List<String[]> records, int index, int unlabelled) {
    return records.stream().allMatch(record -> HEADERS.matcher(record[index]).matches())
        && (unlabelled > 2 || records.stream().anyMatch(r -> r[index].equals("NO_HEADERS")));
  }

  /** With a separator such as ",", a JSON value is split although no key comes before it. */
  private static boolean isPartOfJson(String field) {
    return field.startsWith("{") && !field.endsWith("}");
  }

  private static String columnOf(@Nullable String label) {
    return label == null || label.endsWith("Time")
        ? KafkaDump.TIMESTAMP
        : label.toLowerCase(Locale.ROOT);
  }

  private static boolean isToolMessage(String line) {
    return TOOL_MESSAGE.matcher(line).lookingAt();
  }
}
