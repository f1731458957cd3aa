package rocvet.survey.rocm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DeviceCodeReader;
import rocvet.binary.DynamicSection;
import rocvet.binary.ElfFile;
import rocvet.facts.DeviceCode;
import rocvet.facts.Gap;
import rocvet.facts.HipVersions;
import rocvet.facts.Lookup;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.RocmStack;
import rocvet.facts.RocmStack.Library;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.loader.LinkMap;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.VersionFile;

/** Finds the ROCm that a torch loads, as the loader would, and reads the GPU code in it. */
public final class StackReader {
  private static final List<String> STEMS =
      List.of(
          "libamdhip64",
          "libhsa-runtime64",
          "libamd_comgr",
          "libhiprtc",
          "librocblas",
          "libhipblaslt",
          "libMIOpen",
          "librccl",
          "libaotriton_v2",
          "librocdxg");

  private final Host host;
  private final Gaps gaps;
  private final PythonEnvironment environment;
  private final Path torch;
  private final SdkWheels wheels;

  public StackReader(
      Host host,
      Gaps gaps,
      PythonEnvironment environment,
      Map<String, PythonPackage> packages,
      Path torch) {
    this.host = host;
    this.gaps = gaps;
    this.environment = environment;
    this.torch = torch;
    wheels = new SdkWheels(host, environment.searchPath(), packages, torch);
  }

  public RocmStack read(VersionFile stated, List<Path> modules) {
    RocmStack.Sdk sdk = wheels.describe().orElse(null);
    List<Lookup> lookups = importTorch(sdk == null ? List.of() : wheels.preloads(), modules);
    Map<String, Library> libraries =
        libraries(lookups, sdk == null ? List.of() : wheels.libraryFolders());
    Path kernelLibrary =
        lookups.stream()
            .filter(lookup -> lookup.name().equals("libtorch_hip.so"))
            .flatMap(lookup -> Stream.ofNullable(lookup.path()))
            .findFirst()
            .orElse(torch.resolve("lib/libtorch_hip.so"));
    DeviceCode kernels = kernels(kernelLibrary);
    if (sdk != null && kernels != null && kernels.packed()) {
      sdk = new RocmStack.Sdk(true, sdk.wanted(), sdk.folders(), sdk.deviceTargets());
    }
    Optional<Path> hip = Optional.ofNullable(libraries.get("libamdhip64")).map(Library::path);
    boolean bundled = hip.filter(path -> host.real(path).startsWith(host.real(torch))).isPresent();
    Optional<Sourced<Version>> builtOn =
        stated
            .get("rocm")
            .or(() -> stated.get("hip"))
            .flatMap(Version::parse)
            .map(
                version ->
                    new Sourced<>(
                        HipVersions.release(version), torch.resolve("version.py").toString()));
    KernelFolders folders = new KernelFolders(host, gaps, libraries, torch.resolve("lib"));
    return new RocmStack(
        hip.filter(_ -> !bundled).flatMap(this::release).or(() -> builtOn).orElse(null),
        bundled,
        libraries,
        kernels,
        folders.rocblas(),
        folders.hipblaslt(),
        folders.aotriton(),
        sdk,
        isForWsl(libraries.get("libhsa-runtime64")));
  }

  /** Opens what {@code import torch} opens, in its order. */
  private List<Lookup> importTorch(List<Path> preloads, List<Path> modules) {
    LinkMap process = new LinkMap(host, environment.interpreter());
    List<Path> files = new ArrayList<>(preloads);
    files.add(torch.resolve("lib/libtorch_global_deps.so"));
    int global = files.size();
    files.addAll(modules.subList(0, Math.min(1, modules.size())));
    files.add(torch.resolve("lib/libtorch_hip.so"));
    Map<String, Lookup> lookups = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      try {
        process
            .open(files.get(i), i < global)
            .forEach(lookup -> lookups.putIfAbsent(lookup.name(), lookup));
      } catch (IOException e) {
        // libtorch_hip.so is read again for its kernels, which reports it; the others are optional.
      }
    }
    return List.copyOf(lookups.values());
  }

  private Map<String, Library> libraries(List<Lookup> lookups, List<Path> sdkFolders) {
    List<Path> folders =
        Stream.concat(Stream.of(torch.resolve("lib")), sdkFolders.stream()).toList();
    Map<String, Library> libraries = new LinkedHashMap<>();
    for (String stem : STEMS) {
      Optional<Lookup> lookup =
          lookups.stream().filter(found -> found.name().startsWith(stem + ".so")).findFirst();
      if (lookup.isEmpty()) {
        // Some are loaded only when they are first used.
        host.children(folders, name -> name.startsWith(stem + ".so"))
            .findFirst()
            .ifPresent(path -> libraries.put(stem, new Library(path, "shipped with torch")));
      } else if (lookup.get().path() != null && lookup.get().loads()) {
        libraries.put(
            stem, new Library(lookup.get().path().normalize(), String.valueOf(lookup.get().via())));
      }
    }
    return libraries;
  }

  private Optional<Sourced<Version>> release(Path hip) {
    if (hip.toString().contains("/_rocm_sdk_core/")) {
      return wheels.release();
    }
    return InstallsReader.releaseOf(host, hip);
  }

  private @Nullable DeviceCode kernels(Path library) {
    try {
      Optional<DeviceCode> code =
          DeviceCodeReader.read(host, library)
              .filter(found -> found.packed() || found.unitCount() > 0);
      if (code.isEmpty()) {
        gaps.add(
            Gap.decisive(
                "which GPUs PyTorch was built for",
                "rocvet cannot read the GPU code in this file",
                library));
      }
      return code.orElse(null);
    } catch (IOException e) {
      gaps.decisive("which GPUs PyTorch was built for", e, library);
      return null;
    }
  }

  /** WSL's own HSA runtime is linked to DirectX. */
  private @Nullable Boolean isForWsl(@Nullable Library hsa) {
    if (hsa == null || !host.exists(Path.of("/dev/dxg"))) {
      return null;
    }
    try (BinaryFile file = host.open(hsa.path())) {
      return DynamicSection.read(new ElfFile(file)).needed().contains("libdxcore.so");
    } catch (IOException e) {
      gaps.minor("torch's HSA runtime", e, hsa.path());
      return null;
    }
  }
}
