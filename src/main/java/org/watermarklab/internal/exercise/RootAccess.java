package org.watermarklab.internal.exercise;

import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.watermarklab.Exercise;
import org.watermarklab.Trace;
import org.watermarklab.internal.recording.Recording;

/**
 * The two things that exercises need from the root package and that users must not see. {@link
 * Exercise} hands them over when it is initialized.
 */
public final class RootAccess {
  private static volatile @Nullable RootAccess granted;

  private final Function<Trace, Recording> recordingOf;
  private final ThreadLocal<Boolean> quiet;

  private RootAccess(Function<Trace, Recording> recordingOf, ThreadLocal<Boolean> quiet) {
    this.recordingOf = recordingOf;
    this.quiet = quiet;
  }

  public static void grant(Function<Trace, Recording> recordingOf, ThreadLocal<Boolean> quiet) {
    granted = new RootAccess(recordingOf, quiet);
  }

  static Recording recordingOf(Trace trace) {
    return granted().recordingOf.apply(trace);
  }

  /** While it is true, this thread's replays print no warnings and remember no failure. */
  static ThreadLocal<Boolean> quiet() {
    return granted().quiet;
  }

  private static RootAccess granted() {
    try {
      MethodHandles.lookup().ensureInitialized(Exercise.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return Objects.requireNonNull(granted);
  }
}
