package org.watermarklab.internal.exercise;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.watermarklab.ReplayException;
import org.watermarklab.SensorReading;
import org.watermarklab.Trace;

/** Runs answers to one exercise on Flink, and finds what is wrong with them. */
final class Judge {
  final ExerciseFile file;

  /** The streams that the author wrote, shortest first. */
  final List<ReadingStream> writtenStreams;

  final List<ReadingStream> generatedStreams;

  /** All streams, in the order in which they are tried. */
  final List<ReadingStream> streams = new ArrayList<>();

  private final Blocks blocks;
  private final Optional<Promise> promise;
  private final Optional<ExpectedSection> storedExpectations;
  private final Map<Section, Optional<Attempt>> attemptsInFile = new ConcurrentHashMap<>();

  Judge(ExerciseFile file) {
    this.file = file;
    promise = file.one(SectionKind.PROMISE).map(section -> new Promise(section, file));
    storedExpectations =
        file.one(SectionKind.EXPECTED).map(section -> new ExpectedSection(section, file));
    writtenStreams =
        streamsIn(SectionKind.STREAMS).orElse(List.of(ReadingStream.EMPTY)).stream()
            .sorted(Comparator.comparingInt(ReadingStream::size))
            .toList();
    generatedStreams =
        streamsIn(SectionKind.GENERATED_STREAMS)
            .or(() -> promise.map(StreamGenerator::streamsOf))
            .orElse(List.of());
    streams.addAll(writtenStreams);
    streams.addAll(generatedStreams);
    blocks = new Blocks(file);
  }

  /** The answer that a section of the file gives. */
  @Nullable Object answerIn(Section section) {
    try {
      return blocks.call(section);
    } catch (InvocationTargetException e) {
      throw file.error(section.codeLine(), "this block throws " + e.getCause());
    }
  }

  /** Empty if the answer is null or of the wrong type. */
  Optional<Attempt> attempt(@Nullable Object given) {
    return Optional.ofNullable(convert(given))
        .map(answer -> new Attempt(answer, (stream, readings) -> run(answer, stream, readings)));
  }

  /** The same for an answer of this file, whose runs are kept for later checks. */
  Optional<Attempt> attemptIn(Section section) {
    return attemptsInFile.computeIfAbsent(section, unused -> newAttemptIn(section, this));
  }

  /** The same for an answer in any judge's file. */
  Optional<Attempt> newAttemptIn(Section section, Judge owner) {
    return Optional.ofNullable(convert(owner.answerIn(section)))
        .map(
            answer ->
                new Attempt(
                    answer,
                    (stream, readings) ->
                        owner.blocks.asContextLoader(() -> run(answer, stream, readings))));
  }

  /** Call it after a check, to forget the runs that only that check had a use for. */
  void forgetExtraRuns() {
    attemptsInFile.values().forEach(attempt -> attempt.ifPresent(a -> a.keepOnlyRunsOn(streams)));
  }

  Optional<Mismatch> firstMismatch(Attempt attempt) {
    for (ReadingStream stream : streams) {
      Optional<Mismatch> mismatch = mismatchOn(stream, attempt);
      if (mismatch.isPresent()) {
        return mismatch;
      }
    }
    return Optional.empty();
  }

  Optional<Mismatch> mismatchOn(ReadingStream stream, Attempt attempt) {
    return mismatchIn(attempt.on(stream), attempt.answer());
  }

  /** The same kind of mismatch on a few records, if it was found on a generated stream. */
  Mismatch shrink(Mismatch found, Attempt attempt) {
    // A failed job already stops at the record to blame, and each try might wait for a timeout.
    if (promise.isEmpty()
        || found.run().failed()
        || writtenStreams.contains(found.run().stream())) {
      return found;
    }
    Mismatch smallest =
        Shrinker.shrink(
            found,
            promise.get(),
            stream ->
                mismatchOn(stream, attempt).filter(other -> other.getClass() == found.getClass()));
    // The learner must not be shown a stream on which the solution is wrong too.
    boolean isFair =
        solution().flatMap(right -> mismatchOn(smallest.run().stream(), right)).isEmpty();
    return isFair ? smallest : found;
  }

  /** Whether the answer is right on a stream if its ids are the same objects as Java's literals. */
  boolean isRightWithLiteralIds(Attempt attempt, ReadingStream stream) {
    List<SensorReading> readings = stream.readings();
    readings.forEach(reading -> reading.setId(reading.getId().intern()));
    return mismatchIn(attempt.runAnew(stream, readings), attempt.answer()).isEmpty();
  }

  /** What the solution does on a stream. A handout knows that only for the streams in its file. */
  Optional<Observations> expected(ReadingStream stream, Aspect aspect) {
    Attempt solution = solution().orElse(null);
    if (solution == null) {
      int number = streams.indexOf(stream) + 1;
      return storedExpectations
          .filter(unused -> number > 0)
          .map(stored -> stored.on(number, aspect));
    }
    AnswerRun run = solution.on(stream);
    if (run.failure() != null) {
      throw file.error(
          file.all(SectionKind.SOLUTION).get(0).line(),
          "the solution fails. " + run.failure().message());
    }
    return run.facts().map(aspect::of);
  }

  /** Empty in a handout. */
  Optional<Trace> traceOfSolution(ReadingStream stream) {
    return solution().map(solution -> solution.on(stream).trace());
  }

  private Optional<Attempt> solution() {
    return file.one(SectionKind.SOLUTION)
        .map(
            section ->
                attemptIn(section)
                    .orElseThrow(
                        () ->
                            file.error(
                                section.line(), "this is not " + file.answerType().description())));
  }

  private Optional<Mismatch> mismatchIn(AnswerRun run, Object answer) {
    if (run.failure() != null) {
      return Optional.of(new Mismatch.JobFailed(run, run.failure().message()));
    }
    ReadingStream stream = run.stream();
    List<SensorReading> readings = stream.readings();
    Function<Object, @Nullable Trace> rerun =
        other -> {
          AnswerRun again = run(other, stream, stream.readings());
          if (again.failure() != null) {
            Vocabulary.require(false, "a job that runs to its end", again.failure().message());
          }
          return again.trace();
        };
    @Nullable Object[] arguments = {
      answer, stream.replayOf(readings), readings, run.trace(), rerun
    };
    return unmetGoal(run, arguments)
        .or(() -> wrongPrediction(run, answer, arguments))
        .or(() -> difference(run));
  }

  private Optional<Mismatch> unmetGoal(AnswerRun run, @Nullable Object[] arguments) {
    try {
      for (Section goal : file.all(SectionKind.GOAL)) {
        callQuietly(goal, arguments);
      }
      return Optional.empty();
    } catch (InvocationTargetException e) {
      return Optional.of(
          e.getCause() instanceof Vocabulary.Unmet unmet
              ? unmet.in(run)
              : new Mismatch.GoalUnmet(
                  run, "a run that the exercise's Goal can judge", "" + e.getCause(), "", "", 0));
    }
  }

  private Optional<Mismatch> wrongPrediction(
      AnswerRun run, Object answer, @Nullable Object[] arguments) {
    Section prediction = file.one(SectionKind.PREDICTION).orElse(null);
    if (prediction == null) {
      return Optional.empty();
    }
    Object truth;
    try {
      truth = convert(callQuietly(prediction, arguments));
    } catch (InvocationTargetException e) {
      throw file.error(prediction.codeLine(), "this block throws " + e.getCause());
    }
    if (truth == null) {
      throw file.error(
          prediction.codeLine(), "this block must return " + file.answerType().description());
    }
    return truth.equals(answer)
        ? Optional.empty()
        : Optional.of(new Mismatch.WrongPrediction(run, truth, answer));
  }

  private Optional<Mismatch> difference(AnswerRun run) {
    if (file.compared().isEmpty()) {
      return Optional.empty();
    }
    RunFacts facts = run.facts().orElseThrow();
    for (Aspect aspect : file.compared()) {
      var difference =
          expected(run.stream(), aspect)
              .flatMap(expected -> aspect.firstDifference(expected, facts));
      if (difference.isPresent()) {
        return Optional.of(new Mismatch.UnlikeSolution(run, difference.get()));
      }
    }
    return Optional.empty();
  }

  private AnswerRun run(Object answer, ReadingStream stream, List<SensorReading> readings) {
    Section job = file.one(SectionKind.JOB).orElseThrow();
    try {
      Object trace = callQuietly(job, answer, stream.replayOf(readings), readings);
      if (trace == null) {
        throw file.error(job.codeLine(), "this block returns null");
      }
      return new AnswerRun(stream, (Trace) trace, null);
    } catch (InvocationTargetException e) {
      Throwable thrown = Objects.requireNonNull(e.getCause());
      if (thrown instanceof ReplayException failed) {
        // A line of the exercise's file would only confuse the learner.
        String message = ("" + failed.getMessage()).replaceAll("\nThrown from .*\\.md:\\d+\\.", "");
        Class<?> type = Objects.requireNonNullElse(failed.getCause(), failed).getClass();
        return new AnswerRun(stream, failed.trace(), new AnswerRun.Thrown(type, message));
      }
      return new AnswerRun(stream, null, new AnswerRun.Thrown(thrown.getClass(), "" + thrown));
    }
  }

  private @Nullable Object callQuietly(Section section, @Nullable Object... arguments)
      throws InvocationTargetException {
    ThreadLocal<Boolean> quiet = RootAccess.quiet();
    boolean wasQuiet = quiet.get();
    quiet.set(true);
    try {
      return blocks.call(section, arguments);
    } finally {
      quiet.set(wasQuiet);
    }
  }

  private @Nullable Object convert(@Nullable Object answer) {
    return file.answerType().convert(answer, blocks.answerClass());
  }

  private Optional<List<ReadingStream>> streamsIn(SectionKind kind) {
    return file.one(kind).map(section -> ReadingStream.allIn(section, file));
  }
}
