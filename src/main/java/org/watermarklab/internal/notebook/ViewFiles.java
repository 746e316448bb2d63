package org.watermarklab.internal.notebook;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Saves a chart or a stepper. */
public final class ViewFiles {
  private ViewFiles() {}

  public static boolean endsWith(Path file, String ending) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
  }

  public static Path write(Path file, byte[] content) {
    try {
      return Files.write(file, content);
    } catch (IOException e) {
      throw StackTraces.hiddenInNotebook(
          new UncheckedIOException(
              "Cannot write " + file + ". Check that its folder exists and may be written to.",
              StackTraces.hiddenInNotebook(e)));
    }
  }
}
