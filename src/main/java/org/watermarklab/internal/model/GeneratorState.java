package org.watermarklab.internal.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.recording.AssignerMethod;
import org.watermarklab.internal.recording.GeneratorType;
import org.watermarklab.trace.Place;

/** What one watermark generator has seen, as far as that can explain its next watermark. */
final class GeneratorState {
  private final Place place;
  private final GeneratorType type;
  private @Nullable Element last;
  private @Nullable Element highest;
  private boolean stampedSinceSending;

  /** For each field that changed since the last watermark, the element that changed it last. */
  private final Map<String, Element> changedBy = new LinkedHashMap<>();

  /** {@code extractTimestamp} changes fields before the element has its timestamp. */
  private List<String> changedWhileStamping = List.of();

  GeneratorState(Place place, GeneratorType type) {
    this.place = place;
    this.type = type;
  }

  void called(AssignerCall call) {
    if (call.method() == AssignerMethod.EXTRACT_TIMESTAMP) {
      changedWhileStamping = call.changedFields();
    } else if (call.method().isForRecord() && last != null) {
      noteChanges(call.changedFields(), last);
    }
  }

  void stamped(Element element) {
    last = element;
    stampedSinceSending = true;
    if (highest == null || element.timestamp() > highest.timestamp()) {
      highest = element;
    }
    noteChanges(changedWhileStamping, element);
    changedWhileStamping = List.of();
  }

  Sending send(long watermark, Moment moment, boolean fieldsKept) {
    Sending.Insight insight = fieldsKept ? Sending.Insight.FIELDS : Sending.Insight.FIELDS_NOT_KEPT;
    if (moment.isEndOfInput() && watermark == Long.MAX_VALUE) {
      insight = Sending.Insight.NONE;
    } else if (type.flinksOwn()) {
      // Flink's own never sends Long.MAX_VALUE. That is the end of a bounded source.
      insight = watermark == Long.MAX_VALUE ? Sending.Insight.NONE : Sending.Insight.FORMULA;
    }
    Sending sending =
        new Sending(
            place,
            watermark,
            moment,
            last,
            highest,
            stampedSinceSending,
            insight,
            insight == Sending.Insight.FIELDS ? changes() : List.of());
    stampedSinceSending = false;
    changedBy.clear();
    return sending;
  }

  private void noteChanges(List<String> fields, Element element) {
    for (String field : fields) {
      // It is removed first, so that the map stays in the order of the changes.
      changedBy.remove(field);
      changedBy.put(field, element);
    }
  }

  private List<Sending.FieldChange> changes() {
    Map<Element, List<String>> fields = new LinkedHashMap<>();
    changedBy.forEach(
        (field, element) -> fields.computeIfAbsent(element, e -> new ArrayList<>()).add(field));
    return fields.entrySet().stream()
        .map(entry -> new Sending.FieldChange(entry.getKey(), entry.getValue()))
        .toList();
  }
}
