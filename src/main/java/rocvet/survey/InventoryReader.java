package rocvet.survey;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Inventory;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.process.CapturedProcess;
import rocvet.survey.files.DistInfo;
import rocvet.survey.files.VersionFile;

/** Reads what torch.utils.collect_env tells and no cause needs. */
public final class InventoryReader {

  /** A tool that takes longer for --version is left out of the report. */
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private static final Pattern CONDA_RECORD = Pattern.compile("(.+)-([^-]+)-[^-]+\\.json");
  private static final Pattern RELEVANT =
      Pattern.compile(
          "torch|numpy|triton|optree|mypy|flake8|onnx|mkl|magma|^nvidia-|^cuda|^(?:intel-openmp|tbb)$");
  private static final Pattern DEBUG = Pattern.compile("(?m)^debug\\b[^=\\n]{0,40}= *(True|False)");
  private static final Pattern MIOPEN =
      Pattern.compile("#define MIOPEN_VERSION_(?:MAJOR|MINOR|PATCH) +([0-9]+)");

  private InventoryReader() {}

  public static Inventory read(Host host, Facts facts) {
    BackgroundTask<Optional<String>> gcc = version(host, "gcc");
    BackgroundTask<Optional<String>> clang = version(host, "clang");
    BackgroundTask<Optional<String>> cmake = version(host, "cmake");
    List<String> cpu = host.value(Path.of("/proc/cpuinfo")).orElse("").lines().toList();
    int threads = (int) cpu.stream().filter(line -> line.startsWith("processor")).count();
    String torch = facts.torch().map(Torch::versionFile).flatMap(host::value).orElse("");
    Matcher debug = DEBUG.matcher(torch);
    Map<String, String> packages = packages(host, facts.python().environment());
    return new Inventory(
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
        cpu.stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(null),
        threads == 0 ? null : threads,
        answer(gcc),
        answer(clang),
        answer(cmake),
        miopen(host, facts).orElse(null),
        debug.find() ? debug.group(1).equals("True") : null,
        VersionFile.parse(torch).get("git_version").orElse(null),
        packages);
  }

  private static BackgroundTask<Optional<String>> version(Host host, String name) {
    return new BackgroundTask<>(
        () -> {
          Optional<Path> program = host.which(name);
          return program.isEmpty()
              ? Optional.empty()
              : CapturedProcess.run(host, program.get(), List.of("--version"), LIMIT)
                  .output()
                  .lines()
                  .findFirst()
                  .filter(line -> line.length() < 200);
        });
  }

  private static @Nullable String answer(BackgroundTask<Optional<String>> work) {
    try {
      return work.await(LIMIT.plusSeconds(1)).orElse(null);
    } catch (IOException e) {
      return null;
    }
  }

  /** Only its header says it, and PyTorch's own wheels come without one. */
  private static Optional<String> miopen(Host host, Facts facts) {
    return facts
        .stack()
        .map(stack -> stack.libraries().get("libMIOpen"))
        .flatMap(
            library -> host.value(library.path().resolveSibling("../include/miopen/version.h")))
        .map(
            header ->
                MIOPEN
                    .matcher(header)
                    .results()
                    .map(part -> part.group(1))
                    .collect(Collectors.joining(".")))
        .filter(version -> !version.isEmpty());
  }

  private static Map<String, String> packages(Host host, @Nullable PythonEnvironment environment) {
    Map<String, String> versions = new TreeMap<>();
    if (environment != null) {
      for (Path site : environment.searchPath()) {
        DistInfo.in(host, site, _ -> true)
            .forEach(info -> versions.putIfAbsent(info.name(), info.version()));
      }
      for (Path entry : host.children(environment.prefix().resolve("conda-meta"), _ -> true)) {
        Matcher match = CONDA_RECORD.matcher(String.valueOf(entry.getFileName()));
        if (match.matches()) {
          versions.putIfAbsent(PythonPackage.normalName(match.group(1)), match.group(2));
        }
      }
    }
    versions.keySet().removeIf(name -> !RELEVANT.matcher(name).find());
    return Collections.unmodifiableMap(versions);
  }
}
