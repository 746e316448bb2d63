package org.watermarklab.internal.model;

/** How elements left a window. */
public enum Removal {
  /** The window's time was over, and Flink deleted its state. */
  CLEARED,
  /** The trigger emptied the window. */
  PURGED,
  /** The evictor removed them. */
  EVICTED
}
