package org.watermarklab.jobs;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.cep.CEP;
import org.apache.flink.cep.pattern.Pattern;
import org.apache.flink.cep.pattern.conditions.SimpleCondition;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Alerts when a user fails to log in twice in a row within five seconds. */
public final class LoginAlerts {
  public record Login(String user, boolean failed, long time) {}

  private LoginAlerts() {}

  /** Takes Kafka's address. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Login> logins =
        env.fromSource(
                Topics.json(args[0], "logins", Login.class),
                WatermarkStrategy.noWatermarks(),
                "logins")
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Login>forBoundedOutOfOrderness(Duration.ofSeconds(3))
                    .withTimestampAssigner((login, previous) -> login.time()));
    Pattern<Login, Login> twoFailures =
        Pattern.<Login>begin("first")
            .where(SimpleCondition.of(Login::failed))
            .next("second")
            .where(SimpleCondition.of(Login::failed))
            .within(Duration.ofSeconds(5));
    CEP.pattern(logins.keyBy(Login::user), twoFailures)
        .select(
            match -> match.get("first").get(0).user() + " at " + match.get("second").get(0).time(),
            Types.STRING)
        .print();
    env.execute("Login alerts");
  }
}
