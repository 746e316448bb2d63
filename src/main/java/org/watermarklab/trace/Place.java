package org.watermarklab.trace;

import org.jspecify.annotations.Nullable;

/**
 * Somewhere that has a watermark of its own: a subtask of an operator, or a split within a subtask
 * of the source.
 *
 * @param id counts from 0, upstream first
 * @param subtask counts from 0, as in Flink
 * @param split the split's name, or null for the subtask itself
 */
public record Place(int id, Operator operator, int subtask, @Nullable String split) {
  /** The id alone tells the places of a job apart, and views look up a place for every fact. */
  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    if (split != null) {
      return "split " + split;
    }
    return operator.name() + (operator.parallelism() == 1 ? "" : " subtask " + subtask);
  }
}
