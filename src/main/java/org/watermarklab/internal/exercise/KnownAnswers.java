package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Recognises an answer as the Starter or as one of the Wrong sections, by what it does. */
final class KnownAnswers {
  private final Judge judge;
  private final Behaviour behaviour;

  KnownAnswers(Judge judge) {
    this.judge = judge;
    behaviour = new Behaviour(judge.file.format());
  }

  boolean isLikeStarter(Attempt attempt, Mismatch found) {
    Attempt starter = judge.file.one(SectionKind.STARTER).flatMap(judge::attemptIn).orElse(null);
    if (starter == null) {
      return false;
    }
    if (!attempt.isCode()) {
      return Behaviour.digestOfValue(starter.answer())
          .equals(Behaviour.digestOfValue(attempt.answer()));
    }
    // A starter that reads the wall clock is not even identical to itself.
    return agree(attempt, starter, found, Behaviour::isIdentical)
        || (agree(attempt, starter, found, Behaviour::isAlikeOnAnotherClock)
            && !starter.isRepeatableOn(judge.streams.get(0)));
  }

  /** The author's words on the wrong answer that behaves as this one does. */
  Optional<String> explanationOf(Attempt attempt, Mismatch found) {
    if (!attempt.isCode()) {
      return explanationOfValue(attempt.answer());
    }
    return explainedSections().stream()
        .filter(
            wrong ->
                wrong.isDigest()
                    ? wrong.code().equals(digest(attempt, found))
                    : judge
                        .attemptIn(wrong)
                        .filter(known -> isWrongInTheSameWay(attempt, known, found))
                        .isPresent())
        .map(Section::explanation)
        .findFirst();
  }

  /** The author's words on this wrong value. */
  Optional<String> explanationOfValue(Object value) {
    String digest = Behaviour.digestOfValue(value);
    return explainedSections().stream()
        .filter(wrong -> digestOf(wrong).equals(digest))
        .map(Section::explanation)
        .findFirst();
  }

  /** What a handout keeps of a wrong answer, to recognise it without its code. */
  String digestOf(Section wrong) {
    if (wrong.isDigest()) {
      return wrong.code();
    }
    return judge
        .attemptIn(wrong)
        .flatMap(
            attempt ->
                attempt.isCode()
                    ? judge.firstMismatch(attempt).map(found -> digest(attempt, found))
                    : Optional.of(Behaviour.digestOfValue(attempt.answer())))
        .orElse("");
  }

  private List<Section> explainedSections() {
    return judge.file.all(SectionKind.WRONG).stream()
        .filter(wrong -> !wrong.explanation().isEmpty())
        .toList();
  }

  /** A Goal may look at more than the behaviour, so the known answer must also fail it there. */
  private boolean isWrongInTheSameWay(Attempt attempt, Attempt known, Mismatch found) {
    return agree(attempt, known, found, behaviour::isAlike)
        && judge
            .mismatchOn(found.run().stream(), known)
            .filter(its -> its.expected().equals(found.expected()))
            .isPresent();
  }

  /** The stream with the mismatch is tried first, since most other answers differ there. */
  private boolean agree(
      Attempt attempt, Attempt known, Mismatch found, BiPredicate<AnswerRun, AnswerRun> same) {
    return same.test(found.run(), known.on(found.run().stream()))
        && identifyingRuns(attempt, found).stream()
            .allMatch(run -> same.test(run, known.on(run.stream())));
  }

  private String digest(Attempt attempt, Mismatch found) {
    return behaviour.digestOfRuns(identifyingRuns(attempt, found));
  }

  /**
   * The runs by which an answer is recognised: those on the written streams, and the one with the
   * mismatch. They end at a failure, since a job that hangs would cost its time limit each time.
   */
  private List<AnswerRun> identifyingRuns(Attempt attempt, Mismatch found) {
    List<AnswerRun> runs = new ArrayList<>();
    for (ReadingStream stream : judge.writtenStreams) {
      runs.add(attempt.on(stream));
      if (attempt.on(stream).failed()) {
        return runs;
      }
    }
    if (!judge.writtenStreams.contains(found.run().stream())) {
      runs.add(found.run());
    }
    return runs;
  }
}
