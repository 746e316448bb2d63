package org.watermarklab.internal.exercise;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes an exercise file for a class: it judges as the original does, but holds no solution. */
final class Handout {
  private Handout() {}

  static String of(Judge judge) {
    StringJoiner text = new StringJoiner("\n\n", "", "\n").add(judge.file.preamble());
    KnownAnswers knownAnswers = new KnownAnswers(judge);
    for (Section section : judge.file.sections()) {
      switch (section.kind()) {
        case SOLUTION, ALSO_RIGHT, GENERATED_STREAMS, EXPECTED -> {}
        case WRONG -> {
          if (!section.explanation().isEmpty()) {
            text.add(section(SectionKind.WRONG, "behaviour", knownAnswers.digestOf(section)))
                .add(section.explanation());
          }
        }
        default -> text.add("## " + section.kind()).add(section.body());
      }
    }
    if (!judge.generatedStreams.isEmpty()) {
      String streams =
          judge.generatedStreams.stream().map(ReadingStream::toString).collect(joining("\n"));
      text.add(section(SectionKind.GENERATED_STREAMS, "text", streams));
    }
    if (!judge.file.compared().isEmpty()) {
      text.add(section(SectionKind.EXPECTED, "text", String.join("\n", expectedLines(judge))));
    }
    return text.toString();
  }

  private static List<String> expectedLines(Judge judge) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < judge.streams.size(); i++) {
      for (Aspect aspect : judge.file.compared()) {
        lines.addAll(
            ExpectedSection.lines(
                i + 1, aspect, judge.expected(judge.streams.get(i), aspect).orElseThrow()));
      }
    }
    return lines;
  }

  private static String section(SectionKind kind, String language, String code) {
    return "## " + kind + "\n\n```" + language + "\n" + code + "\n```";
  }
}
