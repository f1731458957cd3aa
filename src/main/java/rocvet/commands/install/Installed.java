package rocvet.commands.install;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.repair.Distribution;

/**
 * The packages that a Python has before an install, and what they need of each other.
 *
 * @param own those in the folder that is installed into; no other is ever moved
 * @param visible by name, the first on the search path
 */
record Installed(
    List<Distribution> own, Map<String, Distribution> visible, @Nullable Version python) {
  static final String OF_NVIDIA = "(nvidia|cuda)-.+";

  /** What only a CUDA build of torch brings, unlike nvidia-ml-py. */
  static final String CUDA_LIBRARY =
      "nvidia-(cublas|cuda-(cupti|nvrtc|runtime)|cudnn|cufft|cufile|curand|cusolver|cusparse(lt)?"
          + "|nccl|nvjitlink|nvshmem|nvtx)(-cu[0-9]+)?";

  /** A requirement that an installed package has of another. */
  record Cap(Distribution holder, Requirement requirement) {
    @Override
    public String toString() {
      return holder + " needs " + requirement;
    }
  }

  static Installed read(Host host, PythonEnvironment environment, Path site) {
    List<Distribution> own = Distribution.in(host, site);
    Map<String, Distribution> visible = new HashMap<>();
    for (Path folder : Stream.concat(environment.searchPath().stream(), Stream.of(site)).toList()) {
      (host.real(folder).equals(site) ? own : Distribution.in(host, folder))
          .forEach(each -> visible.putIfAbsent(each.name(), each));
    }
    return new Installed(own, visible, environment.version());
  }

  Optional<Distribution> find(String name) {
    return Optional.ofNullable(visible.get(name));
  }

  /**
   * What the packages that stay ask of that one. A requirement that is broken already, as after
   * --no-deps, is one that the user has set aside.
   */
  List<Cap> capsOn(String name, Collection<String> replaced) {
    List<Cap> caps = new ArrayList<>();
    for (Distribution holder : visible.values()) {
      boolean goes =
          replaced.contains(holder.name())
              || (replaced.contains("torch") && Distribution.isOfTheStack(holder.name()));
      for (Requirement each : goes ? List.<Requirement>of() : holder.requires()) {
        if (each.name().equals(name)
            && each.applies(python, List.of())
            && find(name).map(now -> each.admits(now.version())).orElse(true)) {
          caps.add(new Cap(holder, each));
        }
      }
    }
    return caps;
  }

  /**
   * The GPU packages that may be of no use once torch is replaced.
   *
   * @param withSdk whether the new torch takes its ROCm from AMD's packages
   * @param nvidia whether the machine has a use for CUDA libraries that nothing asks for
   */
  List<Distribution> ofTheOldTorch(boolean withSdk, boolean nvidia) {
    Set<String> brought =
        closure(own.stream().filter(each -> each.name().equals("torch")).toList());
    boolean toolchain = !withSdk && find("rocm-sdk-devel").isPresent();
    return own.stream()
        .filter(
            each ->
                each.name().matches(OF_NVIDIA)
                    ? brought.contains(each.name())
                        || (!nvidia && each.name().matches(CUDA_LIBRARY))
                    : each.name().matches("rocm(-sdk-.+|-bootstrap)?")
                        ? !toolchain && (withSdk || brought.contains(each.name()))
                        : each.name().startsWith("amd-torch")
                            || PythonSetup.TRITONS.contains(each.name()))
        .toList();
  }

  /** Those of the candidates that no other package requires, under any marker or extra. */
  List<Distribution> unneeded(
      List<Distribution> candidates, Collection<String> replaced, List<Distribution> arriving) {
    Set<String> needed =
        closure(
            visible.values().stream()
                .filter(each -> !candidates.contains(each) && !replaced.contains(each.name()))
                .toList(),
            replaced);
    // AMD's packages for other GPUs serve the new torch only if they are of its release.
    List<Distribution> serving =
        arriving.stream()
            .flatMap(each -> each.requires().stream())
            .filter(each -> !replaced.contains(each.name()))
            .flatMap(each -> find(each.name()).filter(old -> each.admits(old.version())).stream())
            .toList();
    serving.forEach(each -> needed.add(each.name()));
    needed.addAll(closure(serving, replaced));
    return candidates.stream()
        .filter(each -> !needed.contains(each.name()) && !replaced.contains(each.name()))
        .toList();
  }

  private Set<String> closure(List<Distribution> roots) {
    return closure(roots, List.of());
  }

  /** All that the roots require, but not by way of a package that is replaced. */
  private Set<String> closure(List<Distribution> roots, Collection<String> replaced) {
    Set<String> names = new HashSet<>();
    for (Deque<Distribution> open = new ArrayDeque<>(roots); !open.isEmpty(); ) {
      for (Requirement each : open.pop().requires()) {
        if (!replaced.contains(each.name()) && names.add(each.name())) {
          find(each.name()).ifPresent(open::push);
        }
      }
    }
    return names;
  }
}
