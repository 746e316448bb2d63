/** Not API. Records which exercises a learner has tried and done. */
@NullMarked
package org.watermarklab.internal.progress;

import org.jspecify.annotations.NullMarked;
