/** Not API. Works out once, for every view, what a recording means. Start at {@code Walk}. */
@NullMarked
package org.watermarklab.internal.model;

import org.jspecify.annotations.NullMarked;
