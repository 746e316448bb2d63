package org.watermarklab.trace;

/**
 * What a job held in its state, from one time until the next count.
 *
 * @param time the virtual clock
 * @param windows one for each key and window, from its first record until Flink clears it
 * @param timers those that the job's own code has set and that have not fired. Flink's own timers,
 *     for windows, joins and patterns, are not counted.
 */
public record OpenCount(long time, int windows, int timers) {}
