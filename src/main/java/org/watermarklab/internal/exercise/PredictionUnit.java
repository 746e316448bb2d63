package org.watermarklab.internal.exercise;

/** What the numbers of a prediction count. It decides which mistakes are likely. */
enum PredictionUnit {
  MILLISECONDS("milliseconds"),
  SECONDS("seconds"),
  RECORD_NUMBERS("record numbers");

  private final String word;

  PredictionUnit(String word) {
    this.word = word;
  }

  String word() {
    return word;
  }
}
