package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A handout's record of what the solution did, in lines of: stream | aspect | values | subject. */
final class ExpectedSection {
  private record Key(int streamNumber, Aspect aspect) {}

  private final Map<Key, Observations> stored = new HashMap<>();

  ExpectedSection(Section section, ExerciseFile file) {
    int line = section.codeLine();
    for (String text : section.code().lines().toList()) {
      line++;
      String[] parts = text.split(" \\| ", 4);
      if (parts.length < 4 || !parts[0].matches("\\d{1,9}")) {
        throw damaged(file, line);
      }
      Key key =
          new Key(
              Integer.parseInt(parts[0]),
              file.among(Aspect.values(), Aspect::word, parts[1], line));
      for (String value : parts[2].split(Observations.BETWEEN_VALUES, -1)) {
        Observed observed = Observed.parse(value).orElse(null);
        if (observed == null) {
          throw damaged(file, line);
        }
        stored.computeIfAbsent(key, unused -> new Observations()).add(parts[3], 0, observed);
      }
    }
  }

  /** Streams count from 1, in the order in which they are tried. */
  Observations on(int streamNumber, Aspect aspect) {
    return stored.getOrDefault(new Key(streamNumber, aspect), new Observations());
  }

  static List<String> lines(int streamNumber, Aspect aspect, Observations observations) {
    List<String> lines = new ArrayList<>();
    observations
        .asText()
        .forEach(
            (subject, values) ->
                lines.add(String.join(" | ", "" + streamNumber, aspect.word(), values, subject)));
    return lines;
  }

  private static IllegalArgumentException damaged(ExerciseFile file, int line) {
    return file.error(line, "this line is not as ./lab handout wrote it. Ask for a new copy");
  }
}
