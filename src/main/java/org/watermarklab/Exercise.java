package org.watermarklab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.exercise.RootAccess;
import org.watermarklab.internal.exercise.StoredExercise;
import org.watermarklab.internal.exercise.Verdict;
import org.watermarklab.internal.progress.ProgressFile;

/**
 * An exercise of the course, which checks an answer by running it on Flink.
 *
 * <pre>{@code
 * Exercise.named("03-smallest-bound").check(answer)
 * }</pre>
 *
 * <p>Each call reads the exercise's file again. A mistake in that file is an exception; a mistake
 * in an answer never is.
 */
public final class Exercise {
  static {
    RootAccess.grant(Trace::recording, Replay.QUIET);
  }

  private final StoredExercise stored;

  Exercise(Path path) {
    stored = new StoredExercise(path);
  }

  /** The exercise in {@code exercises/NAME.md}, looked for from the working directory upwards. */
  public static Exercise named(String name) {
    if (!name.matches("(?U)\\w[\\w .-]*")) {
      throw new IllegalArgumentException(
          "\"" + name + "\" is not the name of an exercise, such as \"03-smallest-bound\".");
    }
    for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
      for (String exercises : List.of("exercises", "notebooks/exercises")) {
        Path file = folder.resolve(exercises).resolve(name + ".md");
        if (Files.isRegularFile(file)) {
          return new Exercise(file);
        }
      }
    }
    throw new IllegalArgumentException(
        "There is no exercises/" + name + ".md in this folder or in any above it.");
  }

  /** Checks a value, a list of records, an assigner, or a job that is held in a variable. */
  public Feedback check(@Nullable Object answer) {
    Verdict verdict = stored.check(answer);
    if (verdict.outcome() != Feedback.Outcome.NOT_ATTEMPTED) {
      ProgressFile.record(stored.path(), verdict.outcome() == Feedback.Outcome.RIGHT);
    }
    return new Feedback(verdict.outcome(), verdict.card());
  }

  /** Checks a job, written as for {@link Replay#run(Replay.Job)}. */
  public Feedback check(Replay.@Nullable Job<SensorReading> job) {
    return check((Object) job);
  }

  /** Checks a job that also sets up its environment. */
  public Feedback check(Replay.@Nullable JobWithEnvironment<SensorReading> job) {
    return check((Object) job);
  }

  /** Checks a job, written as for {@link Replay#runFromSource}. */
  public Feedback checkFromSource(Replay.@Nullable JobWithSource<SensorReading> job) {
    return check((Object) job);
  }

  /** The hints so far and one more, to show as a cell's last expression. */
  public Object hint() {
    return stored.hint();
  }

  /** The solution and its reasoning, to show as a cell's last expression. */
  public Object solution() {
    return stored.solution();
  }

  @Override
  public String toString() {
    return "Exercise " + stored.name() + ": call check(answer), hint() or solution()";
  }
}
