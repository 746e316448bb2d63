package org.watermarklab.internal.exercise;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.watermarklab.Feedback.Outcome;

/** What {@code ./lab} does for a teacher. Its arguments: test, show or strip, and then files. */
final class ExerciseTool {
  private enum Command {
    TEST,
    SHOW,
    STRIP
  }

  private static final Map<SectionKind, Outcome> OUTCOMES =
      Map.of(
          SectionKind.STARTER, Outcome.NOT_ATTEMPTED,
          SectionKind.SOLUTION, Outcome.RIGHT,
          SectionKind.ALSO_RIGHT, Outcome.RIGHT,
          SectionKind.WRONG, Outcome.WRONG);

  private ExerciseTool() {}

  public static void main(String[] arguments) throws IOException {
    Command command = Command.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    boolean allPassed = true;
    for (String name : List.of(arguments).subList(1, arguments.length)) {
      Path path = Path.of(name);
      List<String> problems;
      try {
        problems = run(command, new StoredExercise(path));
      } catch (IllegalArgumentException | UncheckedIOException e) {
        problems = List.of("" + e.getMessage());
      }
      System.out.println((problems.isEmpty() ? "passed  " : "FAILED  ") + path.getFileName());
      problems.forEach(problem -> System.out.print(problem.indent(2)));
      allPassed &= problems.isEmpty();
    }
    System.exit(allPassed ? 0 : 1);
  }

  private static List<String> run(Command command, StoredExercise exercise) throws IOException {
    Judge judge = new Judge(exercise.file());
    if (command == Command.STRIP) {
      Files.writeString(exercise.path(), Handout.of(judge));
      return problems(judge, new Judge(exercise.file()), text -> {});
    }
    Consumer<String> show = command == Command.SHOW ? System.out::println : text -> {};
    judge.generatedStreams.forEach(stream -> show.accept("--- Generated: " + stream));
    return problems(judge, judge, show);
  }

  /** Has each answer in a file judged: by that file itself, or by its copy without solutions. */
  static List<String> problems(Judge source, Judge judge, Consumer<String> show) {
    ExerciseFile file = source.file;
    List<String> problems = new ArrayList<>();
    for (SectionKind kind : List.of(SectionKind.HINT, SectionKind.SOLUTION, SectionKind.WRONG)) {
      if (!file.has(kind)) {
        problems.add(file.error(1, "there is no section " + kind).getMessage());
      }
    }
    for (Section section : file.sections()) {
      Outcome wanted = OUTCOMES.get(section.kind());
      if (wanted == null || section.isDigest()) {
        continue;
      }
      Consumer<String> report = text -> problems.add(file.error(section.line(), text).getMessage());
      Verdict verdict = verdictOn(section, source, judge);
      String feedback = verdict.card().toString();
      show.accept("--- " + section.kind() + ", line " + section.line() + "\n" + feedback + "\n");
      if (verdict.outcome() != wanted) {
        report.accept("this should be " + wanted + ", but gets\n" + feedback);
      } else if (wanted == Outcome.WRONG && section.says().isEmpty()) {
        report.accept("add a line \"Says: words that the feedback must contain\"");
      } else {
        section.says().stream()
            .filter(words -> !plain(feedback).contains(plain(words)))
            .forEach(words -> report.accept("\"" + words + "\" is not in\n" + feedback));
      }
      if (section.kind() == SectionKind.SOLUTION) {
        if (section.explanation().isEmpty()) {
          report.accept("the solution needs its reasoning, beside the code");
        }
        if (source.attemptIn(section).filter(Attempt::isCode).isPresent()
            && source.streams.size() < 2) {
          report.accept("code needs two streams or more, or a hard-coded answer could pass");
        }
      }
    }
    return problems;
  }

  private static Verdict verdictOn(Section section, Judge source, Judge judge) {
    FeedbackWriter writer = new FeedbackWriter(judge);
    // Runs that the judge has made already are used again. The starter is run anew, because it
    // must be recognised in a second run, as a learner's copy of it must.
    Optional<Attempt> attempt =
        source.equals(judge) && section.kind() != SectionKind.STARTER
            ? judge.attemptIn(section)
            : judge.newAttemptIn(section, source);
    return attempt.map(writer::onAttempt).orElseGet(() -> writer.on(source.answerIn(section)));
  }

  private static String plain(String text) {
    return text.replace("`", "").replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
  }
}
