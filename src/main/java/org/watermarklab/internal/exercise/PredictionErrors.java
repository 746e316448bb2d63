package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Says which part of a prediction is wrong and in which direction, without giving the answer. */
final class PredictionErrors {
  private static final int MOST_SENTENCES = 8;

  private PredictionErrors() {}

  /** One sentence for each error; none if the prediction is not made of whole numbers. */
  static List<String> of(Mismatch.WrongPrediction wrong) {
    List<Long> predicted = PredictionSlips.numbersIn(wrong.predicted());
    List<Long> truth = PredictionSlips.numbersIn(wrong.truth());
    List<String> errors = List.of();
    if (wrong.truth() instanceof Long) {
      errors = List.of("Your number is " + direction(predicted.get(0), truth.get(0)) + ".");
    } else if (wrong.truth() instanceof Set) {
      errors = inSet(predicted, truth);
    } else if (wrong.truth() instanceof List) {
      errors = inList(predicted, truth);
    }
    return errors.stream().limit(MOST_SENTENCES).toList();
  }

  private static List<String> inSet(List<Long> predicted, List<Long> truth) {
    List<String> sentences = new ArrayList<>();
    long missing = truth.stream().filter(number -> !predicted.contains(number)).count();
    if (missing > 0) {
      sentences.add(missing == 1 ? "One number is missing." : missing + " numbers are missing.");
    }
    for (long number : predicted) {
      sentences.add(
          number + (truth.contains(number) ? " is right." : " should not be in the answer."));
    }
    return sentences;
  }

  private static List<String> inList(List<Long> predicted, List<Long> truth) {
    List<String> sentences = new ArrayList<>();
    List<Integer> surplus = surplus(predicted, truth);
    if (predicted.size() > truth.size() && surplus.size() == predicted.size() - truth.size()) {
      surplus.forEach(i -> sentences.add(entry(i, predicted) + " should not be in the list."));
      sentences.add("The rest is right.");
      return sentences;
    }
    List<Integer> missing = surplus(truth, predicted);
    if (!predicted.isEmpty() && missing.size() == truth.size() - predicted.size()) {
      int first = missing.get(0);
      return List.of(
          "Your entries are right, but the list is too short.",
          "An entry is missing " + (first == 0 ? "at the start." : "after entry " + first + "."));
    }
    if (predicted.size() != truth.size()) {
      sentences.add("The list is too " + (predicted.size() > truth.size() ? "long." : "short."));
    }
    for (int i = 0; i < Math.min(predicted.size(), truth.size()); i++) {
      sentences.add(entry(i, predicted) + " is " + direction(predicted.get(i), truth.get(i)) + ".");
    }
    return sentences;
  }

  /** The indexes in one list that remain when the other's entries are matched in order. */
  private static List<Integer> surplus(List<Long> list, List<Long> other) {
    List<Integer> indexes = new ArrayList<>();
    int next = 0;
    for (int i = 0; i < list.size(); i++) {
      if (next < other.size() && list.get(i).equals(other.get(next))) {
        next++;
      } else {
        indexes.add(i);
      }
    }
    return indexes;
  }

  private static String entry(int index, List<Long> list) {
    return "Entry " + (index + 1) + " (" + list.get(index) + ")";
  }

  private static String direction(long predicted, long truth) {
    if (predicted == truth) {
      return "right";
    }
    return predicted > truth ? "too high" : "too low";
  }
}
