package org.watermarklab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.exercise.Card;
import org.watermarklab.internal.exercise.ExerciseFile;
import org.watermarklab.internal.exercise.Section;
import org.watermarklab.internal.progress.ProgressFile;

/**
 * An exercise of the course, which checks an answer by running it on Flink.
 *
 * <pre>{@code
 * Exercise.named("03-smallest-bound").check(answer)
 * }</pre>
 *
 * <p>Each call reads the exercise's file afresh. A mistake in that file is an exception; a mistake
 * in an answer never is.
 */
public final class Exercise {
  private static final String BLUE = "#0072b2";

  private record Compiled(String text, ExerciseJudge judge) {}

  // By file, since each cell names its exercise anew.
  private static final Map<Path, Compiled> COMPILED = new ConcurrentHashMap<>();
  private static final Map<Path, Integer> HINTS_SHOWN = new ConcurrentHashMap<>();

  private final Path path;
  private final String name;

  Exercise(Path path) {
    this.path = path;
    this.name = path.getFileName().toString().replaceFirst("\\.md$", "");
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
    Feedback feedback = ExerciseFeedback.on(judge(), answer);
    if (feedback.outcome() != Feedback.Outcome.NOT_ATTEMPTED) {
      ProgressFile.record(path, feedback.outcome() == Feedback.Outcome.RIGHT);
    }
    return feedback;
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
    List<Section> hints = new ExerciseFile(name, read()).all("Hint");
    int shown = Math.min(hints.size(), HINTS_SHOWN.merge(path, 1, Integer::sum));
    Card card = new Card("Hints: " + name, BLUE);
    for (int i = 0; i < shown; i++) {
      card.prose((i + 1) + " of " + hints.size(), hints.get(i).body());
    }
    return card.prose(
        "",
        shown < hints.size() ? "Run this again for the next hint." : "There are no more hints.");
  }

  /** The solution and its reasoning, to show as a cell's last expression. */
  public Object solution() {
    String solution =
        new ExerciseFile(name, read())
            .one("Solution")
            .map(Section::body)
            .orElse("This copy of the course comes without solutions. Ask your teacher.");
    return new Card("Solution: " + name, BLUE).prose("", solution);
  }

  @Override
  public String toString() {
    return "Exercise " + name + ": call check(answer), hint() or solution()";
  }

  ExerciseJudge judge() {
    String text = read();
    return COMPILED
        .compute(
            path,
            (unused, last) ->
                last != null && last.text().equals(text)
                    ? last
                    : new Compiled(text, new ExerciseJudge(new ExerciseFile(name, text))))
        .judge();
  }

  private String read() {
    try {
      return Files.readString(path);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read exercises/" + name + ".md as UTF-8: " + e, e);
    }
  }
}
