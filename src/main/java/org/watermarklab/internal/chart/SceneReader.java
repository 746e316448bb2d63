package org.watermarklab.internal.chart;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.watermarklab.internal.chart.Scene.Band;
import org.watermarklab.internal.chart.Scene.Dot;
import org.watermarklab.internal.chart.Scene.FiringMark;
import org.watermarklab.internal.chart.Scene.Level;
import org.watermarklab.internal.chart.Scene.Track;
import org.watermarklab.internal.model.Element;
import org.watermarklab.internal.model.Fate;
import org.watermarklab.internal.model.KeyedTimer;
import org.watermarklab.internal.model.Moment;
import org.watermarklab.internal.model.OpenWindow;
import org.watermarklab.internal.model.Operators;
import org.watermarklab.internal.model.Removal;
import org.watermarklab.internal.model.Rise;
import org.watermarklab.internal.model.RunListener;
import org.watermarklab.internal.model.TimerFiring;
import org.watermarklab.internal.model.Visit;
import org.watermarklab.internal.model.Walk;
import org.watermarklab.internal.model.WindowFiring;
import org.watermarklab.trace.Operator;
import org.watermarklab.trace.Place;

/** Fills a scene with what a walk finds at the scene's operator. */
final class SceneReader implements RunListener {
  private final Scene scene;
  private final Selection selection;
  private final @Nullable Operator operator;
  private final Map<OpenWindow, Band> openBands = new HashMap<>();
  private final Map<Place, Long> lastOffers = new HashMap<>();
  private final Map<Place, Long> highestOffers = new HashMap<>();

  /** A record that does not reach such an operator may still be in a result that does. */
  private final boolean followsStage;

  private long now;
  private int dotsBeforeStep;
  private long lastTimestamp = Long.MIN_VALUE;
  private @Nullable Element stampedInStep;
  private @Nullable String firstKey;

  private SceneReader(Scene scene) {
    this.scene = scene;
    this.selection = scene.selection;
    this.operator = scene.operator;
    this.followsStage =
        scene.recording.topology().operators().stream()
            .takeWhile(other -> !other.equals(operator))
            .anyMatch(Operators::isStage);
  }

  static void fill(Scene scene) {
    new Walk(scene.recording).run(new SceneReader(scene));
  }

  @Override
  public boolean wants(Moment next) {
    return next.isEndOfInput() ? scene.showsEnd() : next.time() <= selection.to();
  }

  @Override
  public void stepBegins(Moment moment) {
    now = moment.isEndOfInput() ? Scene.AT_END : moment.time();
    dotsBeforeStep = scene.records.size();
    stampedInStep = null;
  }

  @Override
  public void stepEnds(Moment moment) {
    if (!moment.isRecord() || scene.records.size() > dotsBeforeStep || selection.key() != null) {
      return;
    }
    if (operator != null && operator.kind() == Operator.Kind.SOURCE) {
      addRecord(Symbol.UNSTAMPED, new Element(moment.record(), Long.MIN_VALUE, null), "");
    } else if (stampedInStep != null && !followsStage) {
      add(
          scene.records,
          new Dot(Symbol.FILTERED, now, stampedInStep.timestamp(), stampedInStep.record(), ""));
    }
  }

  @Override
  public void stamped(Place generator, Element element, long watermark) {
    stampedInStep = element;
    if (generator.operator().equals(operator)) {
      addRecord(symbolOf(Fate.inPassing(element, watermark)), element, "");
    }
  }

  @Override
  public void offered(Place generator, long watermark, boolean forwarded) {
    if (!scene.generators.contains(generator)) {
      return;
    }
    Long previous = lastOffers.put(generator, watermark);
    long highest = highestOffers.merge(generator, watermark, Math::max);
    if (!forwarded && watermark < highest && !Objects.equals(previous, watermark)) {
      add(scene.marks, new Dot(Symbol.IGNORED, now, watermark, 0, ""));
    }
  }

  @Override
  public void rose(Place place, Rise rise) {
    Track track = scene.tracks.get(place.id());
    if (track != null) {
      move(track, rise.watermark(), track.last().idle());
    }
  }

  @Override
  public void idlenessChanged(Place place, boolean idle) {
    Track track = scene.tracks.get(place.id());
    if (track != null) {
      move(track, track.last().watermark(), idle);
    }
  }

  private void move(Track track, long to, boolean idle) {
    if (now == Scene.AT_END) {
      scene.reachesMaxAtEnd |= to == Long.MAX_VALUE && track.name().isEmpty();
      return;
    }
    if (track.levels().size() == 1 && now < selection.from()) {
      track.levels().clear();
    }
    track.levels().add(new Level(Math.max(now, selection.from()), to, idle));
  }

  @Override
  public void visited(Visit visit) {
    if (isSelected(visit.place(), visit.key())) {
      addRecord(symbolOf(visit.fate()), visit.element(), visit.key());
    }
  }

  private Symbol symbolOf(Fate fate) {
    return switch (fate) {
      case UNSTAMPED -> Symbol.UNSTAMPED;
      case ON_TIME -> Symbol.ON_TIME;
      case NO_WINDOW -> Symbol.NO_WINDOW;
      case LATE_PASSED ->
          operator != null && Operators.isWindow(operator) ? Symbol.COUNTED : Symbol.BEHIND;
      case LATE_UNWATCHED -> Symbol.BEHIND;
      case LATE_COUNTED, WITHIN_LATENESS -> Symbol.COUNTED;
      case PARTLY_MISSED -> Symbol.PARTLY;
      case SIDE_OUTPUT -> Symbol.DIVERTED;
      case DROPPED -> Symbol.DROPPED;
    };
  }

  @Override
  public void timerFired(TimerFiring firing) {
    KeyedTimer timer = firing.timer();
    if (isSelected(timer.place(), timer.key())) {
      Symbol symbol = timer.eventTime() ? Symbol.TIMER : Symbol.CLOCK_TIMER;
      long timestamp = timer.eventTime() ? timer.timestamp() : Long.MIN_VALUE;
      add(scene.marks, new Dot(symbol, now, timestamp, 0, timer.key()));
    }
  }

  @Override
  public void joined(OpenWindow window, Visit visit) {
    if (isFollowed(window)) {
      Band band = bandOf(window, visit.timestamp());
      band.low = Math.min(band.low, visit.timestamp());
      band.high = Math.max(band.high, visit.timestamp());
    }
  }

  @Override
  public void merged(List<OpenWindow> parts, OpenWindow whole, Visit visit) {
    if (!isFollowed(whole)) {
      return;
    }
    Band band = bandOf(whole, visit.timestamp());
    for (OpenWindow window : parts) {
      Band part = close(window);
      if (part != null) {
        part.mergedInto = band;
        band.low = Math.min(band.low, part.low);
        band.high = Math.max(band.high, part.high);
      }
    }
  }

  @Override
  public void fired(OpenWindow window, WindowFiring fired) {
    if (!isFollowed(window)) {
      return;
    }
    Band band = bandOf(window, lastTimestamp);
    band.hasFired = true;
    Symbol symbol = Symbol.FIRES;
    if (!scene.eventTimeWindows) {
      close(window);
    } else if (fired.firing().ordinal() > 1) {
      symbol = Symbol.FIRES_AGAIN;
    } else if (fired.isForLateElement()) {
      symbol = Symbol.FIRES_LATE;
    }
    if (fired.isDue()) {
      band.fired = Math.min(band.fired, now);
    }
    if (now >= selection.from()) {
      scene.firings.add(
          new FiringMark(
              now == Scene.AT_END ? Symbol.FIRES_AT_END : symbol,
              now,
              band.low,
              band.high,
              fired.firing()));
    }
  }

  @Override
  public void removedUnreported(OpenWindow window, List<Element> elements, Removal how) {
    if (how == Removal.EVICTED || !isSelected(window.place(), window.window().key())) {
      return;
    }
    for (Element element : elements) {
      add(
          scene.marks,
          new Dot(
              Symbol.UNREPORTED,
              now,
              element.timestamp(),
              element.record(),
              window.window().key()));
    }
  }

  @Override
  public void closed(OpenWindow window) {
    close(window);
  }

  private boolean isFollowed(OpenWindow window) {
    if (!scene.tooManyWindows && scene.bands.size() + scene.firings.size() > Scene.MOST_WINDOWS) {
      scene.bands.removeIf(band -> band.closed < selection.from());
      scene.tooManyWindows = scene.bands.size() + scene.firings.size() > Scene.MOST_WINDOWS / 2;
    }
    return !scene.tooManyWindows && isSelected(window.place(), window.window().key());
  }

  /** A window that is not in event time starts at the timestamp of its first element. */
  private Band bandOf(OpenWindow window, long timestamp) {
    Band band = openBands.get(window);
    if (band == null) {
      band =
          scene.eventTimeWindows
              ? new Band(now, window.window().start(), window.window().end())
              : new Band(now, timestamp, timestamp);
      openBands.put(window, band);
      scene.bands.add(band);
    }
    return band;
  }

  private @Nullable Band close(OpenWindow window) {
    Band band = openBands.remove(window);
    if (band != null) {
      band.closed = now;
    }
    return band;
  }

  private void addRecord(Symbol symbol, Element element, String key) {
    add(scene.records, new Dot(symbol, now, element.timestamp(), element.record(), key));
    lastTimestamp = element.timestamp();
    firstKey = firstKey == null ? key : firstKey;
    scene.severalKeys |= !key.equals(firstKey);
  }

  private void add(List<Dot> dots, Dot dot) {
    if (now >= selection.from()) {
      dots.add(dot);
    }
  }

  private boolean isSelected(Place place, String key) {
    return scene.isShown(place) && (selection.key() == null || selection.key().equals(key));
  }
}
