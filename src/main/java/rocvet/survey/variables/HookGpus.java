package rocvet.survey.variables;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.facts.Hardware;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.host.Host;

/**
 * The GPUs as python/hook.py sees them, which knows less than rocvet does.
 *
 * @param assumed whether they are not this machine's, so that no mask applies
 */
public record HookGpus(List<HookGpu> all, boolean assumed) {
  private static final Pattern PROPERTY = Pattern.compile("(?m)^(\\w+) ([0-9]{1,20})$");
  private static final Pattern NUMBER = Pattern.compile("0|[1-9][0-9]{0,3}");

  /** One GPU; its node is -1 if it has none. */
  public record HookGpu(int node, String target, String uuid) {}

  /** The assumed ones, or those that this process is given. */
  public static HookGpus read(Host host, List<TargetId> assumed) {
    List<HookGpu> found =
        host.children(Hardware.NODES, name -> name.matches("[0-9]{1,9}")).stream()
            .map(node -> Integer.valueOf(String.valueOf(node.getFileName())))
            .sorted()
            .flatMap(node -> node(host, node).stream())
            .toList();
    if (found.isEmpty() && host.exists(Path.of("/dev/dxg"))) {
      return new HookGpus(List.of(new HookGpu(-1, "wsl", "")), false);
    }
    return assumed.isEmpty()
        ? new HookGpus(found, false)
        : new HookGpus(
            assumed.stream()
                .flatMap(id -> id.gfx().stream())
                .map(target -> new HookGpu(-1, target.toString(), ""))
                .toList(),
            true);
  }

  public List<String> targets() {
    return all.stream().map(HookGpu::target).toList();
  }

  /**
   * The targets that the visibility variables may leave. A mask in an unusual form may leave any.
   */
  public Set<String> visible(Map<String, String> variables) {
    List<HookGpu> left = all;
    String hip =
        variables.containsKey(Variables.HIP_VISIBLE)
            ? Variables.HIP_VISIBLE
            : Variables.CUDA_VISIBLE;
    for (String name : assumed ? List.<String>of() : List.of(Variables.ROCR_VISIBLE, hip)) {
      String mask = variables.get(name);
      Optional<List<HookGpu>> picked = mask == null ? Optional.of(left) : pick(left, mask);
      if (picked.isEmpty()) {
        break;
      }
      left = picked.get();
    }
    return left.stream().map(HookGpu::target).collect(Collectors.toSet());
  }

  private static Optional<List<HookGpu>> pick(List<HookGpu> offered, String mask) {
    Set<HookGpu> picked = new LinkedHashSet<>();
    for (String written : mask.split(",", -1)) {
      String entry = written.replaceAll("\\A +| +\\z", "").toLowerCase(Locale.ROOT);
      List<HookGpu> named =
          offered.stream()
              .filter(gpu -> entry.length() > 4 && gpu.uuid().startsWith(entry))
              .toList();
      if (entry.isEmpty() || entry.equals("-1")) {
        break;
      }
      if (named.size() == 1) {
        picked.add(named.getFirst());
      } else if (!NUMBER.matcher(entry).matches()) {
        return Optional.empty();
      } else if (Integer.parseInt(entry) < offered.size()) {
        picked.add(offered.get(Integer.parseInt(entry)));
      } else {
        break;
      }
    }
    return Optional.of(new ArrayList<>(picked));
  }

  private static Optional<HookGpu> node(Host host, int node) {
    Map<String, Long> values = new HashMap<>();
    PROPERTY
        .matcher(host.value(Hardware.NODES.resolve(node + "/properties")).orElse(""))
        .results()
        .forEach(match -> values.put(match.group(1), new BigInteger(match.group(2)).longValue()));
    if (values.getOrDefault("simd_count", 0L) == 0
        || !host.exists(
            Path.of("/dev/dri/renderD" + values.getOrDefault("drm_render_minor", 0L)))) {
      return Optional.empty();
    }
    long version = values.getOrDefault("gfx_target_version", 0L);
    String target =
        version == 0
            ? "id" + Long.toHexString(values.getOrDefault("device_id", 0L))
            : "gfx"
                + version / 10000
                + Long.toHexString(version / 100 % 100)
                + Long.toHexString(version % 100);
    long unique = values.getOrDefault("unique_id", 0L);
    return Optional.of(new HookGpu(node, target, "gpu-" + HexFormat.of().toHexDigits(unique)));
  }
}
