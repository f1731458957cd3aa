package rocvet.commands.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Inventory;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.runtime.Prediction;
import rocvet.text.Shell;
import rocvet.text.Words;

/** What torch.utils.collect_env tells on a ROCm machine, under the names that maintainers know. */
final class EnvironmentRows {
  private static final String UNKNOWN = "unknown";

  private final Map<String, String> rows = new LinkedHashMap<>();
  private final Facts facts;
  private final Inventory inventory;

  private EnvironmentRows(Report report) {
    facts = report.facts();
    inventory = report.snapshot().inventory();
  }

  static Map<String, String> of(Report report) {
    EnvironmentRows all = new EnvironmentRows(report);
    all.row("Host", report.snapshot().node());
    all.torch();
    all.system();
    all.gpus(report.diagnosis().prediction());
    all.row(
        "Taken by", "rocvet " + Objects.toString(report.snapshot().writer(), "of unknown version"));
    return all.rows;
  }

  /** Versions by name. */
  static Map<String, String> packages(Report report) {
    Map<String, String> versions = new TreeMap<>(report.snapshot().inventory().packages());
    NativeCode code = report.facts().python().nativeCode();
    for (NativePackage found : code == null ? List.<NativePackage>of() : code.packages()) {
      if (found.related() && found.version() != null) {
        versions.put(found.name(), found.version());
      }
    }
    report
        .facts()
        .python()
        .packages()
        .values()
        .forEach(found -> versions.put(found.name(), found.version()));
    return versions;
  }

  private void torch() {
    Torch torch = facts.python().torch();
    if (torch == null) {
      row("PyTorch version", facts.python().torchAbsent() ? "not installed" : UNKNOWN);
      return;
    }
    row("PyTorch version", torch.version());
    row("PyTorch commit", inventory.torchCommit());
    row(
        "Is debug build",
        inventory.torchDebug() == null ? UNKNOWN : python(inventory.torchDebug()));
    String toolkit = Objects.toString(torch.toolkit(), UNKNOWN);
    row("CUDA used to build PyTorch", torch.backend() == Torch.Backend.CUDA ? toolkit : "N/A");
    row("ROCM used to build PyTorch", torch.backend() == Torch.Backend.ROCM ? toolkit : "N/A");
  }

  private void system() {
    Platform platform = facts.platform();
    row(
        "OS",
        (platform.distribution() == null ? UNKNOWN : platform.distribution().name())
            + " ("
            + platform.architecture()
            + ")");
    row("GCC version", tool(inventory.gcc(), "gcc "));
    row("Clang version", tool(inventory.clang(), "clang version "));
    row("CMake version", tool(inventory.cmake(), "cmake "));
    String libc = Objects.toString(platform.libc(), UNKNOWN);
    row("Libc version", libc + (platform.glibc() == null ? "" : "-" + platform.glibc()));
    PythonEnvironment environment = facts.python().environment();
    row(
        "Python version",
        environment == null ? UNKNOWN : Objects.toString(environment.version(), UNKNOWN));
    row(
        "Python platform",
        "Linux-"
            + Objects.toString(platform.kernel(), UNKNOWN)
            + "-"
            + platform.architecture()
            + (platform.glibc() == null ? "" : "-with-glibc" + platform.glibc()));
    row(
        "CPU",
        Objects.toString(inventory.cpu(), UNKNOWN)
            + (inventory.cpuThreads() == null
                ? ""
                : ", " + Words.count(inventory.cpuThreads(), "thread")));
  }

  private void gpus(Prediction prediction) {
    RocmStack stack = facts.stack().orElse(null);
    boolean known =
        facts.hardware().nodesKnown()
            && facts.assumed().isEmpty()
            && facts.platform().wsl() == null;
    boolean loads =
        Optional.ofNullable(facts.python().nativeCode()).stream()
            .flatMap(code -> code.packages().stream())
            .filter(NativePackage::isTorch)
            .flatMap(found -> found.troubled().stream())
            .allMatch(module -> module.optional() || module.binds());
    boolean cpu =
        facts
            .torch()
            .filter(
                torch ->
                    torch.backend() == Torch.Backend.CPU
                        || (torch.backend() == Torch.Backend.CUDA && !facts.hardware().nvidia()))
            .isPresent();
    row(
        "Is CUDA available (predicted)",
        !loads
            ? "torch will not load"
            : cpu
                ? python(false)
                : stack == null || !known
                    ? UNKNOWN
                    : python(prediction.blocker() == null && !prediction.visible().isEmpty()));
    Map<String, Integer> models = facts.hardware().models();
    row(
        "GPU models and configuration",
        models.isEmpty()
            ? facts.hardware().cardsKnown() && facts.platform().wsl() == null
                ? "no AMD GPU"
                : UNKNOWN
            : Words.list(
                models.entrySet().stream()
                    .map(model -> model.getValue() + " x " + model.getKey())
                    .toList()));
    if (stack != null) {
      String release = facts.runtime().map(Version::toString).orElse(UNKNOWN);
      row("HIP runtime version", release);
      boolean withRuntime = stack.bundled() || stack.sdk() != null;
      row(
          "MIOpen runtime version",
          Objects.toString(inventory.miopen(), withRuntime ? "that of ROCm " + release : UNKNOWN));
    }
    row(
        "Caching allocator config",
        Stream.of("PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_HIP_ALLOC_CONF")
            .flatMap(
                name ->
                    facts
                        .variables()
                        .get(name)
                        .map(value -> Shell.assignment(name, value))
                        .stream())
            .reduce((one, other) -> one + " " + other)
            .orElse("N/A"));
  }

  private void row(String name, @Nullable String value) {
    if (value != null) {
      rows.put(name, value);
    }
  }

  private static String python(boolean truth) {
    return truth ? "True" : "False";
  }

  /** A tool's version line less its name, as collect_env prints it. */
  private static String tool(@Nullable String line, String name) {
    if (line == null) {
      return "not found";
    }
    return line.startsWith(name) ? line.substring(name.length()) : line;
  }
}
