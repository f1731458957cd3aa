package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;
import rocvet.facts.Torch.Backend;
import rocvet.facts.Torch.Flavour;
import rocvet.facts.Torch.Placement;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.VersionFile;
import rocvet.survey.rocm.MiopenFolders;
import rocvet.survey.rocm.StackReader;

/** Tells which torch a folder holds. */
public record TorchReader(
    Host host,
    Gaps gaps,
    PythonEnvironment environment,
    Map<String, PythonPackage> packages,
    Path folder) {
  private static final Pattern NATIVE_MODULE =
      Pattern.compile("_C\\.cpython-([0-9])([0-9]{1,2})[a-z]*-.*\\.so");
  private static final Pattern CONDA_RECORD =
      Pattern.compile(
          "(pytorch|libtorch|pytorch-cuda|pytorch-gpu|pytorch-cpu|pytorch-mutex|cpuonly|torchvision|torchaudio|torchtriton)-[^-]+-[^-]+\\.json");

  public Optional<Torch> read() {
    Path file = folder.resolve("version.py");
    String problem = "it does not state the version and the build";
    VersionFile stated = VersionFile.parse("");
    try {
      stated = VersionFile.parse(host.text(file));
    } catch (IOException e) {
      problem = IoErrors.describe(e);
    }
    String version =
        stated
            .version()
            .or(() -> Optional.ofNullable(packages.get("torch")).map(PythonPackage::version))
            .orElse(null);
    Optional<Backend> statedBackend = backend(stated);
    Backend backend = statedBackend.or(this::backendByLibraries).orElse(null);
    if (version == null || backend == null) {
      gaps.add(Gap.decisive("PyTorch's version and build", problem, file));
      return Optional.empty();
    }
    if (stated.version().isEmpty() || statedBackend.isEmpty()) {
      // torch imports this file, so it may not start at all.
      gaps.add(Gap.decisive("PyTorch's own record of its build", problem, file));
    }
    List<Path> modules =
        host.children(folder, name -> name.startsWith("_C.") && name.endsWith(".so"));
    RocmStack stack =
        backend == Backend.ROCM
            ? new StackReader(host, gaps, environment, packages, folder).read(stated, modules)
            : null;
    Placement placement = placement();
    List<String> conda = placement == Placement.ENVIRONMENT ? condaPackages() : List.of();
    return Optional.of(
        new Torch(
            folder,
            host.real(folder),
            version,
            backend,
            stated.get(backend == Backend.ROCM ? "hip" : "cuda").orElse(null),
            flavour(version, stack, conda),
            placement,
            host.isWritable(folder.resolveSibling(".")) && host.isWritable(folder),
            builtFor(modules),
            conda,
            stack,
            stack == null ? List.of() : MiopenFolders.read(host)));
  }

  private static Optional<Backend> backend(VersionFile stated) {
    if (stated.get("hip").isPresent()) {
      return Optional.of(Backend.ROCM);
    }
    if (stated.get("cuda").isPresent()) {
      return Optional.of(Backend.CUDA);
    }
    boolean whole = stated.constants().keySet().containsAll(List.of("cuda", "hip"));
    return whole ? Optional.of(Backend.CPU) : Optional.empty();
  }

  private Optional<Backend> backendByLibraries() {
    return Stream.of(
            Map.entry("hip", Backend.ROCM),
            Map.entry("cuda", Backend.CUDA),
            Map.entry("cpu", Backend.CPU))
        .filter(kind -> host.exists(folder.resolve("lib/libtorch_" + kind.getKey() + ".so")))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Empty if some module serves any Python. */
  private static List<Version> builtFor(List<Path> modules) {
    List<Version> pythons = new ArrayList<>();
    for (Path module : modules) {
      Matcher match = NATIVE_MODULE.matcher(String.valueOf(module.getFileName()));
      if (!match.matches()) {
        return List.of();
      }
      pythons.add(Version.of(match.group(1) + "." + match.group(2)));
    }
    return pythons;
  }

  private Placement placement() {
    Path site = host.real(folder.resolveSibling("."));
    boolean installed = String.valueOf(site.getFileName()).endsWith("-packages");
    if (environment.site() != null && site.equals(host.real(environment.site()))) {
      return Placement.ENVIRONMENT;
    } else if (SiteFolders.pythonPath(host).stream().map(host::real).anyMatch(site::equals)) {
      return Placement.PYTHONPATH;
    } else if (!installed) {
      return Placement.EDITABLE;
    } else if (SiteFolders.userBase(host)
        .filter(base -> site.startsWith(host.real(base).resolve("lib")))
        .isPresent()) {
      return Placement.USER_SITE;
    }
    return site.startsWith(host.real(environment.prefix()))
        ? Placement.ENVIRONMENT
        : Placement.INHERITED;
  }

  /** pip can have replaced conda's torch and left its record behind. */
  private List<String> condaPackages() {
    PythonPackage listed = packages.get("torch");
    if (listed != null && ("pip".equals(listed.installer()) || "uv".equals(listed.installer()))) {
      return List.of();
    }
    List<String> names =
        host
            .children(
                environment.prefix().resolve("conda-meta"),
                name -> name.contains("torch") || name.startsWith("cpuonly"))
            .stream()
            .map(record -> CONDA_RECORD.matcher(String.valueOf(record.getFileName())))
            .filter(Matcher::matches)
            .map(match -> match.group(1))
            .toList();
    return names.contains("pytorch") ? names : List.of();
  }

  private Flavour flavour(String version, @Nullable RocmStack stack, List<String> conda) {
    String local = PythonPackage.localPart(version);
    RocmStack.Sdk sdk = stack == null ? null : stack.sdk();
    if (!conda.isEmpty()) {
      return Flavour.CONDA;
    } else if (sdk != null && !local.matches("rocm[0-9]+\\.[0-9]+")) {
      return sdk.multiArch() ? Flavour.THEROCK_MULTI_ARCH : Flavour.THEROCK_FAMILY;
    } else if (local.matches("rocm6\\.[0-9]\\.[0-9]") && !local.equals("rocm6.2.4")) {
      // AMD's older wheels have no commit in their version, and PyTorch has one such index.
      return Flavour.RADEON;
    } else if (local.matches("cpu|cu[0-9]+|rocm[0-9.]+")) {
      return Flavour.PYTORCH_ORG;
    } else if (local.matches("rocm[0-9.]+\\.(lw|git).*")) {
      return Flavour.RADEON;
    }
    return folder.startsWith("/usr/lib") || folder.startsWith("/usr/lib64")
        ? Flavour.DISTRIBUTION
        : Flavour.OTHER;
  }
}
