package org.watermarklab.jobs;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Pairs each taxi ride with its fare. It uses the older API: unnamed sources, and printing. */
@SuppressWarnings({"deprecation", "serial"})
public final class RidesAndFares {
  public record Ride(long id, long start) {}

  public record Fare(long rideId, long start, int cents) {}

  private static final OutputTag<Ride> UNPAID = new OutputTag<>("unpaid") {};

  private RidesAndFares() {}

  /** Takes the host and the port of the server that sends rides and fares. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    int port = Integer.parseInt(args[1]);

    DataStream<Ride> rides =
        env.socketTextStream(args[0], port)
            .map(line -> line.split(",", -1))
            .map(cells -> new Ride(Long.parseLong(cells[0]), Long.parseLong(cells[1])))
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Ride>forBoundedOutOfOrderness(Duration.ofSeconds(1))
                    .withTimestampAssigner((ride, previous) -> ride.start()));
    DataStream<Fare> fares =
        env.socketTextStream(args[0], port)
            .map(line -> line.split(",", -1))
            .map(
                cells ->
                    new Fare(
                        Long.parseLong(cells[0]),
                        Long.parseLong(cells[1]),
                        Integer.parseInt(cells[2])))
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Fare>forMonotonousTimestamps()
                    .withTimestampAssigner((fare, previous) -> fare.start()));

    SingleOutputStreamOperator<String> paid =
        rides.keyBy(Ride::id).connect(fares.keyBy(Fare::rideId)).process(new Enrich());
    paid.print();
    paid.getSideOutput(UNPAID).writeToSocket(args[0], port, ride -> new byte[] {1}).name("unpaid");
    env.execute("Rides and fares");
  }

  /** A ride is unpaid if event time passes its start by five seconds without its fare. */
  private static final class Enrich extends KeyedCoProcessFunction<Long, Ride, Fare, String> {
    private transient ValueState<Ride> waitingRide;
    private transient ValueState<Fare> waitingFare;

    @Override
    public void open(OpenContext context) {
      waitingRide = getRuntimeContext().getState(new ValueStateDescriptor<>("ride", Ride.class));
      waitingFare = getRuntimeContext().getState(new ValueStateDescriptor<>("fare", Fare.class));
    }

    @Override
    public void processElement1(Ride ride, Context context, Collector<String> out)
        throws Exception {
      waitingRide.update(ride);
      context.timerService().registerEventTimeTimer(ride.start() + 5000);
      emitIfBothAreHere(out);
    }

    @Override
    public void processElement2(Fare fare, Context context, Collector<String> out)
        throws Exception {
      waitingFare.update(fare);
      emitIfBothAreHere(out);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out) throws Exception {
      if (waitingRide.value() != null) {
        context.output(UNPAID, waitingRide.value());
        waitingRide.clear();
      }
    }

    private void emitIfBothAreHere(Collector<String> out) throws Exception {
      if (waitingRide.value() != null && waitingFare.value() != null) {
        out.collect("ride " + waitingRide.value().id() + ": " + waitingFare.value().cents());
        waitingRide.clear();
        waitingFare.clear();
      }
    }
  }
}
