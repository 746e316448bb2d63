/** Not API. The words that all views use for times, places, windows and watermarks. */
@NullMarked
package org.watermarklab.internal.wording;

import org.jspecify.annotations.NullMarked;
