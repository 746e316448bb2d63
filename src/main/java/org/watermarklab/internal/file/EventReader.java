package org.watermarklab.internal.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file into events in arrival order, and prints what it chose. */
public final class EventReader {
  /** Makes an event. The names and the cells are packed by {@link Cells}. */
  public interface EventFactory<T> {
    T create(
        String key, long timestamp, long arrival, String names, String cells, String decimalMarks);
  }

  private final FileTable table;
  private final Settings settings;
  private final String format;
  private @Nullable KafkaDump dump;

  private EventReader(Path path, Settings settings) throws IOException {
    this.settings = settings;
    this.table = new FileTable(String.valueOf(path.getFileName()), settings);
    TextFile file = TextFile.inspect(path, table);
    this.format = file.encoding() + ", " + fillTable(file);
    if (table.size() == 0) {
      throw table.problem("it has no rows of data.");
    }
    if (dump == null) {
      refuseUndecodable(table.line(0), Cells.pack(table.names));
      table.rows().forEach(row -> refuseUndecodable(table.line(row), table.cells(row)));
    }
  }

  public static <T> List<T> read(Path path, Settings settings, EventFactory<T> factory) {
    try {
      return new EventReader(path, settings).events(factory);
    } catch (IOException e) {
      throw new UncheckedIOException(whyUnreadable(path, e), e);
    }
  }

  /** Returns the format, in words. */
  private String fillTable(TextFile file) throws IOException {
    ConsoleConsumerRows consumer =
        settings.json == null && settings.headerLine == null
            ? ConsoleConsumerRows.recognize(file, settings)
            : null;
    if (consumer != null) {
      consumer.read(file, table);
      dump = new KafkaDump(table);
      return "Kafka records from kafka-console-consumer";
    }
    if (settings.json != null ? settings.json : file.looksLikeJson()) {
      String json = JsonRows.read(file, table);
      dump = KafkaDump.ofKcat(table);
      return dump == null ? json : "Kafka records from kcat -J";
    }
    return CsvRows.read(file, table);
  }

  private void refuseUndecodable(int line, String text) {
    if (text.indexOf(TextFile.UNDECODABLE) >= 0) {
      throw table.problem(
          line,
          "\"%s\" is in another encoding. Name it, as in .encoding(\"Shift_JIS\")."
              .formatted(Cells.brief(text.replace(TextFile.UNDECODABLE, '?'))));
    }
  }

  private <T> List<T> events(EventFactory<T> factory) {
    Roles roles = new Roles(table, dump);
    if (settings.skipBadRows) {
      removeRowsWithoutTime(roles.eventTime, TimeColumn.Use.EVENT_TIME);
      if (roles.arrivalTime != null) {
        removeRowsWithoutTime(roles.arrivalTime, TimeColumn.Use.ARRIVAL);
      }
    }
    TimeColumn eventTime = new TimeColumn(table, roles.eventTime, TimeColumn.Use.EVENT_TIME);
    long[] timestamps = eventTime.read();
    table.notes.add(0, "event time: " + eventTime.describe());
    IntFunction<String> keys = keys(roles.key);
    Arrivals arrivals = arrivals(roles.arrivalTime, timestamps, keys);
    String names = Cells.pack(table.names);
    String marks = DecimalMarks.ofAllColumns(table);
    List<T> events =
        IntStream.range(0, table.size())
            .mapToObj(
                i -> {
                  int row = arrivals.rows[i];
                  String cells = table.cells(row);
                  return factory.create(
                      keys.apply(row), timestamps[row], arrivals.times[i], names, cells, marks);
                })
            .toList();
    printChoices(marks);
    return events;
  }

  private void removeRowsWithoutTime(String name, TimeColumn.Use use) {
    TimeColumn column = new TimeColumn(table, name, use);
    column.read();
    table.remove(column.unreadableRows());
  }

  private IntFunction<String> keys(@Nullable String name) {
    if (name == null) {
      table.notes.add(0, "key: no likely column, so every key is \"all\"");
      return row -> "all";
    }
    int column = table.column(name);
    int[] empty = table.rows().filter(row -> table.cell(row, column).isEmpty()).toArray();
    table.notes.add(
        0,
        "key: "
            + Cells.list(List.of(table.names.get(column)))
            + (empty.length == 0
                ? ""
                : " (empty on line " + table.line(empty[0]) + ", " + empty.length + " in all)"));
    // Equal keys use one string. Unicode can store an accent in two ways, which must be one key.
    Map<String, String> known = new HashMap<>();
    return row ->
        known.computeIfAbsent(
            table.cell(row, column), key -> Normalizer.normalize(key, Normalizer.Form.NFC));
  }

  private Arrivals arrivals(@Nullable String name, long[] timestamps, IntFunction<String> keys) {
    if (dump != null && !settings.fileOrder) {
      return kafkaArrivals(dump, name, timestamps);
    }
    if (name != null) {
      return Arrivals.sortedBy(table, readArrivals(name, timestamps, ""));
    }
    Arrivals arrivals =
        settings.pace == null
            ? Arrivals.atOwnRate(table, timestamps)
            : Arrivals.evenly(table, timestamps, settings.pace);
    RowOrder.check(table, arrivals.rows, timestamps, keys);
    return arrivals;
  }

  private Arrivals kafkaArrivals(KafkaDump dump, @Nullable String name, long[] timestamps) {
    String order = "; each partition keeps its order";
    if (name == null) {
      table.notes.add("arrival: the event time, as the dump has no Kafka timestamps" + order);
    }
    long[] times = name == null ? timestamps : readArrivals(name, timestamps, order);
    if (!dump.showsPartitions()) {
      table.notes.add(
          "WARNING: the dump does not show partitions, so it was read as one. If the topic has"
              + " several, a replay shows disorder that the real stream did not have. Make the dump"
              + " with print.partition=true.");
    }
    return Arrivals.byPartition(table, dump, times);
  }

  private long[] readArrivals(String name, long[] timestamps, String remark) {
    TimeColumn column = new TimeColumn(table, name, TimeColumn.Use.ARRIVAL);
    long[] arrivals = column.read();
    int[] far =
        table
            .rows()
            .filter(r -> Math.abs((double) arrivals[r] - timestamps[r]) > EpochTimes.YEAR_MILLIS)
            .toArray();
    // A number under a name such as "received" can also be a count of bytes, or a duration.
    boolean guessed =
        settings.arrivalTime == null && dump == null && TimeName.of(name) != TimeName.EXACT;
    if (guessed && far.length * 2 >= table.size() && column.holdsNumbers()) {
      throw column.problem(
          far[0],
          ("would be an arrival more than a year from its event time. If it is one, say so with"
                  + " .arrivalTime(\"%s\"). If not, use .inFileOrder().")
              .formatted(Cells.brief(name)));
    }
    table.notes.add("arrival: " + column.describe() + remark);
    return arrivals;
  }

  private void printChoices(String decimalMarks) {
    String skipped = FileTable.listLines(table.skippedLines());
    if (!skipped.isEmpty()) {
      table.notes.add("lines left out as titles or comments, or by skipLines: " + skipped);
    }
    System.out.println(
        "%s: %s event%s; %s%s\n  %s"
            .formatted(
                table.fileName,
                FileTable.count(table.size()),
                table.size() == 1 ? "" : "s",
                format,
                decimalMarks.contains(",") ? ", decimal commas" : "",
                String.join("\n  ", table.notes)));
  }

  private static String whyUnreadable(Path path, IOException cause) {
    Path file = path.toAbsolutePath().normalize();
    Path folder = file.getParent();
    if (folder == null || Files.isDirectory(file)) {
      return file + " is a folder. Name one of the files in it.";
    }
    if (!Files.notExists(file)) {
      return "Cannot read " + file + ": " + cause;
    }
    String missing =
        "There is no file \"" + file.getFileName() + "\" in the folder " + folder + ".";
    try (Stream<Path> others = Files.list(folder)) {
      List<String> names = others.map(other -> "" + other.getFileName()).sorted().toList();
      return missing + (names.isEmpty() ? " It is empty." : " It has " + Cells.list(names) + ".");
    } catch (IOException e) {
      return missing + (Files.notExists(folder) ? " That folder does not exist either." : "");
    }
  }
}
