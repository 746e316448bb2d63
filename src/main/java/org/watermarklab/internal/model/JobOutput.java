package org.watermarklab.internal.model;

import org.jspecify.annotations.Nullable;
import org.watermarklab.trace.Place;

/**
 * A value that left the job: on the stream that it returned, or on a side output.
 *
 * @param record the record that it was made from; 0 for what a window or a timer emitted
 * @param sideOutput the output tag's id, or null for a result
 */
public record JobOutput(
    Place place, int record, @Nullable Object value, long timestamp, @Nullable String sideOutput) {}
