package org.watermarklab.internal.notebook;

import java.util.Arrays;

/** Keeps stack traces out of a notebook, where the message is all that a learner needs. */
public final class StackTraces {
  private StackTraces() {}

  /** The exception for a question or a setting that names something which is not there. */
  public static IllegalArgumentException badArgument(String message) {
    return hiddenInNotebook(new IllegalArgumentException(message));
  }

  /** Removes the frames if a cell made the call. They would be JShell's and the kernel's. */
  public static <E extends Throwable> E hiddenInNotebook(E exception) {
    if (Arrays.stream(exception.getStackTrace())
        .anyMatch(frame -> frame.getClassName().startsWith("REPL."))) {
      exception.setStackTrace(new StackTraceElement[0]);
    }
    return exception;
  }
}
