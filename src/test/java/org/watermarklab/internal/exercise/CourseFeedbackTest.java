package org.watermarklab.internal.exercise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.watermarklab.Feedback.Outcome.NOT_ATTEMPTED;
import static org.watermarklab.Feedback.Outcome.WRONG;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.watermarklab.SensorReading;

/** Feedback on the course's exercises, for answers that their files do not list. */
class CourseFeedbackTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          04-predict-ticks      | 70000             | An entry is missing after entry 1
          04-predict-ticks      | 110000            | An entry is missing at the start
          04-predict-ticks      | 130 170           | in milliseconds. The bound is missing
          04-predict-ticks      | 70000 109999      | Off by one millisecond
          04-predict-ticks      | 70000 120000      | Entry 2 (120000) is too high
          04-predict-ticks      | 129940 169940     | as if it were in milliseconds
          04-predict-ticks      | 40 70 110         | a second mistake. That is a watermark for each new maximum
          05-predict-watermarks | 160000 210000     | The bound was added
          06-predict-drops      | 4                 | count from 0
          06-predict-drops      | 5 8               | 8 should not be in the answer
          """)
  void aWrongListIsExplained(String name, String numbers, String words) {
    List<Long> answer = Stream.of(numbers.split(" ", -1)).map(Long::valueOf).toList();
    assertThat(exercise(name).check(answer).card().toString()).contains(words, ".hint()");
  }

  @Test
  void anEmptyListIsTooShort() {
    assertThat(exercise("04-predict-ticks").check(List.of()).card().toString())
        .contains("too short");
  }

  @Test
  void theHintIsOfferedBeforeTheAnswer() {
    assertThat(exercise("07-predict-watermark").check(3).card().toHtml().split("<details>", 2))
        .satisfiesExactly(
            open -> assertThat(open).contains("too low", "hint()").doesNotContain("14999", "<img"),
            folded -> assertThat(folded).contains("14999"));
  }

  @Test
  void anAnswerThatDoesWhatTheStarterDoesGetsValuesCauseAndChart() {
    Verdict verdict = exercise("01-mend-timestamps").check(new TestedTime());

    assertThat(verdict.outcome()).isEqualTo(NOT_ATTEMPTED);
    assertThat(verdict.card().toHtml().split("<details>", 2))
        .satisfiesExactly(
            open -> assertThat(open).doesNotContain("Overflow"),
            folded ->
                assertThat(folded).contains("1547718199000", "1529972440", "Overflow", "<img"));
  }

  @Test
  void aMistakeThatOnlyAGeneratedStreamShowsIsShrunkToOneReading() {
    Verdict verdict =
        exercise("01-fast-clock")
            .check(
                WatermarkStrategy.<SensorReading>forMonotonousTimestamps()
                    .withTimestampAssigner(
                        (r, previous) ->
                            (r.getTimestamp() - (r.getId().contains("2") ? 3600 : 0)) * 1000));

    assertThat(verdict.outcome()).isEqualTo(WRONG);
    assertThat(verdict.card().toString())
        .contains("record 1: sensor_12")
        .doesNotContain("record 2");
  }

  @Test
  void aHandoutJudgesOnItsOwnStreamsWithoutTheSolution() {
    Judge original = exercise("01-fast-clock").judge();
    String handout = Handout.of(original);
    assertThat(handout).doesNotContain("TrueTime").contains("## Generated streams");

    // With another promise the generator would give other streams, as a later version might.
    Judge copy = new Judge(new ExerciseFile("copy", handout.replace("by 1 h", "by 2 h")));
    assertThat(ExerciseTool.problems(original, copy, text -> {})).isEmpty();
  }

  @Test
  void everyExerciseWhoseAnswerIsCodeHasAPromise() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("notebooks/exercises"))) {
      assertThat(files.map(path -> new StoredExercise(path).file()))
          .filteredOn(
              file ->
                  file.has(SectionKind.STREAMS)
                      && file.answerType().inJava().matches("Object|.*<.*SensorReading.*"))
          .isNotEmpty()
          .filteredOn(file -> !file.has(SectionKind.PROMISE))
          .map(ExerciseFile::name)
          .isEmpty();
    }
  }

  private static StoredExercise exercise(String name) {
    return new StoredExercise(Path.of("notebooks/exercises", name + ".md"));
  }

  /** It has the starter's name, as a learner's changed copy has. */
  @SuppressWarnings({"deprecation", "serial"})
  private static final class TestedTime
      extends org.apache.flink.streaming.api.functions.timestamps.AscendingTimestampExtractor<
          SensorReading> {
    @Override
    public long extractAscendingTimestamp(SensorReading reading) {
      return (int) (reading.getTimestamp() * 1000L);
    }
  }
}
