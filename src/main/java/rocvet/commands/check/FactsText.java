package rocvet.commands.check;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.BuildTools;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Driver;
import rocvet.facts.Facts;
import rocvet.facts.KernelFiles;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.RocmInstall;
import rocvet.facts.RocmStack;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.output.Screen;
import rocvet.snapshot.ComparedFacts;
import rocvet.snapshot.Difference.Topic;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The facts, for {@code -v}. A new one comes here through {@link ComparedFacts#detailsOf}. */
public final class FactsText {
  private static final List<String> ALWAYS_SHOWN =
      List.of("PATH", "LD_LIBRARY_PATH", "CUDA_HOME", "ROCM_PATH", "HSA_FORCE_FINE_GRAIN_PCIE");

  private final Screen screen;
  private final Facts facts;
  private final Map<String, ComparedFacts.ComparedFact> details;

  public FactsText(Screen screen, Facts facts) {
    this.screen = screen;
    this.facts = facts;
    details = ComparedFacts.detailsOf(facts);
  }

  public void write() {
    system(facts.platform(), facts.driver());
    details(Topic.GPUS, Topic.DRIVER, Topic.SYSTEM);
    access(facts.access());
    heading("ROCm installs");
    if (facts.installs().isEmpty()) {
      screen.line("  none");
    }
    for (RocmInstall install : facts.installs()) {
      String release = install.release().map(Version::toString).orElse("version unknown");
      row(release, install.root() + " (" + install.layout() + ")");
    }
    variables(facts.variables());
    Optional.ofNullable(facts.python().environment()).ifPresent(this::python);
    details(Topic.PACKAGES, Topic.PATHS);
    facts.stack().ifPresentOrElse(this::stack, () -> details(Topic.TORCH));
    Optional.ofNullable(facts.build().tools()).ifPresent(this::tools);
  }

  private void tools(BuildTools tools) {
    for (BuildTools.Sdk sdk : tools.sdks().values()) {
      if (sdk.exists()) {
        heading("SDK in " + sdk.root());
        row("hipcc", Objects.toString(sdk.hipcc(), "none"));
        row("clang", Objects.toString(sdk.clang(), "none"));
        row("device libraries", Objects.toString(sdk.deviceLibs(), "none"));
        row("missing headers", listOrNone(sdk.missingHeaders()));
        row("missing packages", listOrNone(sdk.missingPackages()));
      }
    }
    if (!tools.gccs().isEmpty()) {
      heading("GCC, in clang's order");
    }
    for (var gcc : tools.gccs()) {
      row(gcc.version().toString(), gcc.folder() + (gcc.headers() ? "" : " (no C++ headers)"));
    }
  }

  private void system(Platform platform, Driver driver) {
    heading("System");
    row(
        "distribution",
        Optional.ofNullable(platform.distribution())
            .map(Platform.Distribution::name)
            .orElse("unknown"));
    row("kernel", Objects.toString(platform.kernel(), "unknown") + " " + platform.architecture());
    row(
        "C library",
        Objects.toString(platform.libc(), "unknown")
            + (platform.glibc() == null ? "" : " " + platform.glibc()));
    row(
        "container",
        platform.container() == null
            ? "none"
            : platform.container().value() + " (" + platform.container().source() + ")");
    row("WSL", platform.wsl() == null ? "no" : "yes");
    row("Slurm job", Objects.toString(platform.slurmJob(), "none"));
    row("modules", listOrNone(platform.modules()));
    row(
        "memory",
        size(platform.memoryBytes()) + "; /dev/shm " + size(platform.sharedMemoryBytes()));
    row(
        "amdgpu",
        driver.loaded() == null
            ? "unknown"
            : !driver.loaded()
                ? "not loaded"
                : driver.outOfTree()
                    ? "loaded, AMD's own " + Objects.toString(driver.version(), "")
                    : "loaded, the kernel's own");
    driver
        .blockers()
        .forEach(blocker -> row("blocked by", blocker.text() + " (" + blocker.source() + ")"));
    Driver.Dkms dkms = driver.dkms();
    row(
        "DKMS",
        dkms == null
            ? "none"
            : dkms.version() + (dkms.module() == null ? ", not built for this kernel" : ", built"));
    row(
        "Secure Boot",
        driver.signatureEnforced() == null
            ? "off, or not shown"
            : driver.signatureEnforced().value());
    facts.hardware().gpus().stream()
        .filter(gpu -> gpu.firmware().mec() != null || gpu.firmware().mes() != null)
        .map(
            gpu ->
                gpu.name()
                    + ": MEC "
                    + hex(gpu.firmware().mec())
                    + ", MES "
                    + hex(gpu.firmware().mes()))
        .distinct()
        .forEach(text -> row("firmware", text));
  }

  private void access(DeviceAccess access) {
    heading("Access");
    DeviceAccess.User user = access.user();
    row(
        "user",
        user == null
            ? "unknown"
            : Objects.toString(user.name(), "no name") + " (uid " + user.uid() + ")");
    row("groups", user == null ? "unknown" : Words.list(user.groups()));
    Stream.concat(Stream.ofNullable(access.kfd()), access.render().values().stream())
        .forEach(
            node -> {
              DeviceAccess.Mode mode = node.mode();
              String state =
                  switch (node.state()) {
                    case OPEN ->
                        "open"
                            + (mode == null || user == null
                                ? ""
                                : " through " + mode.grant(user).orElse("an access control list"));
                    case MISSING -> "missing";
                    case DENIED -> "denied";
                    case BLOCKED -> "blocked by a device cgroup";
                    case FAILED -> "fails: " + node.error();
                  };
              row(node.path().toString(), state + (mode == null ? "" : " (" + mode + ")"));
            });
  }

  private void variables(Variables variables) {
    heading("Variables");
    Set<String> names = new LinkedHashSet<>(ALWAYS_SHOWN);
    names.addAll(variables.values().keySet());
    for (String name : names) {
      String origins =
          variables.origins(name).stream()
              .map(line -> "   " + screen.style().abbreviate(line.source()))
              .collect(Collectors.joining());
      screen.line(
          "  "
              + variables
                  .get(name)
                  .map(value -> Shell.assignment(name, value))
                  .orElse(name + " is not set")
              + origins
              + variables
                  .hook()
                  .source(name)
                  .map(hook -> "   " + screen.style().abbreviate(hook))
                  .orElse("")
              + (name.equals("ROCM_ROOT") ? "   (PyTorch ignores it, and reads ROCM_PATH)" : ""));
    }
  }

  private void python(PythonEnvironment environment) {
    heading("Python");
    row("environment", environment.prefix() + (environment.writable() ? "" : " (read-only)"));
    environment.searchPath().forEach(folder -> row("searches", folder.toString()));
    facts
        .torch()
        .ifPresent(
            torch -> {
              row(
                  "torch in",
                  torch.path()
                      + " ("
                      + torch.placement().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                      + ")");
              row(
                  "build",
                  torch.backend()
                      + (torch.toolkit() == null ? "" : " " + torch.toolkit())
                      + ", from "
                      + torch.flavour());
            });
    facts.python().packages().values().forEach(found -> row(found.name(), found.version()));
  }

  private void stack(RocmStack stack) {
    heading("ROCm that PyTorch loads");
    stack
        .libraries()
        .forEach((stem, library) -> row(stem, library.path() + " (" + library.via() + ")"));
    details(Topic.TORCH);
    row("rocBLAS's", targets(stack.rocblas()));
    row("hipBLASLt's", targets(stack.hipblaslt()));
    row("AOTriton's", targets(stack.aotriton()));
  }

  private String targets(@Nullable KernelFiles files) {
    return Optional.ofNullable(files)
        .flatMap(found -> found.under(facts.variables()))
        .map(folder -> listOrNone(folder.targets()))
        .orElse("no folder of them");
  }

  private void details(Topic... topics) {
    details.forEach(
        (subject, fact) -> {
          if (List.of(topics).contains(fact.topic())) {
            row(subject, fact.shown());
          }
        });
  }

  private void heading(String text) {
    screen.end();
    screen.bold(text).end();
  }

  private void row(String name, String value) {
    screen.line("  " + Screen.pad(name, 20) + " " + screen.style().abbreviate(value));
  }

  private static String listOrNone(@Nullable Collection<?> items) {
    return items == null || items.isEmpty() ? "none" : Words.list(items);
  }

  private static String size(@Nullable Long bytes) {
    return bytes == null ? "unknown" : Words.size(bytes);
  }

  private static String hex(@Nullable Long version) {
    return version == null ? "unknown" : "0x" + Long.toHexString(version);
  }
}
