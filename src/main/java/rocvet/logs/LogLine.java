package rocvet.logs;

import org.jspecify.annotations.Nullable;

/**
 * A line with something on it.
 *
 * @param continues whether it may be the rest of the line before it
 * @param certain whether that is certain, since the rows around it are cut at the same width
 * @param echo whether it is source code, a diff or advice, and so no message
 * @param prose whether it stands outside the code fences of a text that has some
 * @param time when the kernel wrote it; null for any other line
 */
record LogLine(
    long number,
    String text,
    boolean continues,
    boolean certain,
    boolean echo,
    boolean prose,
    @Nullable String time) {}
