package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.host.Host;
import rocvet.survey.variables.HookFile;
import rocvet.text.Shell;
import rocvet.text.Words;

/** Turns actions on variables into changes to the start-up hook's files. */
final class HookEdits {
  private final Host host;
  private final HookSettings maker;
  private final Path site;
  private final boolean startFiles;
  private final Map<Path, Edit> pending;
  private final List<String> reasons = new ArrayList<>();
  private final List<Action> variables = new ArrayList<>();

  /** The pending edits are planned, and count as made. */
  HookEdits(Host host, Facts facts, Map<Path, Edit> pending) {
    this.host = host;
    this.pending = pending;
    maker = new HookSettings(host, facts);
    PythonEnvironment environment = Objects.requireNonNull(facts.python().environment());
    site = host.real(Objects.requireNonNull(environment.site()));
    startFiles = HookFile.hasStartFiles(environment.version());
  }

  /** Whether a path has the name of one of a hook's files. */
  static boolean isPart(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.equals(HookFile.NAME)
        || name.equals(HookFile.START)
        || (name.startsWith(HookFile.MODULE) && name.endsWith(".py"));
  }

  /**
   * Settings for other machines are left as they are, an old hook is brought up to date, and an
   * empty one is removed.
   */
  List<Edit> edits(String cause, List<Action> actions) throws IOException {
    List<Hook.Setting> settings = present();
    for (Action action : actions) {
      if (action instanceof Action.SetVariable set) {
        Hook.Setting setting = maker.of(cause, set);
        settings.removeIf(old -> old.name().equals(setting.name()) && maker.isReplaced(old));
        settings.add(setting);
        explain(setting);
        variables.add(new Action.SetVariable(setting.name(), setting.value()));
      } else if (action instanceof Action.UnsetVariable unset) {
        if (settings.removeIf(old -> old.name().equals(unset.name()) && maker.isReplaced(old))) {
          reasons.add("Stop setting " + unset.name() + " when Python starts.");
          variables.add(unset);
        } else if (settings.stream().anyMatch(old -> old.name().equals(unset.name()))) {
          reasons.add(unset.name() + " is still set for other GPUs, but not for these.");
        }
      }
    }
    // The others depend on which GPUs are left visible.
    settings.sort(Comparator.comparing(setting -> !Hook.VISIBILITY.contains(setting.name())));
    if (reasons.isEmpty()) {
      reasons.add("Update rocvet's start-up file, so that this Python reads it.");
    }
    return files(settings);
  }

  /** The changes that take these causes' settings out, whichever machine they are for. */
  List<Edit> without(List<String> causes) throws IOException {
    List<Hook.Setting> settings = present();
    return settings.removeIf(setting -> causes.contains(setting.cause()))
        ? files(settings)
        : List.of();
  }

  /** What {@link #edits} has planned, in words. */
  List<String> reasons() {
    return reasons.stream().distinct().toList();
  }

  /** The same, as what becomes of each variable. */
  List<Action> variables() {
    return variables.stream().distinct().toList();
  }

  private List<Hook.Setting> present() throws IOException {
    String text = content(site.resolve(HookFile.NAME));
    List<Hook.Setting> settings = text == null ? List.of() : HookFile.parse(text);
    if (text == null || !HookFile.isOutdated(text)) {
      return new ArrayList<>(settings);
    }
    List<Hook.Setting> kept = new ArrayList<>();
    for (Hook.Setting old : settings) {
      Optional<Hook.Setting> renewed = maker.renewed(old);
      renewed.ifPresent(kept::add);
      if (renewed.isEmpty()) {
        reasons.add("Stop setting " + old.name() + " when Python starts.");
        variables.add(new Action.UnsetVariable(old.name()));
      }
    }
    if (!kept.isEmpty()) {
      reasons.add(
          "Update rocvet's start-up file, so that it applies only to this PyTorch and its GPUs.");
    }
    return kept;
  }

  /** A .start file never names a module that is not there. */
  private List<Edit> files(List<Hook.Setting> settings) throws IOException {
    Map<Path, String> wanted = new LinkedHashMap<>();
    if (startFiles) {
      // Each site has a module of its own, as a venv can see its base's.
      String module = HookFile.MODULE + UserFolders.key(site.toString());
      wanted.put(site.resolve(module + ".py"), HookFile.module());
      wanted.put(site.resolve(HookFile.NAME), HookFile.withoutCode(settings));
      wanted.put(site.resolve(HookFile.START), HookFile.start(module));
    } else {
      wanted.put(site.resolve(HookFile.NAME), HookFile.format(settings));
    }
    List<Edit> edits = new ArrayList<>();
    for (Map.Entry<Path, String> file : wanted.entrySet()) {
      String before = content(file.getKey());
      String after = settings.isEmpty() ? null : file.getValue();
      if (!Objects.equals(before, after)) {
        edits.add(Edit.ofText(host, file.getKey(), before, after));
      }
    }
    return settings.isEmpty() ? edits.reversed() : edits;
  }

  private @Nullable String content(Path file) throws IOException {
    Edit earlier = pending.get(file);
    return earlier == null ? Edit.read(host, file) : earlier.newBytes();
  }

  private void explain(Hook.Setting setting) {
    if (setting.scope() == Hook.Scope.PROGRAM) {
      reasons.addAll(SmiRepair.REASONS);
      return;
    }
    String where =
        switch (setting.scope()) {
          case ANY, PROGRAM -> "";
          case USER -> " for you";
          case FOLDER -> " on a machine that has that folder";
          case KINDS, ORDER -> " on a machine with " + Words.and(setting.terms());
        };
    reasons.add(
        "Set "
            + Shell.assignment(setting.name(), setting.value())
            + " whenever this environment's Python starts"
            + where
            + (Hook.VISIBILITY.contains(setting.name())
                ? ", unless a variable already chooses GPUs."
                : ", unless it is already set."));
    Hook.TorchBuild torch = setting.torch();
    Hook.Mask mask = setting.mask();
    if (torch != null) {
      reasons.add(
          "This applies only to torch "
              + torch.version()
              + ". After you change PyTorch, run `rocvet fix` again.");
    }
    if (mask != null) {
      reasons.add(
          "It is not set when you choose other GPUs than " + Words.and(mask.visible()) + ".");
    }
    if (setting.scope() == Hook.Scope.FOLDER) {
      reasons.add("pip and setup.py will see it. If you start cmake yourself, export it too.");
    }
  }
}
