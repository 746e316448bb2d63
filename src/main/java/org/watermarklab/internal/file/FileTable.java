package org.watermarklab.internal.file;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A file's rows as text, with notes on what the reader has chosen so far. */
final class FileTable {
  static final int MAX_ROW_CHARS = 1_000_000;
  static final int MAX_COLUMNS = 10_000;

  /** The heap that a row and its event need, apart from their text. */
  private static final int BYTES_PER_ROW = 170;

  private record PackedRow(int line, String cells) {}

  final String fileName;
  final Settings settings;
  final List<String> names = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** Files with semicolons often come from countries that write a decimal comma. */
  boolean separatedBySemicolons;

  private final BitSet unnamed = new BitSet();
  private final List<Integer> skipped = new ArrayList<>();
  private List<PackedRow> rows = new ArrayList<>();
  private long heapLeft = Runtime.getRuntime().maxMemory() / 10 * 8;

  FileTable(String fileName, Settings settings) {
    this.fileName = fileName;
    this.settings = settings;
  }

  /** Adds a column and returns its index. An empty or repeated name gets the column's position. */
  int addColumn(String name) {
    String byPosition = "column" + (names.size() + 1);
    unnamed.set(names.size(), name.isEmpty());
    names.add(name.isEmpty() ? byPosition : names.contains(name) ? name + " " + byPosition : name);
    return names.size() - 1;
  }

  /** Adds a column whose name says nothing about its content, and returns its index. */
  int addUnnamedColumn(String name) {
    unnamed.set(addColumn(name));
    return names.size() - 1;
  }

  boolean isUnnamed(int column) {
    return unnamed.get(column);
  }

  void add(int line, List<String> cells) {
    String packed = Cells.pack(cells);
    reserveHeap(line, BYTES_PER_ROW + packed.length());
    rows.add(new PackedRow(line, packed));
  }

  void replace(int row, List<String> cells) {
    String packed = Cells.pack(cells);
    reserveHeap(line(row), packed.length() - cells(row).length());
    rows.set(row, new PackedRow(line(row), packed));
  }

  void remove(BitSet unwanted) {
    rows = rows().filter(row -> !unwanted.get(row)).mapToObj(rows::get).toList();
  }

  private void reserveHeap(int line, int bytes) {
    heapLeft -= bytes;
    if (heapLeft < 0) {
      throw problem(
          line,
          "the rows up to here fill Java's heap of %d MB. Use a part of the file, or raise -Xmx."
              .formatted(Runtime.getRuntime().maxMemory() >> 20));
    }
  }

  /** Notes a line that is not blank and becomes no row. */
  void skip(int line) {
    skipped.add(line);
  }

  IntStream skippedLines() {
    return skipped.stream().mapToInt(line -> line);
  }

  /** The first few of some line numbers, for a message. */
  static String listLines(IntStream lines) {
    List<String> all = lines.distinct().mapToObj(String::valueOf).toList();
    return String.join(", ", all.subList(0, Math.min(10, all.size())))
        + (all.size() > 10 ? " and " + count(all.size() - 10) + " more" : "");
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  int size() {
    return rows.size();
  }

  IntStream rows() {
    return IntStream.range(0, size());
  }

  /** Up to 200 rows, from all over the file. */
  IntStream sampleRows() {
    return IntStream.iterate(0, row -> row < size(), row -> row + size() / 200 + 1);
  }

  int line(int row) {
    return rows.get(row).line();
  }

  /** The records of a JSON array can share a line. */
  boolean hasSeveralRowsOn(int line) {
    return rows().filter(row -> line(row) == line).count() > 1;
  }

  String cells(int row) {
    return rows.get(row).cells();
  }

  String cell(int row, int column) {
    return Cells.get(cells(row), column);
  }

  int column(String name) {
    int column = Cells.find(names, name);
    if (column < 0) {
      throw problem("no column is named \"" + name + "\". It has " + Cells.list(names) + ".");
    }
    return column;
  }

  IllegalArgumentException problem(String what) {
    return new IllegalArgumentException(fileName + ": " + what);
  }

  IllegalArgumentException problem(long line, String what) {
    return new IllegalArgumentException(fileName + ", line " + line + ": " + what);
  }
}
