package org.watermarklab.internal.file;

import java.text.Normalizer;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date and time in one of the usual spellings, with the order of day and month still open. */
record DateText(String first, String second, String third, Matcher clock) {
  static final int MAX_LENGTH = 80;

  /** Brackets, the "th" of 14th, and a zone's name in words, as JavaScript adds it. */
  private static final Pattern DECORATION =
      Pattern.compile("^\\[|(?<=[\\d ]\\d)]$|(?<=\\d)(st|nd|rd|th)\\b| \\([A-Za-z ]+\\)$| (?= )");

  /** C's ctime writes the year after the time of day. */
  private static final Pattern YEAR_LAST =
      Pattern.compile("(.*[a-z] \\d{1,2})( \\d\\d:\\d\\d.*)( \\d{4})");

  /** The last lookahead keeps an address such as 10.1.10.100 from being a date and a time. */
  private static final Pattern SPELLED =
      Pattern.compile(
          "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
              + "(\\d{1,4}|[a-z]{3,9})[-/.年 ] ?(\\d{1,2}|[a-z]{3,9})[-/.,月 ] ?(\\d{1,4})(?:日|\\.(?!\\d{1,3}$))?(.*)");

  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(0[1-9]|1[0-2])([0-3]\\d)(|\\d{4}|\\d{6}|\\d{9}|[T ].*)");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(?:(?: at |[T ,:@]{0,3})(上午|下午)? ?(\\d{1,2})[:.时]?(\\d\\d)"
              + "(?:[:.分]?(\\d\\d)(?:[.,:]?(\\d{1,9}))?)?[分秒]? ?([AP]M)?"
              + " ?(Z|UTC|GMT)?([+-]\\d{1,2}(?::?\\d\\d)?)?(?: UTC|\\[[\\w/+-]+])?)?");

  /** Null if the text has no such shape. */
  static @Nullable DateText of(String cell) {
    if (cell.length() < 6 || cell.length() > MAX_LENGTH) {
      return null;
    }
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC);
    DateText date = parse(text);
    if (date != null) {
      return date;
    }
    return parse(YEAR_LAST.matcher(DECORATION.matcher(text).replaceAll("")).replaceFirst("$1$3$2"));
  }

  private static @Nullable DateText parse(String text) {
    Matcher date = SPELLED.matcher(text);
    if (!date.matches() && !date.usePattern(COMPACT).matches()) {
      return null;
    }
    Matcher clock = CLOCK.matcher(date.group(4));
    DateText parts = new DateText(date.group(1), date.group(2), date.group(3), clock);
    return parts.hasDayMonthAndYear() && clock.matches() ? parts : null;
  }

  private boolean hasDayMonthAndYear() {
    return isDayOrMonth(second)
        && (isYearFirst()
            ? isDayOrMonth(third)
            : isDayOrMonth(first) && List.of(2, 4).contains(third.length()));
  }

  private static boolean isDayOrMonth(String part) {
    return number(part) >= 1 && number(part) <= 31;
  }

  /** Exports often write a date alone with the time 00:00:00. */
  boolean hasTimeOfDay() {
    return group(2) + group(3) + group(4) + group(5) > 0;
  }

  private boolean isYearFirst() {
    return first.length() == 4 && !isWord(first);
  }

  /** Whether it is all numbers with the year last, as 01/02/2024 is. */
  boolean needsOrder() {
    return !isYearFirst() && !isWord(first) && !isWord(second);
  }

  /** Whether the day comes first, or null if this value cannot tell. */
  @Nullable Boolean provesDayFirst() {
    if (number(second) > 12) {
      return false;
    }
    // 24/03/01 may start with a year.
    return (number(first) > 12 && third.length() == 4) ? true : null;
  }

  LocalDateTime local(boolean dayFirst) {
    int hour = group(2);
    String half = clock.group(6) != null ? clock.group(6) : clock.group(1);
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("PM") || half.equals("下午") ? 12 : 0);
    }
    String fraction = clock.group(5) == null ? "" : clock.group(5);
    int nanos = Integer.parseInt((fraction + "000000000").substring(0, 9));
    int a = number(first);
    int b = number(second);
    int c = number(third);
    if (isYearFirst()) {
      return LocalDateTime.of(a, b, c, hour, group(3), group(4), nanos);
    }
    boolean dayIsFirst = needsOrder() ? dayFirst : isWord(second);
    int year = c + (c < 69 ? 2000 : c < 100 ? 1900 : 0);
    return LocalDateTime.of(
        year, dayIsFirst ? b : a, dayIsFirst ? a : b, hour, group(3), group(4), nanos);
  }

  @Nullable ZoneOffset offset() {
    if (clock.group(8) != null) {
      return ZoneOffset.of(clock.group(8).replaceFirst("^(.)(\\d:)", "$10$2"));
    }
    return clock.group(7) == null ? null : ZoneOffset.UTC;
  }

  private int group(int index) {
    return clock.group(index) == null ? 0 : Integer.parseInt(clock.group(index));
  }

  private static boolean isWord(String part) {
    return Character.isLetter(part.charAt(0));
  }

  /** The part as a number. An English name of a month gives its number, and any other word 0. */
  private static int number(String part) {
    if (!isWord(part)) {
      return Integer.parseInt(part);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(part.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return 0;
  }
}
