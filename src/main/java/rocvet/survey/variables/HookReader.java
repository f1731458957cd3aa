package rocvet.survey.variables;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.SiteFolders;
import rocvet.survey.python.TorchFingerprint;
import rocvet.tables.KnownVariable;

/** Works out what the start-up hooks will do to a process's variables, as python/hook.py does. */
public final class HookReader {
  private final Host host;
  private final Facts facts;
  private final Python python;
  private final Map<String, String> variables;

  /** The hooks, and the variables as they are once those have run. */
  public record Result(Hook hook, Map<String, String> variables) {}

  /** The little that must be known of the Python. */
  public record Python(
      List<Path> folders, @Nullable Path site, @Nullable Version version, @Nullable Path torch) {
    static Python of(Facts facts) {
      PythonEnvironment environment = facts.python().environment();
      return environment == null
          ? new Python(List.of(), null, null, null)
          : new Python(
              environment.searchPath(),
              environment.site(),
              environment.version(),
              facts.torch().map(Torch::path).orElse(null));
    }

    /** Whether torch's folder is on the search path by the time that a site's hook runs. */
    boolean findsTorchFrom(Path hookSite) {
      int place = torch == null ? -1 : folders.indexOf(torch.getParent());
      return place >= 0 && (place <= folders.indexOf(hookSite) || HookFile.hasStartFiles(version));
    }

    /**
     * A venv's hook runs again once the user's site is on the path, and then sees a torch there.
     */
    boolean findsTorchBefore(@Nullable Path folder) {
      int place = torch == null ? -1 : folders.indexOf(torch.getParent());
      return folder != null && place >= 0 && place < folders.indexOf(folder);
    }
  }

  private HookReader(Host host, Facts facts, Python python) {
    this.host = host;
    this.facts = facts;
    this.python = python;
    variables = new HashMap<>(host.variables());
  }

  public static Result read(Host host, Gaps gaps, Facts facts) {
    return read(host, gaps, facts, Python.of(facts));
  }

  public static Result read(Host host, Gaps gaps, Facts facts, Python python) {
    return new HookReader(host, facts, python).run(gaps);
  }

  /** The environment's torch as a hook in its site names it; empty if there is none to name. */
  public static Optional<Hook.TorchBuild> torch(Host host, Facts facts) {
    Python python = Python.of(facts);
    Torch torch = facts.python().torch();
    if (torch == null || python.site() == null) {
      return Optional.empty();
    }
    Path folder = python.findsTorchFrom(python.site()) ? null : torch.path().getParent();
    return TorchFingerprint.of(host, torch.path())
        .map(fingerprint -> new Hook.TorchBuild(torch.version(), fingerprint, folder));
  }

  /** The user as a hook names them; empty if that is not known. */
  public static List<String> user(Facts facts) {
    DeviceAccess.User user = facts.access().user();
    return user == null ? List.of() : List.of(Long.toString(user.uid()));
  }

  /** Whether the setting is meant for this user, on a machine with these GPUs and folders. */
  public static boolean holdsOn(Host host, Hook.Setting setting, Facts facts, HookGpus gpus) {
    return switch (setting.scope()) {
      case ANY -> true;
      case FOLDER -> host.isDirectory(host.absolute(setting.value()));
      case PROGRAM ->
          !gpus.targets().isEmpty()
              && host.isExecutable(host.absolute(setting.value()).resolve(SmiStandIn.PROGRAM));
      case USER -> setting.terms().equals(user(facts));
      case KINDS -> Set.copyOf(gpus.targets()).equals(Set.copyOf(setting.terms()));
      case ORDER -> gpus.targets().equals(setting.terms());
    };
  }

  private Result run(Gaps gaps) {
    List<String> marked =
        variables.keySet().stream()
            .filter(
                name -> variables.getOrDefault(name, "").equals(variables.get(Hook.MARK + name)))
            .sorted()
            .toList();
    boolean off = "0".equals(variables.get("ROCVET_HOOK"));
    List<Path> sites = sites();
    if (sites.isEmpty()) {
      return new Result(new Hook(List.of(), marked, off), host.variables());
    }
    HookGpus gpus = HookGpus.read(host, facts.assumed());
    List<Hook.Entry> entries = new ArrayList<>();
    List<String> inherited = marked;
    for (Path site : sites) {
      Path file = site.resolve(HookFile.NAME);
      try {
        String text = host.text(file);
        boolean run =
            HookFile.isRun(text, host.isFile(site.resolve(HookFile.START)), python.version());
        if (run) {
          inherited.forEach(variables::remove);
          inherited = List.of();
        }
        for (Hook.Setting setting : HookFile.parse(text)) {
          Hook.State state =
              off ? Hook.State.OFF : run ? state(setting, site, gpus) : Hook.State.IGNORED;
          if (state == Hook.State.APPLIED && setting.scope() != Hook.Scope.PROGRAM) {
            variables.put(setting.name(), setting.value());
          }
          entries.add(new Hook.Entry(setting, file, state, !run || HookFile.isOutdated(text)));
        }
      } catch (IOException e) {
        gaps.minor("what the start-up hook sets", e, file);
      }
    }
    return new Result(new Hook(List.copyOf(entries), inherited, off), variables);
  }

  private Hook.State state(Hook.Setting setting, Path site, HookGpus gpus) {
    if (setting.torch() != null && !isFor(setting.torch(), site)) {
      return Hook.State.LAPSED;
    }
    if (!holdsOn(host, setting, facts, gpus)) {
      return Hook.State.ELSEWHERE;
    }
    if (setting.mask() != null && !setting.mask().admits(gpus.visible(variables))) {
      return Hook.State.OTHER_GPUS;
    }
    if (setting.scope() == Hook.Scope.PROGRAM) {
      return SmiStandIn.real(host).isPresent() ? Hook.State.OVERRULED : Hook.State.APPLIED;
    }
    return rivals(setting.name()).stream().anyMatch(variables::containsKey)
        ? Hook.State.OVERRULED
        : Hook.State.APPLIED;
  }

  private boolean isFor(Hook.TorchBuild build, Path site) {
    Path torch = python.torch();
    Path later = build.folder();
    if (!python.findsTorchFrom(site) && !python.findsTorchBefore(later)) {
      torch = later == null ? null : later.resolve("torch");
    }
    return torch != null
        && TorchFingerprint.of(host, torch).equals(Optional.of(build.fingerprint()));
  }

  private static List<String> rivals(String name) {
    if (Hook.VISIBILITY.contains(name)) {
      return Hook.VISIBILITY;
    }
    return KnownVariable.isPerNodeOverride(name)
        ? List.of(name, Variables.OVERRIDE)
        : List.of(name);
  }

  /** Python runs the .pth files of site folders, and not those on PYTHONPATH. */
  private List<Path> sites() {
    List<Path> plain = SiteFolders.pythonPath(host);
    return python.folders().stream()
        .filter(
            folder ->
                folder.equals(python.site())
                    || (folder.toString().endsWith("-packages") && !plain.contains(folder)))
        .distinct()
        .filter(folder -> host.isFile(folder.resolve(HookFile.NAME)))
        .toList();
  }
}
