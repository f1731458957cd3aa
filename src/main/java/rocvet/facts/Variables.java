package rocvet.facts;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The environment variables that bear on ROCm, and near misses of their names. No others are kept.
 *
 * @param values as a Python process has them, once its start-up hooks have run
 * @param profiles where start-up files and activate scripts set them
 * @param scripts where launch scripts in the working directory set them
 * @param folders what each path in a path variable turned out to be, by the path as it is written
 */
public record Variables(
    Map<String, String> values,
    List<Assignment> profiles,
    List<Assignment> scripts,
    Map<String, Folder> folders,
    Hook hook) {
  public static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  public static final String ROCR_VISIBLE = "ROCR_VISIBLE_DEVICES";
  public static final String HIP_VISIBLE = "HIP_VISIBLE_DEVICES";
  public static final String CUDA_VISIBLE = "CUDA_VISIBLE_DEVICES";

  /** A line that sets a variable. The value is as written, less its quotes. */
  public record Assignment(String name, String value, Path file, int line) {
    public String source() {
      return file + ":" + line;
    }
  }

  /**
   * A path that a variable names; rocm is the version of the install that holds it, if one does.
   */
  public record Folder(boolean missing, @Nullable Version rocm) {}

  public Variables with(Hook other) {
    return new Variables(values, profiles, scripts, folders, other);
  }

  public Variables withProfiles(List<Assignment> others) {
    return new Variables(values, others, scripts, folders, hook);
  }

  public Variables withScripts(List<Assignment> others) {
    return new Variables(values, profiles, others, folders, hook);
  }

  /** For values whose paths are the same. */
  public Variables withValues(Map<String, String> others) {
    return new Variables(others, profiles, scripts, folders, hook);
  }

  public static Variables of(Map<String, String> values) {
    return new Variables(values, List.of(), List.of(), Map.of(), Hook.NONE);
  }

  /** The value, which may be empty: to ROCm, empty and unset are different things. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** For a program to which empty means unset. */
  public Optional<String> nonEmpty(String name) {
    return get(name).filter(value -> !value.isEmpty());
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public boolean is(String name, String value) {
    return value.equals(values.get(name));
  }

  /** A copy with the variable set, or unset if the value is null. */
  public Variables with(String name, @Nullable String value) {
    Map<String, String> changed = new TreeMap<>(values);
    if (value == null) {
      changed.remove(name);
    } else {
      changed.put(name, value);
    }
    return new Variables(Collections.unmodifiableMap(changed), profiles, scripts, folders, hook);
  }

  /** The lines that can have given the variable its present value. */
  public List<Assignment> origins(String name) {
    if (hook.owns(name)) {
      return List.of();
    }
    List<Assignment> named = profiles.stream().filter(line -> line.name().equals(name)).toList();
    List<Assignment> exact =
        named.stream().filter(line -> line.value().equals(get(name).orElse("").strip())).toList();
    return exact.isEmpty()
        ? named.stream().filter(line -> line.value().contains("$")).toList()
        : exact;
  }
}
