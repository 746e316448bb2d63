package org.watermarklab.internal.exercise;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** An exercise as a teacher wrote it, in the format that docs/exercises.md describes. */
final class ExerciseFile {
  private static final Parser MARKDOWN =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
  private static final Pattern SETTING = Pattern.compile("[-*] +(\\w+):(.*)");
  private static final List<String> FORMATS = List.of("1", "2");

  /** A list item above the first section. */
  private enum Setting {
    FORMAT("Format", 1),
    ANSWER("Answer", 1),
    COMPARE("Compare", 1),
    UNIT("Unit", 2),
    BOUND("Bound", 2);

    private final String word;
    private final int sinceFormat;

    Setting(String word, int sinceFormat) {
      this.word = word;
      this.sinceFormat = sinceFormat;
    }
  }

  private final String name;
  private final List<String> lines;
  private final Map<String, Integer> settingLines = new LinkedHashMap<>();
  private final Map<String, String> settings = new HashMap<>();
  private final List<Section> sections = new ArrayList<>();
  private final List<Aspect> compared = new ArrayList<>();
  private final String preamble;

  ExerciseFile(String name, String text) {
    this.name = name;
    lines = text.replace("\uFEFF", "").lines().toList();
    List<Node> headings = new ArrayList<>();
    Node document = MARKDOWN.parse(String.join("\n", lines));
    for (Node node = document.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof Heading heading && heading.getLevel() == 2) {
        headings.add(node);
      }
    }
    int end = headings.isEmpty() ? lines.size() : index(headings.get(0));
    preamble = text(0, end);
    readSettings(end);
    for (int i = 0; i < headings.size(); i++) {
      readSection(
          headings.get(i), i + 1 < headings.size() ? index(headings.get(i + 1)) : lines.size());
    }
    checkComplete();
  }

  String name() {
    return name;
  }

  /** The title and the settings, as written. */
  String preamble() {
    return preamble;
  }

  int format() {
    return Integer.parseInt(valueOf(Setting.FORMAT));
  }

  AnswerType answerType() {
    return AnswerType.named(valueOf(Setting.ANSWER));
  }

  /** What the numbers of a prediction count, if the file says so. */
  Optional<PredictionUnit> unit() {
    return Optional.of(valueOf(Setting.UNIT))
        .filter(word -> !word.isEmpty())
        .map(
            word ->
                among(PredictionUnit.values(), PredictionUnit::word, word, lineOf(Setting.UNIT)));
  }

  /** The bound that a learner may forget in a prediction, in milliseconds; 0 if there is none. */
  long boundMillis() {
    String bound = valueOf(Setting.BOUND);
    try {
      return bound.isEmpty() ? 0 : Promise.seconds(bound) * 1000;
    } catch (IllegalArgumentException e) {
      throw error(lineOf(Setting.BOUND), "" + e.getMessage());
    }
  }

  List<Aspect> compared() {
    return compared;
  }

  List<Section> sections() {
    return sections;
  }

  List<Section> all(SectionKind kind) {
    return sections.stream().filter(section -> section.kind() == kind).toList();
  }

  Optional<Section> one(SectionKind kind) {
    return all(kind).stream().findFirst();
  }

  /** A mistake of the file's author, which unlike a learner's is an exception. */
  IllegalArgumentException error(int line, String problem) {
    return new IllegalArgumentException("exercises/" + name + ".md, line " + line + ": " + problem);
  }

  int lineOfAnswerType() {
    return lineOf(Setting.ANSWER);
  }

  /** A section's Java. A diff changes the solution, or in the solution the starter. */
  String java(Section section) {
    if (!section.isDiff()) {
      return section.code();
    }
    SectionKind baseKind =
        section.kind() == SectionKind.SOLUTION ? SectionKind.STARTER : SectionKind.SOLUTION;
    String code =
        java(one(baseKind).orElseThrow(() -> error(section.line(), "a diff needs a " + baseKind)));
    for (String change : section.code().split("\n\\s*\n", -1)) {
      String old = change.replaceAll("(?m)^\\+.*|^-", "").strip();
      // Indentation and line breaks need not match.
      String pattern = Pattern.quote(old).replaceAll("\\s+", "\\\\E\\\\s+\\\\Q");
      long places = Pattern.compile(pattern).matcher(code).results().count();
      if (places != 1) {
        throw error(
            section.codeLine(),
            "\"%s\" must be in the %s once, but is there %s times"
                .formatted(old, baseKind, places));
      }
      String changed = change.replaceAll("(?m)^-.*\n?|^\\+", "").strip();
      code = code.replaceFirst(pattern, Matcher.quoteReplacement(changed));
    }
    return code;
  }

  private void readSettings(int end) {
    for (int i = 0; i < end; i++) {
      Matcher setting = SETTING.matcher(lines.get(i));
      if (setting.matches()) {
        settings.put(setting.group(1), setting.group(2).replace("`", "").strip());
        if (settingLines.put(setting.group(1), i + 1) != null) {
          throw error(i + 1, setting.group(1) + " is set twice");
        }
      }
    }
    // This is checked first, since a later format may have other settings and sections.
    if (!FORMATS.contains(valueOf(Setting.FORMAT))) {
      throw error(
          lineOf(Setting.FORMAT),
          "this version of Watermark Lab reads files that say \"- Format: 1\" or \"- Format: 2\" under their title");
    }
    settingLines.forEach(
        (word, line) ->
            requireFormat(
                among(Setting.values(), s -> s.word, word, line).sinceFormat, word, line));
    for (String word : valueOf(Setting.COMPARE).split(",", -1)) {
      if (!word.isBlank()) {
        Aspect aspect = among(Aspect.values(), Aspect::word, word.strip(), lineOf(Setting.COMPARE));
        requireFormat(aspect.sinceFormat(), aspect.word(), lineOf(Setting.COMPARE));
        compared.add(aspect);
      }
    }
  }

  private void readSection(Node heading, int end) {
    int line = index(heading) + 1;
    String word = lines.get(line - 1).replaceAll("^\\s*#+|:.*", "").strip();
    SectionKind kind = among(SectionKind.values(), SectionKind::toString, word, line);
    requireFormat(kind.sinceFormat(), word, line);
    if (!kind.isRepeatable() && one(kind).isPresent()) {
      throw error(line, "there is a section " + kind + " already");
    }
    String body = text(line, end);
    for (Node node = heading; node != null && index(node) < end; node = node.getNext()) {
      if (node instanceof FencedCodeBlock block && kind.holdsCode()) {
        String code = block.getLiteral();
        // A block that is left open ends with the next block, whose opening fence it then holds.
        if (block.getClosingFenceLength() == null || code.contains("\n```")) {
          throw error(index(block) + 1, "this code block is never closed");
        }
        int after = index(block) + (int) code.lines().count() + 2;
        String prose = (text(line, index(block)) + "\n\n" + text(after, end)).strip();
        Section section =
            new Section(
                kind, line, body, prose, block.getInfo(), code.stripTrailing(), index(block) + 1);
        if (section.isDiff() && !kind.mayBeDiff()) {
          throw error(index(block) + 1, "the " + kind + " cannot be a diff");
        }
        sections.add(section);
        return;
      }
    }
    if (kind.holdsCode()) {
      throw error(line, "the section " + kind + " needs a code block between ``` lines");
    }
    sections.add(new Section(kind, line, body, body, "", "", line));
  }

  private void checkComplete() {
    if (valueOf(Setting.ANSWER).isEmpty() || !has(SectionKind.JOB)) {
      throw error(1, "an exercise needs a line such as \"- Answer: long\", and a section Job");
    }
    if (compared.isEmpty() && !has(SectionKind.GOAL) && !has(SectionKind.PREDICTION)) {
      throw error(1, "nothing judges the answer. Add \"- Compare: ...\", a Goal or a Prediction");
    }
    if (!compared.isEmpty() && !has(SectionKind.SOLUTION) && !has(SectionKind.EXPECTED)) {
      throw error(lineOf(Setting.COMPARE), "there is no Solution to compare with");
    }
    if (has(SectionKind.PROMISE) && !has(SectionKind.STREAMS)) {
      throw error(1, "an exercise with a Promise also needs a section Streams");
    }
  }

  boolean has(SectionKind kind) {
    return one(kind).isPresent();
  }

  private String valueOf(Setting setting) {
    return settings.getOrDefault(setting.word, "");
  }

  private int lineOf(Setting setting) {
    return settingLines.getOrDefault(setting.word, 1);
  }

  private void requireFormat(int sinceFormat, String word, int line) {
    if (format() < sinceFormat) {
      throw error(line, "\"%s\" needs \"- Format: %d\"".formatted(word, sinceFormat));
    }
  }

  /** The constant that the file means by a word. */
  <T> T among(T[] known, Function<T, String> wordOf, String word, int line) {
    List<String> words = Stream.of(known).map(wordOf).toList();
    if (!words.contains(word)) {
      throw error(line, "\"" + word + "\" is not one of " + words);
    }
    return known[words.indexOf(word)];
  }

  private String text(int from, int to) {
    return String.join("\n", lines.subList(from, to)).strip();
  }

  private static int index(Node node) {
    return node.getSourceSpans().get(0).getLineIndex();
  }
}
