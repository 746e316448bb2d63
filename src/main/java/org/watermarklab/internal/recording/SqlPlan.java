package org.watermarklab.internal.recording;

import java.util.Map;
import org.watermarklab.trace.Operator;

/**
 * What SQL's planner has put into a job.
 *
 * @param watermarkDelays for each of its operators, the interval that its {@code WATERMARK FOR}
 *     subtracts; 0 if it is not a source with such a watermark
 */
public record SqlPlan(Map<Operator, Long> watermarkDelays) {
  public static final SqlPlan NONE = new SqlPlan(Map.of());

  public boolean isEmpty() {
    return watermarkDelays.isEmpty();
  }

  public boolean has(Operator operator) {
    return watermarkDelays.containsKey(operator);
  }

  /** Whether a {@code WATERMARK FOR} makes any of the job's watermarks. */
  public boolean makesWatermarks() {
    return watermarkDelays.keySet().stream().anyMatch(one -> one.kind() == Operator.Kind.ASSIGNER);
  }

  public long watermarkDelayOf(Operator source) {
    return watermarkDelays.getOrDefault(source, 0L);
  }
}
