package org.watermarklab.internal.exercise;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one {@link Aspect} finds in one run, by subject, such as "the timestamp of record 3". A
 * subject has several values if, for example, a window fires twice.
 */
final class Observations {
  static final String BETWEEN_VALUES = ", and ";

  private final Map<String, List<Observed>> values = new LinkedHashMap<>();
  private final Map<String, Integer> records = new HashMap<>();

  /** Adds a value, with the record at which it was seen, or 0 if that is not known. */
  void add(String subject, int record, Observed value) {
    // A handout stores each subject on one line.
    String oneLine = subject.replaceAll("\\s+", " ").strip();
    values.computeIfAbsent(oneLine, unused -> new ArrayList<>()).add(value);
    records.put(oneLine, record);
  }

  Set<String> subjects() {
    return values.keySet();
  }

  List<Observed> valuesOf(String subject, Observed.Form ifAbsent) {
    return values.getOrDefault(subject, List.of(Observed.of(ifAbsent)));
  }

  int recordOf(String subject) {
    return records.getOrDefault(subject, 0);
  }

  /** Each subject with its values, as a handout stores them. */
  Map<String, String> asText() {
    Map<String, String> text = new LinkedHashMap<>();
    values.forEach((subject, all) -> text.put(subject, text(all)));
    return text;
  }

  static String text(List<Observed> values) {
    return values.stream().map(Observed::toString).collect(joining(BETWEEN_VALUES));
  }
}
