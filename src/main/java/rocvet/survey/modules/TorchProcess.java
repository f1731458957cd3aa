package rocvet.survey.modules;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Binding;
import rocvet.facts.Lookup;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;
import rocvet.loader.Exports;
import rocvet.loader.LinkMap;
import rocvet.survey.files.VersionFile;
import rocvet.survey.python.ImportContext;
import rocvet.survey.rocm.SdkWheels;
import rocvet.tables.LibraryNames;

/** A Python process, as it is after {@code import torch}. */
public final class TorchProcess {
  private static final List<String> WITHOUT_MODULE =
      List.of("c10", "c10_hip", "c10_cuda", "torch_cpu", "torch", "torch_python");

  private final Host host;
  private final ImportContext context;
  private final LinkMap map;
  private final VersionFile stated;
  private final List<Binding> steps = new ArrayList<>();
  private final List<Path> supply = new ArrayList<>();
  private @Nullable Boolean definesPython;

  public TorchProcess(Host host, ImportContext context) {
    this.host = host;
    this.context = context;
    map = new LinkMap(host, context.interpreter());
    Path torch = context.torch();
    stated =
        VersionFile.parse(torch == null ? "" : host.value(torch.resolve("version.py")).orElse(""));
    if (torch != null) {
      importTorch(torch);
    }
  }

  public ImportContext context() {
    return context;
  }

  /** Not to be loaded into: fork it first. */
  public LinkMap map() {
    return map;
  }

  Exports exports() {
    return map.exports();
  }

  /** What each of torch's own calls of dlopen came to. */
  List<Binding> steps() {
    return steps;
  }

  /** The folders of TheRock's wheels, or of NVIDIA's, from which this torch takes libraries. */
  List<Path> supply() {
    return supply;
  }

  /** The HIP version that torch was built with; empty unless it is a ROCm build. */
  public Optional<Version> hip() {
    return stated.get("hip").flatMap(Version::parse);
  }

  /** The ROCm release that it was built on. */
  Optional<Version> rocm() {
    return stated.get("rocm").flatMap(Version::parse).or(this::hip);
  }

  public Optional<String> version() {
    return stated.version();
  }

  public boolean isCuda() {
    return stated.get("cuda").isPresent();
  }

  /** Every library that torch asked for, each name once. */
  public List<Lookup> lookups() {
    Map<String, Lookup> lookups = new LinkedHashMap<>();
    for (Binding step : steps) {
      if (!step.file().startsWith(Objects.requireNonNull(context.torch()))) {
        String name = LibraryNames.of(step.file());
        lookups.putIfAbsent(
            name, new Lookup(name, context.torch(), step.file(), Lookup.BY_HAND, List.of(), null));
      }
      for (Lookup lookup : step.libraries()) {
        lookups.putIfAbsent(lookup.name(), lookup);
      }
    }
    return List.copyOf(lookups.values());
  }

  /** False for a script or a missing interpreter, whose symbols cannot be known. */
  boolean definesPython() {
    if (definesPython == null) {
      definesPython = context.interpreter() != null && exportsPython(context.interpreter());
    }
    return definesPython;
  }

  private boolean exportsPython(Path interpreter) {
    List<Path> files = new ArrayList<>(List.of(interpreter));
    try {
      for (Lookup lookup : map.fork().open(interpreter, false)) {
        if (lookup.path() != null) {
          files.add(lookup.path());
        }
      }
    } catch (IOException e) {
      return false;
    }
    return !map.exports().providers(List.of("Py_Initialize"), files).isEmpty();
  }

  private void importTorch(Path torch) {
    if (hip().isPresent()) {
      SdkWheels wheels = new SdkWheels(host, context.roots(), Map.of(), torch);
      supply.addAll(wheels.libraryFolders());
      if (!host.exists(torch.resolve("lib/libamdhip64.so"))) {
        preload(wheels.preloads(), true);
      }
    } else if (isCuda()) {
      preloadNvidia(torch);
    }
    load(torch.resolve("lib/libtorch_global_deps.so"), true);
    List<Path> modules =
        host.children(
            torch,
            name -> name.startsWith("_C.") && name.endsWith(".so") && !context.ignores(name));
    if (modules.isEmpty() || !load(modules.getFirst(), false)) {
      WITHOUT_MODULE.forEach(name -> load(torch.resolve("lib/lib" + name + ".so"), false));
    }
    load(torch.resolve("lib/libtorch_hip.so"), false);
  }

  /** Where its RPATH fails, a CUDA torch looks for NVIDIA's packages all along the search path. */
  private void preloadNvidia(Path torch) {
    for (Path root : context.roots()) {
      for (Path part : host.children(root.resolve("nvidia"), _ -> true)) {
        supply.add(part.resolve("lib"));
      }
      supply.add(root.resolve("cusparselt/lib"));
    }
    List<Path> files = host.children(supply, LibraryWalk::isLibraryName).toList();
    for (String own : List.of("lib/libtorch_global_deps.so", "lib/libtorch.so")) {
      preload(map.preloadsFor(torch.resolve(own), files), false);
    }
  }

  /** A preload may need one that comes after it in the list, which the real list would not. */
  private void preload(List<Path> files, boolean global) {
    for (Path file : files) {
      map.preloadsFor(file, files).forEach(first -> load(first, global));
      load(file, global);
    }
  }

  private boolean load(Path file, boolean global) {
    try {
      steps.add(map.bind(file, global));
      return true;
    } catch (IOException e) {
      // Builds differ in which of these files they have.
      return false;
    }
  }
}
