package org.watermarklab;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.chart.Picture;
import org.watermarklab.internal.explain.Findings;
import org.watermarklab.internal.explain.RecordStory;
import org.watermarklab.internal.explain.WindowStory;
import org.watermarklab.internal.explain.Wording;
import org.watermarklab.internal.notebook.Html;
import org.watermarklab.internal.notebook.View;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.internal.recording.Values;
import org.watermarklab.trace.Drop;
import org.watermarklab.trace.Fact;
import org.watermarklab.trace.Finding;
import org.watermarklab.trace.Firing;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;
import org.watermarklab.trace.Step;

/** What Flink did in one replay. As a cell's last expression it shows its chart and warnings. */
public final class Trace implements View {
  private static final int MOST_LINES = 20;

  private final Recording recording;

  Trace(Recording recording) {
    this.recording = recording;
  }

  /**
   * The values that the returned stream emitted, or that reached any of a {@link Program}'s sinks.
   * They are in order, and include those at the end of input.
   */
  public List<Object> results() {
    return recording.results();
  }

  /**
   * The values that reached one sink of a {@link Program}.
   *
   * @param sink its name, or its uid if it has no name
   * @throws IllegalArgumentException if there is no such sink. The message lists the sinks.
   */
  public List<Object> results(String sink) {
    List<Operator> sinks = recording.topology().sinks();
    for (Operator operator : sinks) {
      if (operator.name().equals(sink) || operator.name().equals("Sink: " + sink)) {
        return recording.resultsAt(operator);
      }
    }
    throw new IllegalArgumentException(
        "The job has no sink \"%s\". Its sinks are %s."
            .formatted(sink, sinks.stream().map(Operator::name).toList()));
  }

  /** One entry for each record that came too late for all of its windows at a window operator. */
  public List<Drop> dropped() {
    return recording.drops();
  }

  /** Every firing of every window, in order. */
  public List<Firing> firings() {
    return recording.firings();
  }

  /**
   * The watermarks that reached the job's results before the input ended, in order. With several
   * sinks or subtasks there, those of the first.
   */
  public List<Long> watermarks() {
    List<Place> first =
        recording.topology().places().stream()
            .filter(place -> place.operator().kind() == Operator.Kind.RESULTS)
            .limit(1)
            .toList();
    return steps().stream()
        .filter(step -> step.kind() != Step.Kind.END_OF_INPUT)
        .flatMap(step -> step.facts().stream())
        .filter(fact -> fact instanceof Fact.Advanced && first.contains(fact.place()))
        .map(fact -> ((Fact.Advanced) fact).watermark())
        .toList();
  }

  /** All that Flink did, step by step, for each operator and subtask. */
  public List<Step> steps() {
    return recording.steps();
  }

  /** The chart, to be titled, narrowed or saved. */
  public Chart chart() {
    return new Chart(recording);
  }

  /** Why the job failed, if it did. */
  public Optional<String> failure() {
    return Optional.ofNullable(recording.failure());
  }

  /** The run one step at a time, with the assigner's calls and fields. */
  public Stepper stepper() {
    return new Stepper(recording);
  }

  /** Why a record was counted, counted late or dropped. Records count from 1, as in the chart. */
  public Explanation explainRecord(int number) {
    return new Explanation(RecordStory.of(recording, number));
  }

  /**
   * Why a window fired when it did, or what it was waiting for. Sliding windows overlap, so there
   * it explains each that covers the timestamp.
   *
   * @param timestamp any time in the window, in milliseconds
   * @throws IllegalArgumentException if the key had no window there
   */
  public Explanation explainWindow(Object key, long timestamp) {
    return new Explanation(WindowStory.of(recording, Values.text(key), timestamp));
  }

  /** The same, where only one key has a window at that time, or the stream has no keys. */
  public Explanation explainWindow(long timestamp) {
    return new Explanation(WindowStory.of(recording, null, timestamp));
  }

  /** Looks for the well-known problems with event time. */
  public Diagnosis diagnose() {
    return new Diagnosis(Findings.of(recording));
  }

  /** The failure if there was one, the chart, and a line for each serious finding. */
  @Override
  public String toHtml() {
    StringBuilder html = new StringBuilder();
    failure().ifPresent(message -> html.append(Html.callout(true, Html.escape(message))));
    html.append(Picture.of(recording).toHtml());
    for (Finding warning : diagnose().warnings()) {
      if (warning.kind() != Finding.Kind.JOB_FAILED) {
        String line = "<b>Warning:</b> %s <code>diagnose()</code> says more.";
        html.append(Html.callout(true, line.formatted(Html.escape(warning.summary()))));
      }
    }
    return Html.block(html.toString());
  }

  Recording recording() {
    return recording;
  }

  /** Two traces are equal if Flink did the same in both, and their records and results are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Trace that && recording.equals(that.recording);
  }

  @Override
  public int hashCode() {
    return recording.firings().hashCode();
  }

  /** The counts, the first firings and drops, and any failure. */
  @Override
  public String toString() {
    Wording words = new Wording(recording);
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s, %s, %s dropped"
            .formatted(
                Wording.count(recording.inputs().size(), "record"),
                Wording.count(firings().size(), "firing"),
                dropped().size()));
    addFirst(lines, firings(), words::firing);
    addFirst(lines, dropped(), words::drop);
    failure().ifPresent(lines::add);
    return String.join("\n", lines);
  }

  private static <T> void addFirst(List<String> lines, List<T> items, Function<T, String> line) {
    items.stream().limit(MOST_LINES).forEachOrdered(item -> lines.add("  " + line.apply(item)));
    if (items.size() > MOST_LINES) {
      lines.add("  and " + (items.size() - MOST_LINES) + " more");
    }
  }
}
