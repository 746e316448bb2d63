package org.watermarklab.internal.exercise;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One value that an {@link Aspect} finds in a run. Its {@code toString()} is what feedback shows
 * and what a handout stores, so that text is part of the file format.
 */
record Observed(Form form, long number) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  enum Form {
    MILLIS("#"),
    NONE("none"),
    AFTER_RECORD("after record #"),
    AT_TIME("at # ms"),
    AT_END_OF_INPUT("only at the end of input"),
    NEVER("never"),
    KEPT("kept"),
    DROPPED("dropped"),
    SENT_TO_SIDE_OUTPUT("sent to the side output"),
    EMITTED("emitted"),
    NOT_EMITTED("not emitted");

    private final String template;

    Form(String template) {
      this.template = template;
    }
  }

  static Observed of(Form form) {
    return new Observed(form, 0);
  }

  /** Reads what a handout stores. */
  static Optional<Observed> parse(String stored) {
    Matcher digits = NUMBER.matcher(stored);
    long number = digits.find() ? Long.parseLong(digits.group()) : 0;
    for (Form form : Form.values()) {
      if (new Observed(form, number).toString().equals(stored)) {
        return Optional.of(new Observed(form, number));
      }
    }
    return Optional.empty();
  }

  /** For a moment at which something happened: a number that is larger the later it was. */
  long order() {
    return form == Form.AT_END_OF_INPUT ? Long.MAX_VALUE : number;
  }

  @Override
  public String toString() {
    return form.template.replace("#", Long.toString(number));
  }
}
