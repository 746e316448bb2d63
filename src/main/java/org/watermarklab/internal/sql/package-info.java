/** SQL scripts, and the connector through which a table reads a replay. */
@NullMarked
package org.watermarklab.internal.sql;

import org.jspecify.annotations.NullMarked;
