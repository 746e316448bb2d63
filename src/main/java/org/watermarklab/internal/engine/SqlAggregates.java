package org.watermarklab.internal.engine;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Picks the aggregates out of a window's result. A firing names the key and the window itself. */
final class SqlAggregates {
  private SqlAggregates() {}

  /** The one aggregate, or a list of several. */
  static @Nullable Object of(StreamRecord<?> result, OutputProbe<?> output) {
    Row row = (Row) Objects.requireNonNull(output.copies.ofOutput(result.getValue()));
    LogicalType[] types = SqlRows.typesOf(output.copies.outputSerializer());
    // The row is the key, then the aggregates, then the window's times.
    int first = SqlFields.<RowData>get(result.getValue(), "row1").getArity();
    int end = types.length;
    while (end > first && isTimeAttribute(types[end - 1])) {
      end--;
    }
    boolean hasEdges = end - 2 >= first && isEdge(types[end - 1]) && isEdge(types[end - 2]);
    List<Object> values =
        IntStream.range(first, hasEdges ? end - 2 : end).mapToObj(row::getField).toList();
    return values.size() == 1 ? values.get(0) : values;
  }

  private static boolean isTimeAttribute(LogicalType type) {
    return LogicalTypeChecks.canBeTimeAttributeType(type)
        && LogicalTypeChecks.isTimeAttribute(type);
  }

  private static boolean isEdge(LogicalType type) {
    return type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) && !type.isNullable();
  }
}
