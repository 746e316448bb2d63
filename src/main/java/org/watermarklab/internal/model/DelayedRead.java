package org.watermarklab.internal.model;

/**
 * A record was read later than it arrived, or once more after a restart.
 *
 * @param wasPaused whether alignment had paused its split or its subtask since it arrived
 */
public record DelayedRead(
    int record, long arrival, Moment moment, boolean again, boolean wasPaused) {}
