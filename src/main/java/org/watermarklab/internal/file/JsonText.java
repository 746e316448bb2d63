package org.watermarklab.internal.file;

import java.io.IOException;
import java.io.Reader;
import java.util.Set;

/** Turns whole lines into spaces before the JSON parser sees them, so line numbers stay right. */
final class JsonText extends Reader {
  private final Reader text;
  private final Set<Integer> unwanted;
  private final FileTable table;
  private int line = 1;
  private char previous = '\n';
  private boolean blanking;

  /** Leaves out the unwanted lines, Markdown fences, # comments and the % messages of kcat. */
  JsonText(Reader text, Set<Integer> unwanted, FileTable table) {
    this.text = text;
    this.unwanted = unwanted;
    this.table = table;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      if (next == '\r' || next == '\n') {
        line += (next == '\n' && previous == '\r') ? 0 : 1;
      } else {
        if (previous == '\r' || previous == '\n') {
          beginLine(next);
        }
        buffer[i] = blanking ? ' ' : next;
      }
      previous = next;
    }
    return count;
  }

  static boolean startsComment(char first) {
    return "#`%".indexOf(first) >= 0;
  }

  private void beginLine(char first) {
    blanking = startsComment(first) || unwanted.contains(line);
    // A line that is left out as invalid has a note of its own.
    if (startsComment(first) || (blanking && table.settings.skipLines.contains(line))) {
      table.skip(line);
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
