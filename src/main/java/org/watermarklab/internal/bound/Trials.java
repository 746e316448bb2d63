package org.watermarklab.internal.bound;

import static org.watermarklab.internal.bound.Report.format;
import static org.watermarklab.internal.bound.Report.roughly;
import static org.watermarklab.internal.recording.TimeFormat.duration;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.watermarklab.internal.notebook.Kernel;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.trace.Operator;

/** One job's replays with different bounds, and the search among them. */
public final class Trials {
  /** Runs the job on Flink. */
  public interface Replayer {
    Recording replay(long boundMillis);
  }

  private static final String IGNORED =
      "The watermarks were the same with every bound. Does the job pass its bound to the assigner,"
          + " and is the watermark interval above 0?";

  private final Replayer replayer;
  private final List<Trial> swept = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private String recordType = "T";
  private long largestDelay;
  private long span;

  public Trials(Replayer replayer, List<Long> given) {
    this.replayer = replayer;
    try (Kernel.ProgressBar progress = new Kernel.ProgressBar()) {
      progress.show(0, Math.max(1, given.size()));
      swept.add(firstTrial(given.isEmpty() ? 0 : given.get(0)));
      List<Long> round = Plots.ROUND_MILLIS;
      int end =
          Math.min(round.size(), 1 + (int) round.stream().filter(b -> b <= largestDelay).count());
      List<Long> rest =
          given.isEmpty()
              ? round.subList(Math.max(1, end - 10), end)
              : given.subList(1, given.size());
      for (long bound : rest) {
        progress.show(swept.size(), 1 + rest.size());
        swept.add(trial(bound));
      }
    }
  }

  public List<Trial> swept() {
    return swept;
  }

  public Advice smallestKeeping(double percent) {
    BigDecimal target = BigDecimal.valueOf(percent).stripTrailingZeros();
    BigDecimal share = BigDecimal.ONE.subtract(target.movePointLeft(2));
    int allowed = share.multiply(BigDecimal.valueOf(swept.get(0).records())).intValue();
    NavigableMap<Long, Trial> tried = new TreeMap<>();
    swept.forEach(trial -> tried.put(trial.bound(), trial));
    try (Kernel.ProgressBar progress = new Kernel.ProgressBar()) {
      progress.show(0, 1);
      // More than any record can need, even in a job that rounds its bound down to days.
      Trial high = tried.computeIfAbsent(span + 86_400_001, this::trial);
      tried.computeIfAbsent(0L, this::trial);
      if (sameWatermarks(tried.values())) {
        throw new IllegalStateException(IGNORED);
      }
      String failure =
          format(
              "No bound keeps %s %%. Even %s, more than all the timestamps span, loses %,d records."
                  + " Run the job once and call diagnose() on its trace.",
              target.toPlainString(), roughly(high.bound()), high.lost());
      high =
          tried.values().stream()
              .filter(trial -> trial.lost() <= allowed)
              .findFirst()
              .orElseThrow(() -> new IllegalStateException(failure));
      long low = high.bound() == 0 ? -1 : tried.headMap(high.bound()).lastKey();
      for (int done = 0; high.bound() - low > 1; done++) {
        progress.show(done, done + 64 - Long.numberOfLeadingZeros(high.bound() - low - 1));
        Trial middle = tried.computeIfAbsent((low + high.bound()) / 2, this::trial);
        if (middle.lost() <= allowed) {
          high = middle;
        } else {
          low = middle.bound();
        }
      }
      return new Advice(
          target.toPlainString(), high, tried.get(low), recordType, warningsOn(tried.values()));
    }
  }

  public Report report(boolean withChart) {
    Report report = new Report();
    warningsOn(swept).forEach(report::warn);
    report.image(withChart ? Plots.curve(swept) : "");
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Bound",
            "Lost",
            "Kept",
            "Median wait",
            "Longest wait",
            "Windows fired",
            "Missed some windows"));
    for (Trial trial : swept) {
      rows.add(
          List.of(
              duration(trial.bound()),
              format("%,d", trial.lost()),
              trial.kept(),
              roughly(trial.medianWait()),
              roughly(trial.longestWait()),
              format("%,d of %,d", trial.fired(), trial.fired() + trial.firedAtEnd()),
              format("%,d", trial.partlyLost())));
    }
    int columns = swept.stream().anyMatch(trial -> trial.partlyLost() > 0) ? 7 : 6;
    return report
        .table(rows.stream().map(row -> row.subList(0, columns)).toList())
        .footnote(
            format(
                "Lost: too late for all its windows, of the %,d records that reached one. Wait: on"
                    + " the virtual clock, from the first record stamped at or past a window's end"
                    + " until the watermark fires that window. Those that only the end of input"
                    + " fired do not count as fired.",
                swept.get(0).records()));
  }

  private Trial trial(long bound) {
    return Trial.of(bound, replayer.replay(bound));
  }

  private Trial firstTrial(long bound) {
    Recording recording = replayer.replay(bound);
    Trial trial = Trial.of(bound, recording);
    if (trial.records() == 0) {
      throw new IllegalArgumentException(
          "No record reaches an event-time window in this job. A sweep counts what such windows"
              + " drop, not what a join or your own function does. Disorder.of(...) needs no window.");
    }
    Delays delays = Trial.delays(recording);
    largestDelay = Arrays.stream(delays.millis()).max().orElse(0);
    span = delays.span();
    if (!delays.farFuture().isEmpty()) {
      warnings.add(
          "A timestamp far in the future takes the watermark with it, and no sensible bound makes"
              + " up for that. Disorder.of(...) finds it. Filter it out before the assigner.");
    }
    Class<?> type = recording.input(1).value().getClass();
    boolean reachesTheAssigner =
        recording.topology().operators().stream()
            .takeWhile(operator -> operator.kind() != Operator.Kind.ASSIGNER)
            .allMatch(o -> o.kind() == Operator.Kind.SOURCE || o.name().startsWith("Filter"));
    if (reachesTheAssigner
        && type.getTypeParameters().length == 0
        && recording.inputs().stream().allMatch(input -> input.value().getClass() == type)) {
      recordType = type.getSimpleName();
    }
    return trial;
  }

  private List<String> warningsOn(Collection<Trial> trials) {
    List<String> all = new ArrayList<>(warnings);
    if (trials.size() > 1 && sameWatermarks(trials)) {
      all.add(IGNORED);
    }
    List<Integer> lost = trials.stream().map(trial -> -trial.lost()).toList();
    if (!lost.equals(lost.stream().sorted().toList())) {
      all.add(
          "A larger bound lost more records than a smaller one, so a search for the smallest may miss it.");
    }
    return all;
  }

  private static boolean sameWatermarks(Collection<Trial> trials) {
    return trials.stream().map(Trial::watermarks).distinct().count() == 1;
  }
}
