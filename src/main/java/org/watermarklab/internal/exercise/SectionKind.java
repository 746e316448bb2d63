package org.watermarklab.internal.exercise;

/** What a section of an exercise file is for. Its {@code toString()} is the section's heading. */
enum SectionKind {
  STREAMS("Streams", 1),
  PROMISE("Promise", 2),
  SHARED("Shared", 1),
  JOB("Job", 1),
  GOAL("Goal", 1),
  PREDICTION("Prediction", 1),
  STARTER("Starter", 1),
  HINT("Hint", 1),
  SOLUTION("Solution", 1),
  WHEN_RIGHT("When right", 2),
  ALSO_RIGHT("Also right", 1),
  WRONG("Wrong", 1),
  /** Written into a handout, so that its Expected still fits if the generator is changed. */
  GENERATED_STREAMS("Generated streams", 2),
  /** Written into a handout, in place of the solution. */
  EXPECTED("Expected", 1);

  private final String heading;
  private final int sinceFormat;

  SectionKind(String heading, int sinceFormat) {
    this.heading = heading;
    this.sinceFormat = sinceFormat;
  }

  int sinceFormat() {
    return sinceFormat;
  }

  boolean isRepeatable() {
    return this == HINT || this == ALSO_RIGHT || this == WRONG;
  }

  boolean holdsCode() {
    return this != HINT && this != WHEN_RIGHT;
  }

  boolean mayBeDiff() {
    return this == SOLUTION || this == ALSO_RIGHT || this == WRONG;
  }

  @Override
  public String toString() {
    return heading;
  }
}
