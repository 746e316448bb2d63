/**
 * Not API. Reads exercise files, judges answers on Flink, and words the feedback. It is the top
 * layer: it uses the root package as a learner's code does, and only {@code Exercise} calls it.
 */
@NullMarked
package org.watermarklab.internal.exercise;

import org.jspecify.annotations.NullMarked;
