package org.watermarklab.internal.exercise;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an exercise's input may do, as its section Promise states it. All times are in seconds.
 * docs/exercises.md explains each term.
 */
final class Promise {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *(s|min|h|d)");
  private static final Map<String, Long> SECONDS_IN =
      Map.of("s", 1L, "min", 60L, "h", 3600L, "d", 86_400L);

  /** A line of the section, and what holds if the line is absent. */
  private enum Term {
    SENSORS("sensors", "sensor_1 sensor_2 sensor_10"),
    DISORDER("disorder", "0 s"),
    STEP("step", "5 s"),
    WINDOW("window", "0 s"),
    EQUAL_TIMESTAMPS("equal timestamps", "yes"),
    SILENCE("silence", "0 s"),
    BURSTS("bursts", "no"),
    LIVE("live", "no"),
    SPLITS("splits", "no"),
    BACKLOG("backlog", "0 s"),
    FAST_CLOCK("fast clock", "none by 0 s"),
    CLOCK_JUMPS("clock jumps", "0 s to 0 s"),
    MARKER("marker", "0 from none");

    private final String word;
    private final String byDefault;

    Term(String word, String byDefault) {
      this.word = word;
      this.byDefault = byDefault;
    }
  }

  /** A sensor whose every timestamp is ahead by the same amount. */
  record FastClock(String sensor, long seconds) {}

  /** How far ahead a single timestamp of any sensor may be; 0 if none is. */
  record ClockJumps(long shortest, long longest) {}

  /** A temperature with a special meaning, which these sensors sometimes report. */
  record Marker(double temperature, List<String> sensors) {}

  private record Line(int number, String value) {}

  final List<String> sensors;
  final long disorder;
  final long step;
  final long window;
  final boolean equalTimestamps;
  final long silence;
  final boolean bursts;
  final boolean live;
  final boolean splits;
  final long backlog;
  final FastClock fastClock;
  final ClockJumps clockJumps;
  final Marker marker;

  private final ExerciseFile file;
  private final Map<Term, Line> lines = new EnumMap<>(Term.class);

  Promise(Section section, ExerciseFile file) {
    this.file = file;
    readLines(section);
    sensors = value(Term.SENSORS, Promise::sensors);
    disorder = value(Term.DISORDER, Promise::seconds);
    step = value(Term.STEP, Promise::seconds);
    window = value(Term.WINDOW, Promise::seconds);
    equalTimestamps = value(Term.EQUAL_TIMESTAMPS, Promise::yesOrNo);
    silence = value(Term.SILENCE, Promise::seconds);
    bursts = value(Term.BURSTS, Promise::yesOrNo);
    live = value(Term.LIVE, Promise::yesOrNo);
    splits = value(Term.SPLITS, Promise::yesOrNo);
    backlog = value(Term.BACKLOG, Promise::seconds);
    fastClock = value(Term.FAST_CLOCK, text -> fastClock(halves(text, "by", "sensor_2 by 1 h")));
    clockJumps = value(Term.CLOCK_JUMPS, text -> clockJumps(halves(text, "to", "1 min to 2 d")));
    marker = value(Term.MARKER, text -> marker(halves(text, "from", "-99 from sensor_2")));

    require(step > 0, Term.STEP, "the step must be 1 s or more");
    require(splits || backlog == 0, Term.BACKLOG, "a backlog needs \"splits: yes\"");
    require(!live || backlog == 0, Term.BACKLOG, "a live stream has no backlog");
    require(
        !splits || silence == 0 || silence >= sensors.size(),
        Term.SILENCE,
        "readings arrive a second apart, so the silence must be at least 1 s for each sensor");
    require(sensors.contains(fastClock.sensor()), Term.FAST_CLOCK, "the sensors are " + sensors);
    require(sensors.containsAll(marker.sensors()), Term.MARKER, "the sensors are " + sensors);
  }

  /**
   * Whether a part of a generated stream still keeps the promise. Taking readings out cannot add
   * disorder, but it can make a silence longer, empty a split, or put a wrong clock first.
   */
  boolean isKeptBy(ReadingStream part) {
    if (part.size() == 0) {
      return false;
    }
    ReadingStream.Entry first = part.entries().get(0);
    if (live && first.seconds() * 1000 > first.arrivalMillis()) {
      return false;
    }
    // Until a tick has followed the first reading, correct assigners differ in their watermark.
    if (part.size() > 1 && part.entries().get(1).arrivalMillis() - first.arrivalMillis() < 1000) {
      return false;
    }
    Map<String, Long> lastArrivals = new HashMap<>();
    for (ReadingStream.Entry entry : part.entries()) {
      String split = splitOf(entry.sensor());
      long last = lastArrivals.getOrDefault(split, first.arrivalMillis() - 1000);
      if (silence > 0 && entry.arrivalMillis() - last > silence * 1000) {
        return false;
      }
      lastArrivals.put(split, entry.arrivalMillis());
    }
    return !splits || lastArrivals.size() == sensors.size();
  }

  /** Disorder and silence are measured within a split. Without splits, all readings share one. */
  String splitOf(String sensor) {
    return splits ? sensor : "";
  }

  /** Reads a length of time such as "90 s" or "2 h". */
  static long seconds(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a time such as 2 s, 5 min, 1 h or 3 d");
    }
    return Long.parseLong(parts.group(1)) * SECONDS_IN.getOrDefault(parts.group(2), 1L);
  }

  private void readLines(Section section) {
    int number = section.codeLine();
    for (String text : section.code().lines().toList()) {
      number++;
      String[] parts = text.replaceAll("#.*", "").split(":", 2);
      if (!parts[0].isBlank()) {
        Term term = file.among(Term.values(), known -> known.word, parts[0].strip(), number);
        if (lines.put(term, new Line(number, parts.length < 2 ? "" : parts[1].strip())) != null) {
          throw file.error(number, term.word + " is set twice");
        }
      }
    }
  }

  private <T> T value(Term term, Function<String, T> parser) {
    Line line = lines.getOrDefault(term, new Line(1, term.byDefault));
    try {
      return parser.apply(line.value());
    } catch (IllegalArgumentException e) {
      throw file.error(line.number(), "" + e.getMessage());
    }
  }

  /** Checks a term that the file sets. */
  private void require(boolean met, Term term, String problem) {
    Line line = lines.get(term);
    if (!met && line != null) {
      throw file.error(line.number(), problem);
    }
  }

  private static List<String> sensors(String text) {
    if (!text.matches("[a-zA-Z]\\w*( +[a-zA-Z]\\w*)*")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a list of ids such as: sensor_1 sensor_2");
    }
    return List.of(text.split(" +", -1)).stream().distinct().toList();
  }

  private static boolean yesOrNo(String text) {
    if (!text.equals("yes") && !text.equals("no")) {
      throw new IllegalArgumentException("write yes or no, not \"" + text + "\"");
    }
    return text.equals("yes");
  }

  private static String[] halves(String text, String separator, String example) {
    String[] halves = text.split(" +" + separator + " +", -1);
    if (halves.length != 2) {
      throw new IllegalArgumentException("\"" + text + "\" is not a value such as: " + example);
    }
    return halves;
  }

  private static FastClock fastClock(String[] halves) {
    return new FastClock(halves[0], seconds(halves[1]));
  }

  private static ClockJumps clockJumps(String[] halves) {
    if (seconds(halves[0]) > seconds(halves[1])) {
      throw new IllegalArgumentException("write the shorter jump first");
    }
    return new ClockJumps(seconds(halves[0]), seconds(halves[1]));
  }

  private static Marker marker(String[] halves) {
    if (!halves[0].matches("-?\\d+(\\.\\d+)?")) {
      throw new IllegalArgumentException("\"" + halves[0] + "\" is not a temperature");
    }
    return new Marker(Double.parseDouble(halves[0]), sensors(halves[1]));
  }
}
