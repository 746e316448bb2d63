package org.watermarklab;

import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.notebook.StackTraces;

/** A replayed job failed. The message names the root cause, which is also {@link #getCause()}. */
public final class ReplayException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Trace trace;

  ReplayException(String message, @Nullable Throwable cause, Trace trace) {
    super(message, cause);
    this.trace = trace;
    StackTraces.hiddenInNotebook(this);
  }

  /** What Flink did up to the failure. */
  public Trace trace() {
    return trace;
  }
}
