package rocvet.monitor;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Temperature;
import rocvet.runtime.Device;

/**
 * Everything that {@code rocvet gpus} shows of one GPU. What is not known is null.
 *
 * @param hidden why torch will not see it; null if it will
 * @param pastLimit the sensors that are at their limit, the hottest first
 * @param users by pid, for the processes whose owner can be seen
 */
public record GpuStatus(
    Device device,
    @Nullable String hidden,
    @Nullable Long usedBytes,
    @Nullable Long freeBytes,
    boolean asleep,
    @Nullable Long busyPercent,
    @Nullable Double celsius,
    List<Temperature> pastLimit,
    @Nullable Double watts,
    List<GpuProcess> processes,
    Map<Long, String> users) {}
