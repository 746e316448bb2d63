package org.watermarklab.internal.file;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Collects the rows that have one kind of fault, so that one message can report them all. */
final class BadRows {
  private final FileTable table;
  private final String fault;
  private final List<Integer> lines = new ArrayList<>();
  private String firstProblem = "";

  /** The fault completes "rows that", as in "have no valid time". */
  BadRows(FileTable table, String fault) {
    this.table = table;
    this.fault = fault;
  }

  /** Only the first row's problem is put into words. */
  void add(int line, Supplier<String> problem) {
    if (lines.isEmpty()) {
      firstProblem = problem.get();
    }
    lines.add(line);
  }

  String firstProblem() {
    return firstProblem;
  }

  List<Integer> lines() {
    return lines;
  }

  /** Notes that the rows are left out if the user has asked for that, and otherwise throws. */
  void skipOrRefuse() {
    if (lines.isEmpty()) {
      return;
    }
    if (!table.settings.skipBadRows) {
      throw refusal(lines.size() == 1 && !table.hasSeveralRowsOn(lines.get(0)));
    }
    table.notes.add("rows left out because they " + fault + ": " + describe());
  }

  private IllegalArgumentException refusal(boolean hasItsOwnLine) {
    int line = lines.get(0);
    return table.problem(
        line,
        hasItsOwnLine
            ? "%s To leave the row out, add .skipLines(%d) or .skipBadRows()."
                .formatted(firstProblem, line)
            : "%s Rows that %s: %s. To leave them all out, add .skipBadRows()."
                .formatted(firstProblem, fault, describe()));
  }

  private String describe() {
    return "%s (line %s)"
        .formatted(
            FileTable.count(lines.size()),
            FileTable.listLines(lines.stream().mapToInt(line -> line)));
  }
}
