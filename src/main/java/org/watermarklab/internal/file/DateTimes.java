package org.watermarklab.internal.file;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads a column of times that are written as a date and a time of day. */
final class DateTimes {
  private static final DateTimeFormatter ABBREVIATION =
      DateTimeFormatter.ofPattern("zzz", Locale.ENGLISH);

  private final TimeColumn column;
  private final ZoneId defaultZone;
  private @Nullable Boolean dayFirst;

  DateTimes(TimeColumn column) {
    this.column = column;
    this.defaultZone = column.table.settings.zone;
    this.dayFirst = column.table.settings.dayFirst;
  }

  /** The formatter is strict, because 30 February would otherwise become the 29th. */
  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  IntToLongFunction byPattern(String pattern) {
    column.choices.add(pattern);
    DateTimeFormatter formatter = formatter(pattern);
    return row -> toMillis(row, formatter.parse(column.cell(row)));
  }

  /** Reads the spellings that {@link DateText} knows. */
  IntToLongFunction asUsual() {
    return row -> {
      DateText date = DateText.of(column.cell(row));
      if (date == null) {
        throw new DateTimeException("its spelling is not a known one");
      }
      if (column.choices.isEmpty()) {
        column.choices.add("like " + Cells.brief(column.cell(row)));
      }
      LocalDateTime local = date.local(date.needsOrder() && isDayFirst(row, date));
      ZoneOffset offset = date.offset();
      return offset != null ? local.toInstant(offset).toEpochMilli() : inDefaultZone(row, local);
    };
  }

  private long toMillis(int row, TemporalAccessor parsed) {
    if (!parsed.isSupported(ChronoField.EPOCH_DAY)
        || !parsed.isSupported(ChronoField.HOUR_OF_DAY)) {
      throw new DateTimeException("the pattern needs yyyy, MM, dd and HH, or letters like them");
    }
    ZoneId zone = parsed.query(TemporalQueries.zone());
    if (zone == null) {
      return inDefaultZone(row, LocalDateTime.from(parsed));
    }
    boolean certain =
        parsed.isSupported(ChronoField.OFFSET_SECONDS)
            || zone.getRules().isFixedOffset()
            || (zone.getId().contains("/") && column.cell(row).contains(zone.getId()));
    return certain
        ? Instant.from(parsed).toEpochMilli()
        : inAbbreviatedZone(row, LocalDateTime.from(parsed));
  }

  /** Java alone would read CST as Chicago in a file from Shanghai, and BST as Bougainville. */
  private long inAbbreviatedZone(int row, LocalDateTime local) {
    List<String> words = List.of(column.cell(row).toUpperCase(Locale.ROOT).split("[^A-Z]+", -1));
    for (ZoneId zone : List.of(defaultZone, ZoneId.of("UTC"), ZoneId.of("GMT"))) {
      for (ZoneOffset offset : zone.getRules().getValidOffsets(local)) {
        if (words.contains(ABBREVIATION.format(ZonedDateTime.ofStrict(local, offset, zone)))) {
          return local.toInstant(offset).toEpochMilli();
        }
      }
    }
    throw column.problem(
        row,
        "abbreviates its zone, and an abbreviation can stand for several. Name the zone that uses"
            + " this one, as in .zone(\"Asia/Shanghai\") for China's CST.");
  }

  private boolean isDayFirst(int row, DateText date) {
    for (int other = row; dayFirst == null && other < column.table.size(); other++) {
      DateText later = DateText.of(column.cell(other));
      dayFirst = (later != null && later.needsOrder()) ? later.provesDayFirst() : null;
    }
    if (dayFirst == null) {
      throw column.problem(
          row,
          date.third().length() == 2
              ? "does not show the order of day, month and year. If the year is last, set"
                  + " .dayFirst(true) or .dayFirst(false). If it is first, give a pattern, as in "
                  + column.example("yy/MM/dd HH:mm:ss")
                  + "."
              : "could start with the day or the month. Say which: .dayFirst(true) or"
                  + " .dayFirst(false).");
    }
    column.choices.add(dayFirst ? "day first" : "month first");
    return dayFirst;
  }

  private long inDefaultZone(int row, LocalDateTime local) {
    List<ZoneOffset> offsets = defaultZone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw column.problem(
          row,
          ("%s in %s, where the clocks changed. Export the times with their offsets. Or, if every"
                  + " row has the same offset, give it, as in .zone(\"%s\").")
              .formatted(
                  offsets.isEmpty() ? "never came" : "came twice",
                  defaultZone,
                  defaultZone.getRules().getOffset(local)));
    }
    column.choices.add("taken as " + (defaultZone.equals(ZoneOffset.UTC) ? "UTC" : defaultZone));
    return local.toInstant(offsets.get(0)).toEpochMilli();
  }
}
