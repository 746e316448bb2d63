package org.watermarklab.internal.model;

import org.watermarklab.trace.Place;

/**
 * A timer of the job's own code. Flink keeps one timer for each key and time, however often it is
 * set.
 */
public record KeyedTimer(Place place, String key, long timestamp, boolean eventTime) {}
