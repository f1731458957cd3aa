package rocvet.commands.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.remedies.ProjectToml;
import rocvet.facts.Requirement;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.repair.Distribution;
import rocvet.repair.Edit;
import rocvet.repair.InstallFolder;
import rocvet.repair.PipGuardEdits;
import rocvet.survey.python.PipConfig;
import rocvet.survey.python.UvLock;
import rocvet.text.Shell;
import rocvet.text.Words;

/** Keeps later commands from undoing an install: by the pip guard, or by a uv project's files. */
final class Lasting {
  private static final String BACK = " can bring the CUDA build back";

  private final Host host;
  private final Path prefix;
  private final Plan plan;
  private final PipGuardEdits guard;
  private final @Nullable UvProject project;
  private final boolean pin;

  /** Why the guard, or in a project the edit, cannot be made; null if it can. */
  private final @Nullable String obstacle;

  /**
   * For the environment in that folder, which may be still to make.
   *
   * @param ownSite whether the packages go into that folder, and not into the user's own site
   */
  Lasting(Host host, Path prefix, boolean ownSite, Plan plan, boolean pin, boolean hasUv) {
    this.host = host;
    this.prefix = prefix;
    this.plan = plan;
    this.pin = pin;
    guard = new PipGuardEdits(host, prefix);
    project = UvProject.of(host, prefix).orElse(null);
    if (project == null) {
      obstacle = ownSite ? guardObstacle() : "this Python has no pip.conf that is yours alone";
    } else if (!hasUv) {
      obstacle = "uv is not on PATH";
    } else if (plan.index().url().isEmpty()) {
      obstacle = "rocvet does not know this torch's index, which --index-url names";
    } else {
      obstacle =
          plan.index().withoutLogin().isEmpty() ? "this index's address holds a secret" : null;
    }
  }

  /** The stack's own packages among these, torch first. */
  static List<Requirement> pins(List<Distribution> packages) {
    return packages.stream()
        .filter(each -> ProjectToml.isRocms(each.name(), each.version()))
        .sorted(
            Comparator.comparing((Distribution each) -> !each.name().startsWith("torch"))
                .thenComparing(Distribution::name))
        .map(each -> ProjectToml.pin(each.name(), each.version()))
        .toList();
  }

  boolean editsProject() {
    return project != null && pin && obstacle == null;
  }

  /** Fails before any download if the project needs an edit that is not for rocvet to make. */
  void require(Installed installed) {
    List<Requirement> pins = foreseen(installed);
    if (project != null && editsProject() && !project.locks(pins)) {
      project.edited(toml(pins));
    }
  }

  /** The files that it writes. */
  List<Path> files() {
    return !pin || obstacle != null
        ? List.of()
        : project == null ? List.of(guard.config(), guard.file()) : project.files();
  }

  /** The plan's line on it. */
  String describe(boolean withUv) {
    if (project != null) {
      return editsProject()
          ? "edit "
              + Words.and(project.files())
              + ", so that `uv run` keeps this build. That holds for all who share the project on"
              + " Linux"
          : "no: `uv run` and `uv sync`" + BACK + ", as " + why();
    }
    if (!pin || obstacle != null) {
      return "no: `pip install -U torch`" + BACK + ", as " + why();
    }
    String pins = "pin these versions in " + guard.config() + ", so that pip keeps them";
    if (withUv) {
      return pins
          + ". uv does not read that, so `uv pip install -U`"
          + BACK
          + ", unless you add -c "
          + Shell.quote(guard.file());
    }
    return pins
        + PipConfig.overridingVariable(host)
            .map(name -> ". But while " + name + " is set, an upgrade" + BACK)
            .orElse("");
  }

  /** What else the user should know of it. */
  List<String> notes(Requirements wanted, Installed installed) {
    List<String> notes = new ArrayList<>();
    if (project == null) {
      if (prefix.endsWith(".venv") && host.exists(prefix.resolveSibling(UvLock.PROJECT))) {
        notes.add(
            "If you use `uv run` here, it" + BACK + ". After `uv lock`, rocvet can prevent that.");
      }
      return notes;
    }
    if (editsProject()) {
      for (Requirement cap : project.caps()) {
        if (foreseen(installed).stream()
            .anyMatch(
                own -> own.name().equals(cap.name()) && !cap.admits(own.pinned().orElse("")))) {
          notes.add("The project's " + cap + " will no longer hold on Linux.");
        }
      }
      if (plan.index().hasSecrets()) {
        notes.add(
            "The login is not saved. uv takes it from UV_INDEX_ROCM_USERNAME and"
                + " UV_INDEX_ROCM_PASSWORD.");
      }
    }
    if (!wanted.packages().isEmpty()) {
      notes.add("`uv sync` removes what pyproject.toml does not list. `uv add` lists a package.");
    }
    return notes;
  }

  /** For the packages as they will be. A guard that is there is never left to go stale. */
  List<Edit> edits(
      List<Distribution> packages, PackageTool tool, InstallFolder folder, @Nullable Version python)
      throws IOException {
    List<Edit> edits = new ArrayList<>();
    boolean guarded = PipConfig.guard(host, prefix).isPresent();
    if (project == null && pin && obstacle == null) {
      edits.addAll(guard.holding(PipGuardEdits.pins(packages)));
    } else if (guarded) {
      boolean renew = pin && guardObstacle() == null;
      edits.addAll(guard.holding(renew ? PipGuardEdits.pins(packages) : List.of()));
    }
    List<Requirement> pins = pins(packages);
    if (project != null && editsProject() && !project.locks(pins)) {
      edits.addAll(project.edits(toml(pins), plan.index(), tool, folder, python));
    }
    return edits;
  }

  /** The stack's packages, as far as they are known before the fetch. */
  private List<Requirement> foreseen(Installed installed) {
    Stream<Requirement> planned =
        plan.pins().stream()
            .flatMap(each -> each.pinned().map(at -> ProjectToml.pin(each.name(), at)).stream());
    Stream<Requirement> rest =
        plan.torch().isPresent()
            ? plan.brought().stream().map(name -> new Requirement(name, List.of(), List.of(), ""))
            : pins(installed.own()).stream().filter(each -> !plan.replaced().contains(each.name()));
    return Stream.concat(planned, rest).toList();
  }

  private ProjectToml toml(List<Requirement> pins) {
    PackageIndex index = plan.index();
    return new ProjectToml(pins, index.withoutLogin().orElseThrow(), !index.wheels().isEmpty());
  }

  private String why() {
    return Optional.ofNullable(obstacle).filter(_ -> pin).orElse("you gave --no-pin");
  }

  private @Nullable String guardObstacle() {
    try {
      guard.holding(List.of("torch"));
      return !host.exists(prefix) || host.isWritable(prefix) ? null : prefix + " is read-only";
    } catch (IOException e) {
      return IoErrors.describe(e);
    }
  }
}
