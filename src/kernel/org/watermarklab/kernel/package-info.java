/**
 * Not API. The course's own kernel, which extends IJava's. It is not part of the library: IJava is
 * not in Maven, so src/tools/build.py compiles it against the jar that conda has installed.
 */
@NullMarked
package org.watermarklab.kernel;

import org.jspecify.annotations.NullMarked;
