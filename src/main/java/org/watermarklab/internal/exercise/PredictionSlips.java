package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;

/** Recognises the usual mistakes in predicted numbers, alone or together. */
final class PredictionSlips {
  static final String SECONDS_FOR_MILLIS =
      "Seconds for milliseconds. Give the answer in milliseconds.";
  static final String MILLIS_FOR_SECONDS = "Milliseconds for seconds. Give the answer in seconds.";
  static final String OFF_BY_ONE =
      "Off by one. Look again at what happens exactly at the boundary.";

  /** Some mistakes, in words, and the change to a number that undoes them all. */
  private record Correction(List<String> mistakes, LongUnaryOperator undo) {
    static final Correction NONE = new Correction(List.of(), number -> number);

    static Correction of(String mistake, LongUnaryOperator undo) {
      return new Correction(List.of(mistake), undo);
    }

    Correction then(Correction next) {
      List<String> both = new ArrayList<>(mistakes);
      both.addAll(next.mistakes);
      return new Correction(both, undo.andThen(next.undo));
    }

    List<Long> applyTo(List<Long> numbers) {
      return numbers.stream().map(undo::applyAsLong).toList();
    }

    String text() {
      return String.join(" ", mistakes);
    }
  }

  private final KnownAnswers knownAnswers;
  private final Optional<PredictionUnit> unit;
  private final long boundMillis;

  PredictionSlips(Judge judge) {
    knownAnswers = new KnownAnswers(judge);
    unit = judge.file.unit();
    boundMillis = judge.file.boundMillis();
  }

  Optional<String> causeOf(Mismatch.WrongPrediction wrong) {
    return knownAnswers.explanationOfValue(wrong.predicted()).or(() -> slipsIn(wrong));
  }

  /** The numbers of a prediction; none if it is not made of whole numbers. */
  static List<Long> numbersIn(Object prediction) {
    Collection<?> values = prediction instanceof Collection<?> all ? all : List.of(prediction);
    return values.stream().filter(Long.class::isInstance).map(Long.class::cast).toList();
  }

  private Optional<String> slipsIn(Mismatch.WrongPrediction wrong) {
    List<Long> predicted = numbersIn(wrong.predicted());
    List<Long> truth = numbersIn(wrong.truth());
    List<Long> wrongNumbers = predicted.stream().filter(n -> !truth.contains(n)).toList();
    if (wrongNumbers.isEmpty()) {
      return Optional.empty();
    }
    List<Correction> corrections = corrections();
    for (Correction correction : corrections) {
      List<Long> corrected = correction.applyTo(predicted);
      if (corrected.equals(truth)) {
        return Optional.of(correction.text());
      }
      // The learner may have made one of these mistakes on top of one that the author explains.
      Optional<String> explanation =
          knownAnswers.explanationOfValue(shapedLike(wrong.predicted(), corrected));
      if (explanation.isPresent() && !isUnit(PredictionUnit.RECORD_NUMBERS)) {
        return Optional.of(
            correction.text()
                + "\n\nWith that corrected, there is a second mistake. "
                + explanation.get());
      }
    }
    // Neighbouring record numbers are often both candidates, so one of them alone shows nothing.
    if (isUnit(PredictionUnit.RECORD_NUMBERS)) {
      return corrections.stream()
          .filter(c -> truth.containsAll(c.applyTo(predicted)))
          .findFirst()
          .map(Correction::text);
    }
    return corrections.stream()
        .filter(correction -> correction.applyTo(wrongNumbers).stream().anyMatch(truth::contains))
        .findFirst()
        .map(Correction::text);
  }

  /** Every combination of mistakes that this prediction allows, the simplest first. */
  private List<Correction> corrections() {
    if (isUnit(PredictionUnit.RECORD_NUMBERS)) {
      return List.of(
          Correction.of("Did you count from 0? Records are numbered from 1.", n -> n + 1));
    }
    Correction toSeconds = Correction.of(MILLIS_FOR_SECONDS, n -> n % 1000 == 0 ? n / 1000 : n);
    if (isUnit(PredictionUnit.SECONDS)) {
      return List.of(toSeconds);
    }
    List<Correction> units =
        new ArrayList<>(List.of(Correction.NONE, Correction.of(SECONDS_FOR_MILLIS, n -> n * 1000)));
    List<Correction> bounds = new ArrayList<>(List.of(Correction.NONE));
    String offByOne = OFF_BY_ONE;
    if (unit.isEmpty()) {
      units.add(toSeconds);
    } else {
      offByOne =
          "Off by one millisecond. Check whether this kind of assigner subtracts an extra 1 ms.";
    }
    if (boundMillis > 0) {
      bounds.add(
          Correction.of(
              "The bound is missing. The watermark stays behind the timestamp by the bound.",
              n -> n - boundMillis));
      bounds.add(
          Correction.of(
              "The bound was added. The watermark stays behind the timestamp, so subtract it.",
              n -> n - 2 * boundMillis));
      bounds.add(
          Correction.of(
              "The bound was subtracted as if it were in milliseconds.",
              n -> n + boundMillis / 1000 - boundMillis));
    }
    List<Correction> ones =
        List.of(
            Correction.NONE,
            Correction.of(offByOne, n -> n - 1),
            Correction.of(offByOne, n -> n + 1));
    return units.stream()
        .flatMap(first -> bounds.stream().map(first::then))
        .flatMap(firstTwo -> ones.stream().map(firstTwo::then))
        .filter(correction -> !correction.mistakes().isEmpty())
        .sorted(Comparator.comparingInt(correction -> correction.mistakes().size()))
        .toList();
  }

  private boolean isUnit(PredictionUnit wanted) {
    return unit.equals(Optional.of(wanted));
  }

  private static Object shapedLike(Object prediction, List<Long> numbers) {
    if (prediction instanceof Set) {
      return new TreeSet<>(numbers);
    }
    return prediction instanceof List ? numbers : numbers.get(0);
  }
}
