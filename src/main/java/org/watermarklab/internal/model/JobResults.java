package org.watermarklab.internal.model;

import java.util.ArrayList;
import java.util.List;
import org.watermarklab.internal.recording.Recording;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;

/** What reached the end of a job. */
public final class JobResults {
  private JobResults() {}

  /** The watermarks that reached the first subtask of the first sink before the input ended. */
  public static List<Long> watermarks(Recording recording) {
    List<Place> sinks =
        Operators.placesOf(
            recording.topology(), operator -> operator.kind() == Operator.Kind.RESULTS);
    List<Long> watermarks = new ArrayList<>();
    new Walk(recording)
        .run(
            new RunListener() {
              @Override
              public boolean wants(Moment next) {
                return !sinks.isEmpty() && !next.isEndOfInput();
              }

              @Override
              public void rose(Place place, Rise rise) {
                if (place.equals(sinks.get(0))) {
                  watermarks.add(rise.watermark());
                }
              }
            });
    return List.copyOf(watermarks);
  }
}
