package org.watermarklab.internal.model;

/** How elements left a window. */
public enum Removal {
  /** The window's time was over, and Flink deleted its state. */
  CLEARED,
  /** The trigger emptied the window. */
  PURGED,
  /** The evictor removed them. */
  EVICTED,
  /** They were still in a buffer of a SQL operator when the window was due. */
  BUFFERED
}
