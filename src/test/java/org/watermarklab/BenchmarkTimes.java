package org.watermarklab;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Takes the times for {@link Benchmark}, in milliseconds, and prints each ratio with its goal. */
final class BenchmarkTimes {
  private BenchmarkTimes() {}

  /** The median of each measure, taken in turns so that all meet the same machine. */
  @SafeVarargs
  static double[] sideBySide(int rounds, Callable<Double>... measures) throws Exception {
    double[][] millis = new double[measures.length][rounds];
    for (int round = -1; round < rounds; round++) {
      for (int i = 0; i < measures.length; i++) {
        System.gc();
        // The first round warms up, and the second overwrites it.
        millis[i][Math.max(0, round)] = measures[i].call();
      }
    }
    return Arrays.stream(millis).mapToDouble(BenchmarkTimes::median).toArray();
  }

  static Callable<Double> timed(Callable<?> work) {
    return () -> {
      long start = System.nanoTime();
      work.call();
      return (System.nanoTime() - start) / 1e6;
    };
  }

  /** For work so short that one run says little. */
  static Callable<Double> repeated(Callable<?> work) {
    return () -> {
      double[] millis = new double[9];
      for (int i = 0; i < millis.length; i++) {
        millis[i] = timed(work).call();
      }
      return median(millis);
    };
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  static void faster(String work, double millis, double against, double goal) {
    double ratio = against / millis;
    print(work, millis, against, ratio, "times as fast", verdict(ratio >= goal, goal, "or more"));
  }

  static void slower(String work, double millis, double against, double goal) {
    double ratio = millis / against;
    print(work, millis, against, ratio, "times as long", verdict(ratio <= goal, goal, "or less"));
  }

  static void withoutGoal(String work, double millis, double against) {
    boolean faster = millis < against;
    double ratio = faster ? against / millis : millis / against;
    print(work, millis, against, ratio, faster ? "times as fast" : "times as long", "no goal");
  }

  private static String verdict(boolean met, double goal, String direction) {
    return (met ? "met: " : "MISSED: ")
        + String.valueOf(goal).replaceFirst("\\.0$", "")
        + " "
        + direction;
  }

  private static void print(Object... columns) {
    System.out.printf(Locale.ROOT, "%-44s %7.1f ms against %7.1f ms %6.1f %s (%s)%n", columns);
  }
}
