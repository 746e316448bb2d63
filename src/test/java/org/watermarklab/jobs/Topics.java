package org.watermarklab.jobs;

import java.io.IOException;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** The Kafka connectors of the jobs in this package. */
final class Topics {
  private Topics() {}

  static <T> KafkaSource<T> json(String servers, String topic, Class<T> type) {
    return KafkaSource.<T>builder()
        .setBootstrapServers(servers)
        .setTopics(topic)
        .setValueOnlyDeserializer(new Json<>(type))
        .build();
  }

  static KafkaSink<String> text(String servers, String topic) {
    return sink(servers, topic).build();
  }

  /** A sink that commits its records in transactions. */
  static KafkaSink<String> exactlyOnce(String servers, String topic) {
    return sink(servers, topic)
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(topic)
        .build();
  }

  private static KafkaSinkBuilder<String> sink(String servers, String topic) {
    return KafkaSink.<String>builder()
        .setBootstrapServers(servers)
        .setRecordSerializer(
            KafkaRecordSerializationSchema.builder()
                .setTopic(topic)
                .setValueSerializationSchema(new SimpleStringSchema())
                .build());
  }

  private static final class Json<T> extends AbstractDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;
    private final ObjectMapper mapper = new ObjectMapper();

    Json(Class<T> type) {
      super(type);
    }

    @Override
    public T deserialize(byte[] message) throws IOException {
      return mapper.readValue(message, getProducedType().getTypeClass());
    }
  }
}
