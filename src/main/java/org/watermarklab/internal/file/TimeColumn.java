package org.watermarklab.internal.file;

import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;

/** Turns one column into epoch milliseconds. A unit or an order holds for the whole column. */
final class TimeColumn {
  /** What a column of times is used for, with the method of EventFile that chooses it. */
  enum Use {
    EVENT_TIME("eventTime"),
    ARRIVAL("arrivalTime");

    final String setting;

    Use(String setting) {
      this.setting = setting;
    }
  }

  final FileTable table;
  final String name;

  /** What was chosen in reading the column, in words. */
  final Set<String> choices = new LinkedHashSet<>();

  private final Use use;
  private final List<Integer> columns;
  private final BitSet unreadable = new BitSet();

  TimeColumn(FileTable table, String name, Use use) {
    this.table = table;
    this.use = use;
    this.columns = columns(table, name);
    this.name = columns.stream().map(table.names::get).collect(Collectors.joining("+"));
  }

  /** The column with this name, or the two of "date+time". */
  static List<Integer> columns(FileTable table, String name) {
    int whole = Cells.find(table.names, name);
    // Names match without their punctuation, so "date+time" would also find a column "datetime".
    boolean one = whole >= 0 && table.names.get(whole).contains("+");
    String[] parts = one ? new String[] {name} : name.split("\\+", 2);
    return Arrays.stream(parts).map(table::column).toList();
  }

  String cell(int row) {
    String first = table.cell(row, columns.get(0));
    return columns.size() == 1 ? first : first + " " + table.cell(row, columns.get(1));
  }

  /** The column and what {@link #read} chose. */
  String describe() {
    return '"' + Cells.brief(name) + "\" (" + String.join(", ", choices) + ")";
  }

  /** The time of each row. With skipBadRows, it is 0 for the rows in {@link #unreadableRows}. */
  long[] read() {
    IntToLongFunction millis = reader();
    long[] times = new long[table.size()];
    BadRows bad = new BadRows(table, "have no valid time");
    for (int i = 0; i < times.length; i++) {
      int row = i;
      try {
        times[row] = millis.applyAsLong(row);
      } catch (DateTimeException | ArithmeticException e) {
        unreadable.set(row);
        bad.add(table.line(row), () -> notATime(row, e));
      }
    }
    if (unreadable.cardinality() == times.length) {
      throw table.problem(
          table.line(0), bad.firstProblem() + " No row of this column can be read.");
    }
    bad.skipOrRefuse();
    return times;
  }

  BitSet unreadableRows() {
    return unreadable;
  }

  private IntToLongFunction reader() {
    Settings settings = table.settings;
    String format = use == Use.EVENT_TIME ? settings.eventTimeFormat : settings.arrivalTimeFormat;
    if (format == null && name.equals(KafkaDump.TIMESTAMP)) {
      return new EpochTimes(this).in(EpochUnit.MILLISECONDS);
    }
    if (format == null) {
      return holdsNumbers() ? new EpochTimes(this).inOwnUnit() : new DateTimes(this).asUsual();
    }
    EpochUnit unit = EpochUnit.namedBy(format);
    return unit != null ? new EpochTimes(this).in(unit) : new DateTimes(this).byPattern(format);
  }

  /** Whether more of the cells are numbers than dates. 20240301120000 counts as a date. */
  boolean holdsNumbers() {
    List<String> cells = table.sampleRows().mapToObj(this::cell).toList();
    long dates = cells.stream().filter(cell -> DateText.of(cell) != null).count();
    long numbers =
        cells.stream().filter(cell -> Numbers.isNumber(cell) && DateText.of(cell) == null).count();
    return numbers > 0 && numbers >= dates;
  }

  char decimalMark() {
    return DecimalMarks.of(table, columns.get(0));
  }

  private String notATime(int row, RuntimeException cause) {
    StringBuilder text = new StringBuilder(describeCell(row) + " cannot be read as a time");
    text.append(cell(row).isBlank() ? "." : " (" + cause.getMessage() + ").");
    if (table.hasSeveralRowsOn(table.line(row))) {
      text.append(" It is in record ").append(row + 1).append('.');
    }
    text.append(" You can give a format, or another column, as in ");
    text.append(example("dd.MM.yyyy HH:mm:ss")).append('.');
    if (use == Use.ARRIVAL) {
      text.append(" With .inFileOrder() this column is not needed.");
    }
    if (use == Use.EVENT_TIME && table.names.contains(KafkaDump.TIMESTAMP)) {
      text.append(" Kafka's own timestamp is .eventTime(\"" + KafkaDump.TIMESTAMP + "\").");
    } else if (row == 0 && table.isUnnamed(columns.get(0))) {
      text.append(" If this line is the header, set .headerLine(%d).".formatted(table.line(0)));
    }
    return text.toString();
  }

  /** The call that gives this column a format. */
  String example(String format) {
    return ".%s(\"%s\", \"%s\")".formatted(use.setting, Cells.brief(name), format);
  }

  IllegalArgumentException problem(int row, String what) {
    return table.problem(table.line(row), describeCell(row) + " " + what);
  }

  private String describeCell(int row) {
    return "\"%s\" in column \"%s\"".formatted(Cells.brief(cell(row)), Cells.brief(name));
  }
}
