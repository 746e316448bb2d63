package org.watermarklab.internal.file;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them, with a decimal point or a decimal comma. */
public final class Numbers {
  /** The decimal mark of a column that does not show which it uses. */
  public static final char UNKNOWN_MARK = '?';

  private static final Pattern WITH_POINT = pattern(',', '.');
  private static final Pattern WITH_COMMA = pattern('.', ',');
  private static final Pattern MISSING = Pattern.compile("(?i)|#?n/?a|nan|null|none|-");

  private Numbers() {}

  private static Pattern pattern(char thousands, char decimal) {
    String whole = "[1-9]\\d{0,2}([" + thousands + " ']\\d{3}){1,6}|\\d{0,30}";
    return Pattern.compile(
        "[+-]?(?=[.,]?\\d)(" + whole + ")([" + decimal + "]\\d{0,60})?([eE][+-]?\\d{1,3})?");
  }

  public static boolean isMissing(String text) {
    return MISSING.matcher(text).matches();
  }

  /** Whether it is like 1,234 or 1.234, which mean different things in different countries. */
  public static boolean isAmbiguous(String text) {
    return (text.contains(".") || text.contains(","))
        && WITH_POINT.matcher(text).matches()
        && WITH_COMMA.matcher(text).matches();
  }

  /** Whether it is a number with one of the two decimal marks. */
  static boolean isNumber(String cell) {
    return parse(cell, '.') != null;
  }

  /** Whether it is a number with this decimal mark. */
  static boolean fits(String cell, char mark) {
    return (mark == ',' ? WITH_COMMA : WITH_POINT).matcher(cell).matches();
  }

  /** Null if it is no number. The mark matters only where the text is ambiguous. */
  public static @Nullable BigDecimal parse(String cell, char mark) {
    if (!cell.isEmpty() && cell.length() < 19 && isDigits(cell)) {
      return BigDecimal.valueOf(Long.parseLong(cell));
    }
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC).replace('−', '-');
    boolean point = WITH_POINT.matcher(text).matches();
    boolean comma = (!point || mark == ',') && WITH_COMMA.matcher(text).matches();
    if ((!point && !comma) || (mark == UNKNOWN_MARK && isAmbiguous(text))) {
      return null;
    }
    String withPoint = comma ? text.replace(".", "").replace(',', '.') : text.replace(",", "");
    return new BigDecimal(withPoint.replace(" ", "").replace("'", ""));
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
