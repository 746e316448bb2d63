package org.watermarklab.internal.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.watermarklab.trace.Fact;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;
import org.watermarklab.trace.Step;

class StepLogTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void offersComeBackAsTheyWereAddedInAnyOrderOfReading(int parallelism) {
    Operator source = new Operator("source", Operator.Kind.ASSIGNER, parallelism, 0, null);
    List<Place> splits =
        IntStream.range(0, 12)
            .mapToObj(i -> new Place(i, source, i % parallelism, "s" + i))
            .toList();
    Random random = new Random(1);
    StepLog log = new StepLog(splits);
    List<Step> added = new ArrayList<>();
    for (int time = 0; time < 300; time++) {
      List<Fact> facts = new ArrayList<>();
      for (int id = random.nextInt(12); id < 12; id += parallelism * random.nextInt(3)) {
        facts.add(new Fact.Offered(splits.get(id), random.nextInt(2), random.nextInt(8) == 0));
        if (random.nextInt(8) == 0) {
          facts.add(new Fact.Idle(splits.get(id), true));
        }
      }
      log.add(Step.Kind.RECORD, time, time + 1, facts);
      added.add(new Step(Step.Kind.RECORD, time, time + 1, 1, facts));
    }

    assertThat(log.steps()).isEqualTo(added);
    random.ints(300, 0, 300).forEach(i -> assertThat(log.steps().get(i)).isEqualTo(added.get(i)));
  }
}
