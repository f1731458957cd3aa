package rocvet.survey;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonEnvironment.Kind;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Torch;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.Permission;
import rocvet.survey.files.Gaps;
import rocvet.survey.modules.NativeReader;
import rocvet.survey.python.ContainerWrapper;
import rocvet.survey.python.ImportContext;
import rocvet.survey.python.InstallFolders;
import rocvet.survey.python.NearbyEnvironments;
import rocvet.survey.python.PackagesReader;
import rocvet.survey.python.PipConfig;
import rocvet.survey.python.ProjectTools;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.SearchPath;
import rocvet.survey.python.SiteFolders;
import rocvet.survey.python.TorchReader;
import rocvet.survey.python.UvLock;
import rocvet.text.Shell;

/**
 * Reads a Python environment and its torch, importing nothing.
 *
 * @param alone whether it is the only one examined. One of a list that has no torch is not read
 *     further, and no others are looked for
 */
record PythonReader(Host host, Gaps gaps, boolean alone) {
  PythonSetup read(PythonChoice choice) {
    // The folders nearly always tell what the interpreter will, so reading need not wait for it.
    BackgroundTask<NativeReader> early =
        alone
            ? new BackgroundTask<>(
                () ->
                    new NativeReader(host, ImportContext.of(host, SiteFolders.guess(host, choice))))
            : null;
    Path interpreter = choice.interpreter();
    SearchPath answer = null;
    Gap failure = null;
    if (host.isLink(interpreter) && !host.exists(interpreter)) {
      String reason = "a broken link to " + host.linkTarget(interpreter).orElse(interpreter);
      failure = Gap.decisive("the Python program", reason, interpreter);
    } else if (!host.exists(interpreter)) {
      failure = Gap.minor("the Python program", "no such file", interpreter);
    } else if (choice.trust() == PythonChoice.Trust.FOREIGN) {
      failure =
          Gap.minor(
              "where Python looks for packages",
              "this Python belongs to another user, so rocvet did not run it",
              interpreter);
    } else if (choice.mayBeAsked(host)) {
      try {
        answer = SearchPath.ask(host, choice);
      } catch (IOException e) {
        failure = Gap.minor("where Python looks for packages", IoErrors.describe(e), interpreter);
      }
    }
    Optional<Gap> wrapper = ContainerWrapper.detect(host, choice, answer);
    if (wrapper.isPresent()) {
      gaps.add(wrapper.get());
      SearchPath none =
          new SearchPath(
              interpreter,
              choice.prefix(),
              answer == null ? null : answer.version(),
              List.of(),
              null,
              null,
              null,
              null);
      return new PythonSetup(describe(choice, none), Map.of(), null, false, List.of(), null);
    }
    return readPackages(choice, answer, failure, early);
  }

  /** The answer is the interpreter's, and the failure is why it gave none. */
  private PythonSetup readPackages(
      PythonChoice choice,
      @Nullable SearchPath answer,
      @Nullable Gap failure,
      @Nullable BackgroundTask<NativeReader> early) {
    if (failure != null) {
      gaps.add(failure);
    }
    SearchPath path = answer == null ? SiteFolders.guess(host, choice) : answer;
    NativeReader modules =
        alone || path.torch() != null ? readerFor(ImportContext.of(host, path), early) : null;
    PythonEnvironment environment = describe(choice, path);
    Map<String, PythonPackage> packages = PackagesReader.read(host, gaps, path.folders());
    // A torch that has lost its __init__.py is no package to Python, but it still has a version.
    Path folder =
        Optional.ofNullable(path.torch())
            .or(() -> SiteFolders.findTorch(host, path.folders()))
            .orElse(null);
    if (folder != null) {
      Torch torch = new TorchReader(host, gaps, environment, packages, folder).read().orElse(null);
      return new PythonSetup(
          environment,
          packages,
          torch,
          false,
          shadowed(environment, torch),
          modules == null ? null : modules.await(gaps));
    }
    boolean absent =
        !isUnreadable(path)
            && (!host.exists(choice.interpreter()) || isWhole(path, answer != null, failure));
    return new PythonSetup(
        environment,
        packages,
        null,
        absent,
        absent && alone ? NearbyEnvironments.find(host, path.prefix()) : List.of(),
        modules == null ? null : modules.await(gaps));
  }

  /** The torches later on the search path, which the one that is imported hides. */
  private List<PythonSetup.Nearby> shadowed(PythonEnvironment environment, @Nullable Torch torch) {
    if (torch == null) {
      return List.of();
    }
    Set<Path> seen = new HashSet<>(Set.of(host.real(torch.path())));
    List<PythonSetup.Nearby> hidden = new ArrayList<>();
    for (Path site : environment.searchPath()) {
      Path other = site.resolve("torch");
      if (host.exists(other.resolve("__init__.py")) && seen.add(host.real(other))) {
        Path where = site.equals(environment.site()) ? environment.prefix() : site;
        NearbyEnvironments.buildOf(host, other)
            .ifPresent(version -> hidden.add(new PythonSetup.Nearby(where, version)));
      }
    }
    return List.copyOf(hidden);
  }

  private NativeReader readerFor(
      ImportContext context, @Nullable BackgroundTask<NativeReader> early) {
    try {
      NativeReader started = early == null ? null : early.await(Duration.ofSeconds(10));
      if (started != null && started.isFor(context)) {
        return started;
      }
    } catch (IOException e) {
      // The guess is only a head start.
    }
    return new NativeReader(host, context);
  }

  private boolean isUnreadable(SearchPath path) {
    for (Path folder : path.folders()) {
      Path torch = folder.resolve("torch");
      if (host.access(torch.resolve("version.py")) == Permission.DENIED
          && String.valueOf(folder.getFileName()).endsWith("-packages")) {
        gaps.add(Gap.decisive("torch", "permission denied", torch));
        return true;
      }
      if (host.isLink(torch) && !host.exists(torch)) {
        gaps.add(
            Gap.decisive(
                "torch", "a broken link to " + host.linkTarget(torch).orElse(torch), torch));
        return true;
      }
    }
    return false;
  }

  /** The failure is why an interpreter that should have been asked gave no answer. */
  private boolean isWhole(SearchPath path, boolean asked, @Nullable Gap failure) {
    if (failure != null) {
      gaps.add(
          Gap.decisive(
              "torch",
              "it is not in the usual folders, and Python could not be asked",
              path.prefix()));
    } else if (path.doubt() != null) {
      Gap gap =
          Gap.decisive(
              "torch", "it is not in the usual folders, but " + path.doubt(), path.interpreter());
      gaps.add(
          asked ? gap : gap.tryInstead("rocvet check --python " + Shell.quote(path.interpreter())));
    }
    return failure == null && path.doubt() == null;
  }

  private PythonEnvironment describe(PythonChoice choice, SearchPath path) {
    Path prefix = path.prefix();
    Kind kind;
    if (host.exists(prefix.resolve("pyvenv.cfg"))) {
      kind = SiteFolders.venvConfig(host, prefix).containsKey("uv") ? Kind.UV : Kind.VENV;
    } else if (host.exists(prefix.resolve("conda-meta"))) {
      kind = Kind.CONDA;
    } else {
      kind = prefix.toString().contains("pyenv/versions/") ? Kind.PYENV : Kind.SYSTEM;
    }
    Path site = path.site();
    Path lock = prefix.resolveSibling("uv.lock");
    return new PythonEnvironment(
        path.interpreter(),
        prefix,
        choice.why(),
        kind,
        path.version(),
        path.folders(),
        site,
        host.isWritable(site != null && host.exists(site) ? site : prefix),
        !kind.isVirtual()
            && path.library() != null
            && host.exists(path.library().resolve("EXTERNALLY-MANAGED")),
        kind == Kind.CONDA ? condaProgram(prefix) : null,
        kind == Kind.UV && host.exists(lock) ? lock : null,
        choice.notebook() == null ? null : choice.notebook().fact(host),
        InstallFolders.unfinished(
                host, InstallFolders.of(host, kind.isVirtual(), site, path.folders()))
            .orElse(null),
        host.exists(prefix.resolve(PipConfig.FILE))
            ? PipConfig.guard(host, prefix).orElse(null)
            : null,
        kind.isVirtual()
                && path.torch() != null
                && (host.exists(lock) || host.variable(UvLock.ENVIRONMENT).isPresent())
            ? UvLock.withoutRocm(host, prefix, path.version()).orElse(null)
            : null,
        ProjectTools.of(host, prefix).orElse(null),
        kind.isVirtual()
            && site != null
            && host.exists(site)
            && !host.real(site).resolve("../../..").normalize().equals(host.real(prefix)));
  }

  /** The history names the program that made the environment. */
  private String condaProgram(Path prefix) {
    String command =
        host.value(prefix.resolve("conda-meta/history"))
            .orElse("")
            .lines()
            .filter(line -> line.startsWith("# cmd:"))
            .findFirst()
            .orElse("");
    return Stream.of("micromamba", "mamba")
        .filter(name -> command.contains("/" + name + " ") || command.contains(" " + name + " "))
        .findFirst()
        .orElse("conda");
  }
}
