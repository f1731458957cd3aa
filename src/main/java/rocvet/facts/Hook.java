package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the start-up hooks that {@code rocvet fix} writes do to a Python process.
 *
 * @param entries the settings of each hook on the search path, in the order in which they run
 * @param inherited variables that a hook set in a parent process, and that are still in force
 * @param off whether ROCVET_HOOK=0 turns the hooks off
 */
public record Hook(List<Entry> entries, List<String> inherited, boolean off) {
  public static final Hook NONE = new Hook(List.of(), List.of(), false);

  /** Before a variable's name, the name of the mark that holds the value that a hook gave it. */
  public static final String MARK = "ROCVET_SET_";

  /** With any of these set, the user or a scheduler has chosen GPUs, and a hook hides none. */
  public static final List<String> VISIBILITY =
      List.of(
          Variables.ROCR_VISIBLE,
          Variables.HIP_VISIBLE,
          Variables.CUDA_VISIBLE,
          "GPU_DEVICE_ORDINAL");

  /** On which machines a setting holds. */
  public enum Scope {
    ANY,
    /** For the user whose id is the one term, as a private folder needs. */
    USER,
    /** Where its value names a folder that exists. */
    FOLDER,
    /** Where the GPUs have just these targets, in any number and order. */
    KINDS,
    /** Where they have these targets in this order, as a setting that counts GPUs needs. */
    ORDER,
    /**
     * Where there is an AMD GPU. The value is the folder of the nvidia-smi stand-in, and goes to
     * the end of PATH unless that has an nvidia-smi. PATH stays the user's variable.
     */
    PROGRAM
  }

  /**
   * One variable.
   *
   * @param terms the targets or the user id that its scope asks for
   * @param cause the id of the cause that it is there for
   * @param torch the only torch for which it holds; null if it holds for any
   * @param mask the visible GPUs for which it holds; null if it holds for any
   */
  public record Setting(
      String name,
      String value,
      Scope scope,
      List<String> terms,
      String cause,
      @Nullable TorchBuild torch,
      @Nullable Mask mask) {
    /** For any torch and any mask. */
    public Setting(String name, String value, Scope scope, List<String> terms, String cause) {
      this(name, value, scope, terms, cause, null, null);
    }

    public Setting tiedTo(@Nullable TorchBuild build, @Nullable Mask gpus) {
      return new Setting(name, value, scope, terms, cause, build, gpus);
    }
  }

  /**
   * One build of torch.
   *
   * @param fingerprint tells it from others, even of the same version
   * @param folder the one that holds it, if that comes after the hook's on the search path
   */
  public record TorchBuild(String version, String fingerprint, @Nullable Path folder) {}

  /**
   * A condition on the GPUs that the visibility variables leave.
   *
   * @param visible the targets that the setting is for, of which one must be left
   * @param beside the only other targets that may be left
   */
  public record Mask(List<String> visible, List<String> beside) {
    public boolean admits(Set<String> left) {
      return left.stream().anyMatch(visible::contains)
          && left.stream().allMatch(target -> visible.contains(target) || beside.contains(target));
    }
  }

  /** What became of a setting in this process. */
  public enum State {
    APPLIED,
    /** The user's own value wins. */
    OVERRULED,
    /** It is for another machine. */
    ELSEWHERE,
    OFF,
    /** It was made for another torch. */
    LAPSED,
    /** It is for other GPUs than those that are visible. */
    OTHER_GPUS,
    /** This Python does not run a hook of that form. */
    IGNORED
  }

  /**
   * A setting, and the hook that holds it.
   *
   * @param outdated whether an earlier rocvet wrote that hook, or this Python ignores it
   */
  public record Entry(Setting setting, Path file, State state, boolean outdated) {}

  /** The entry that gives the variable its value. */
  public Optional<Entry> applied(String name) {
    return entries.stream()
        .filter(entry -> entry.state() == State.APPLIED && entry.setting().name().equals(name))
        .filter(entry -> entry.setting().scope() != Scope.PROGRAM)
        .findFirst();
  }

  /** Where the variable's value comes from, if that is a hook. */
  public Optional<String> source(String name) {
    return inherited.contains(name)
        ? Optional.of("the start-up hook of a parent process")
        : applied(name).map(entry -> entry.file().toString());
  }

  /** Whether the variable's value comes from a hook, and not from the user. */
  public boolean owns(String name) {
    return inherited.contains(name) || applied(name).isPresent();
  }
}
