package org.watermarklab.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file as text: unzipped, within the size limit, and decoded. */
record TextFile(Path path, Charset encoding) {
  /** Replaces bytes that the encoding does not have, so that the error can name their line. */
  static final char UNDECODABLE = '\uFFFF';

  private static final long MAX_BYTES = 1L << 30;
  private static final int SAMPLE = 1 << 16;

  /** Three bytes above ASCII in a row, or a UTF-8 letter: neither is likely in Western text. */
  private static final Pattern NOT_WESTERN = Pattern.compile("[^\\x00-\\x7F]{3}|Ã[\\x80-\\xBF]");

  /** As GBK, "Größe" has a common Chinese character before its e, which is counted as rare. */
  private static final String LONE_IN_A_WORD = "(?<!\\P{ASCII})\\P{ASCII}(?=[a-z])";

  /** Binary keys or values in a Kafka dump would make it look like another encoding. */
  private static final Pattern KAFKA_DUMP =
      Pattern.compile(
          "(?m)^((CreateTime|LogAppendTime|Partition|Offset):\\d|\\{\"topic\":.*\"tstype\":)");

  /** Goes through the bytes once, so that a huge file is refused before any of it is kept. */
  static TextFile inspect(Path path, FileTable table) throws IOException {
    String tooLarge = "it is over the limit of 1 GB, unzipped. Use a part of it.";
    if (Files.size(path) > MAX_BYTES) {
      throw table.problem(tooLarge);
    }
    String start = "";
    // This collects each run of bytes above ASCII, and the byte after it.
    StringBuilder aboveAscii = new StringBuilder();
    try (InputStream in = bytes(path)) {
      byte[] buffer = new byte[SAMPLE];
      long size = 0;
      boolean inRun = false;
      for (int n; (n = in.readNBytes(buffer, 0, SAMPLE)) > 0; size += n) {
        if (size + n > MAX_BYTES) {
          throw table.problem(tooLarge);
        }
        if (size == 0) {
          start = new String(buffer, 0, Math.min(n, 1024), ISO_8859_1);
        }
        for (int i = 0; i < n && aboveAscii.length() < (inRun ? 2 * SAMPLE : SAMPLE); i++) {
          if (inRun || buffer[i] < 0) {
            aboveAscii.append((char) (buffer[i] & 0xFF));
            inRun = buffer[i] < 0;
          }
        }
      }
    }
    if (start.matches("(?s)(PK\3\4|PAR1|Obj\1|ÐÏ\21à).*")) {
      throw table.problem("it is a workbook, a zip, Parquet or Avro. Export it as CSV or JSON.");
    }
    Charset given = table.settings.encoding;
    return new TextFile(path, given != null ? given : guess(start, aboveAscii.toString()));
  }

  private static Charset guess(String start, String aboveAscii) {
    if (KAFKA_DUMP.matcher(start).find()) {
      return UTF_8;
    }
    // With no byte-order mark, UTF-16 shows in the zero half of each ASCII character.
    if (start.startsWith("ÿþ") || zeros(start, 1) > zeros(start, 0) + 1) {
      return UTF_16LE;
    }
    if (start.startsWith("þÿ") || zeros(start, 0) > zeros(start, 1) + 1) {
      return UTF_16BE;
    }
    byte[] bytes = aboveAscii.getBytes(ISO_8859_1);
    // The sample may end in the middle of a character.
    int damage = new String(bytes, UTF_8).indexOf('\uFFFD');
    if (damage < 0 || damage > SAMPLE / 2 || start.startsWith("ï»¿")) {
      return UTF_8;
    }
    // Most Western text is valid GBK too, but then it makes rare characters, which GB2312 lacks.
    Charset gbk = Charset.forName("GB18030");
    String chinese =
        new String(bytes, gbk).replaceAll(LONE_IN_A_WORD, "鰂").replaceAll("\\p{ASCII}", "");
    var common = Charset.forName("GB2312").newEncoder();
    long rare = chinese.chars().filter(c -> !common.canEncode((char) c)).count();
    if (rare * 4 <= chinese.length() && !chinese.contains("\uFFFD")) {
      return gbk;
    }
    return NOT_WESTERN.matcher(aboveAscii).find() ? UTF_8 : Charset.forName("windows-1252");
  }

  private static long zeros(String start, int parity) {
    return IntStream.range(0, start.length())
        .filter(i -> i % 2 == parity && start.charAt(i) == 0)
        .count();
  }

  private static InputStream bytes(Path path) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(path), SAMPLE);
    try {
      in.mark(2);
      boolean gzipped = in.read() == 0x1F && in.read() == 0x8B;
      in.reset();
      return gzipped ? new GZIPInputStream(in, SAMPLE) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The text, without its byte-order mark. */
  BufferedReader open() throws IOException {
    var decoder =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE));
    BufferedReader text = new BufferedReader(new InputStreamReader(bytes(path), decoder));
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    return text;
  }

  /**
   * Unlike BufferedReader, this stops at the limit of a row, so a huge line cannot fill the heap.
   */
  static @Nullable String readLine(BufferedReader text) throws IOException {
    int limit = FileTable.MAX_ROW_CHARS;
    StringBuilder line = new StringBuilder();
    int next = text.read();
    if (next < 0) {
      return null;
    }
    for (;
        next >= 0 && next != '\n' && next != '\r' && line.length() <= limit;
        next = text.read()) {
      line.append((char) next);
    }
    text.mark(1);
    if (next == '\r' && text.read() != '\n') {
      text.reset();
    }
    return line.toString();
  }

  /** Whether it starts as JSON does, perhaps after a comment or a Markdown fence. */
  boolean looksLikeJson() throws IOException {
    return startsWith("\\{\\s*[\"'}]|\\[\\s*[\\[{\\]]");
  }

  /** Whether the first JSON record has a line to itself. */
  boolean looksLikeJsonLines() throws IOException {
    return startsWith("\\{ *\"[^\\r\\n]*(} *[\\r\\n]|\\z)");
  }

  private boolean startsWith(String pattern) throws IOException {
    try (Reader text = open()) {
      char[] start = new char[4096];
      String head = new String(start, 0, Math.max(0, text.read(start)));
      return head.matches("(?s)\\s*((//|```|#|%)[^\\n]*+\\s*){0,9}(" + pattern + ").*");
    }
  }
}
