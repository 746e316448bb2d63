package org.watermarklab.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.watermarklab.trace.Place;

/** A timer of the job's own code fired. */
public final class TimerFiring implements Producer {
  private final KeyedTimer timer;
  private final Moment moment;
  private final Timers.Setters setters;
  final List<Object> results = new ArrayList<>(0);

  TimerFiring(KeyedTimer timer, Moment moment, Timers.Setters setters) {
    this.timer = timer;
    this.moment = moment;
    this.setters = setters;
  }

  public KeyedTimer timer() {
    return timer;
  }

  /** The elements that set it, in order. For a chain of timers, the one that began the chain. */
  public List<Element> setBy() {
    return setters.elements();
  }

  /** Whether an earlier timer was the first to set it. */
  public boolean wasSetByTimer() {
    return setters.byTimer();
  }

  @Override
  public Place place() {
    return timer.place();
  }

  @Override
  public Moment moment() {
    return moment;
  }

  @Override
  public List<Object> results() {
    return results;
  }

  @Override
  public void forEachNewRecord(IntConsumer action) {
    setBy().forEach(element -> element.forEachRecord(action));
  }
}
