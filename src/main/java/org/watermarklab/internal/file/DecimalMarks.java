package org.watermarklab.internal.file;

import java.util.Arrays;
import java.util.List;

/** Finds each column's decimal mark from that column alone, so no other column can change it. */
final class DecimalMarks {
  private boolean provesPoint;
  private boolean provesComma;
  private boolean hasAmbiguousComma;

  private DecimalMarks() {}

  static char of(FileTable table, int column) {
    DecimalMarks evidence = new DecimalMarks();
    table.rows().forEach(row -> evidence.add(table.cell(row, column)));
    return evidence.mark(table);
  }

  /** One character for each column. */
  static String ofAllColumns(FileTable table) {
    DecimalMarks[] columns = new DecimalMarks[table.names.size()];
    Arrays.setAll(columns, column -> new DecimalMarks());
    for (int row = 0; row < table.size(); row++) {
      List<String> cells = Cells.unpack(table.cells(row));
      for (int column = 0; column < Math.min(cells.size(), columns.length); column++) {
        columns[column].add(cells.get(column));
      }
    }
    StringBuilder marks = new StringBuilder();
    for (DecimalMarks column : columns) {
      marks.append(column.mark(table));
    }
    return marks.toString();
  }

  private void add(String cell) {
    boolean hasComma = cell.contains(",");
    // This spares the patterns for most cells of a large file.
    if (cell.contains(":") || (!hasComma && (provesPoint || !cell.contains(".")))) {
      return;
    }
    boolean point = Numbers.fits(cell, '.');
    boolean comma = Numbers.fits(cell, ',');
    provesPoint |= point && !comma;
    provesComma |= comma && !point;
    hasAmbiguousComma |= point && comma && hasComma;
  }

  private char mark(FileTable table) {
    if (table.settings.decimalMark != null) {
      return table.settings.decimalMark;
    }
    if (provesPoint != provesComma) {
      return provesPoint ? '.' : ',';
    }
    return (provesComma || hasAmbiguousComma || table.separatedBySemicolons)
        ? Numbers.UNKNOWN_MARK
        : '.';
  }
}
