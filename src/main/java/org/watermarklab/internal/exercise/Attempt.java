package org.watermarklab.internal.exercise;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.watermarklab.SensorReading;

/** One answer. It is run on a stream only when that is needed, and only once. */
final class Attempt {
  private final Object answer;
  private final BiFunction<ReadingStream, List<SensorReading>, AnswerRun> runner;
  private final Map<ReadingStream, AnswerRun> runs = new ConcurrentHashMap<>();
  private final StaticFields staticFields;

  Attempt(Object answer, BiFunction<ReadingStream, List<SensorReading>, AnswerRun> runner) {
    this.answer = answer;
    this.runner = runner;
    staticFields = new StaticFields(answer.getClass());
  }

  Object answer() {
    return answer;
  }

  boolean isCode() {
    return !AnswerType.isValue(answer);
  }

  /** The static fields of the answer's class, as they were before it first ran. */
  StaticFields staticFields() {
    return staticFields;
  }

  AnswerRun on(ReadingStream stream) {
    return runs.computeIfAbsent(stream, unused -> runAnew(stream, stream.readings()));
  }

  /** Runs the answer on these objects for the stream's readings, and does not keep the run. */
  AnswerRun runAnew(ReadingStream stream, List<SensorReading> readings) {
    return runner.apply(stream, readings);
  }

  /** Whether a second run on a stream does the same as the first. */
  boolean isRepeatableOn(ReadingStream stream) {
    return Behaviour.isIdentical(on(stream), runAnew(stream, stream.readings()));
  }

  /** Forgets other streams, and failed runs, which may only have been interrupted. */
  void keepOnlyRunsOn(Collection<ReadingStream> streams) {
    runs.values().removeIf(run -> run.failed() || !streams.contains(run.stream()));
  }
}
