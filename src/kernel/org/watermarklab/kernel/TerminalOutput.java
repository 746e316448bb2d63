package org.watermarklab.kernel;

import java.io.OutputStream;
import java.io.PrintStream;

/** Limits what reaches the terminal. A thread that outlives its cell prints there. */
final class TerminalOutput extends OutputStream {
  private static final int MAX_BYTES = 100_000;

  private final PrintStream terminal;
  private int bytesLeft = MAX_BYTES;

  TerminalOutput(PrintStream terminal) {
    this.terminal = terminal;
  }

  @Override
  public synchronized void write(int oneByte) {
    if (bytesLeft > 0) {
      terminal.write(oneByte);
      if (--bytesLeft == 0) {
        terminal.println("\nA kernel keeps printing here, and the rest is not shown. Restart it.");
      }
    }
  }

  @Override
  public void flush() {
    terminal.flush();
  }
}
