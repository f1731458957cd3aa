package rocvet.monitor;

import org.jspecify.annotations.Nullable;

/**
 * A process's use of one GPU.
 *
 * @param pid as the host numbers it, which a container does not
 * @param name its own choice of text; null if it cannot be seen from here
 */
public record GpuProcess(long pid, @Nullable String name, long bytes) {}
