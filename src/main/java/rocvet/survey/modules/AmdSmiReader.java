package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Lookup;
import rocvet.facts.NativeCode;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.loader.Exports;
import rocvet.survey.modules.AmdSmiSearch.Redirect;
import rocvet.tables.LibraryNames;

/** Holds the amdsmi package against the library that it will load, and against torch's. */
record AmdSmiReader(Host host, TorchProcess process) {
  private static final String WRAPPER = "amdsmi/amdsmi_wrapper.py";

  /** Null unless it is installed beside a ROCm torch. */
  NativeCode.@Nullable AmdSmi read() {
    Path wrapper = process.hip().isEmpty() ? null : find(WRAPPER);
    NativeCode.AmdSmi afterTorch = wrapper == null ? null : examine(wrapper, false);
    if (wrapper == null || afterTorch == null || afterTorch.works() || !isImportedAtStart()) {
      return afterTorch;
    }
    NativeCode.AmdSmi beforeTorch = examine(wrapper, true);
    return beforeTorch != null && beforeTorch.works() ? beforeTorch : afterTorch;
  }

  /** Null unless the package, which is given, is at fault, or vLLM needs it. */
  NativeCode.@Nullable AmdSmiSupply supply(NativeCode.@Nullable AmdSmi present) {
    if (process.hip().isEmpty()) {
      return null;
    }
    Path vllm = vllm();
    if (vllm == null && (present == null || present.works())) {
      return null;
    }
    boolean installed = present != null || find("amdsmi") != null || metadata("amdsmi") != null;
    for (Path root : rocmRoots(present)) {
      Path folder = root.resolve("share/amd_smi");
      for (boolean first : List.of(false, true)) {
        NativeCode.AmdSmi own = examine(folder.resolve(WRAPPER), first);
        if (own != null && own.works()) {
          return new NativeCode.AmdSmiSupply(installed, vllm, folder, first, asksTorch(vllm));
        }
      }
    }
    return new NativeCode.AmdSmiSupply(installed, vllm, null, false, asksTorch(vllm));
  }

  /** vLLM's way round amdsmi is for WSL, and tests for a ROCm torch. */
  private @Nullable Boolean asksTorch(@Nullable Path vllm) {
    return (vllm == null || !vllm.endsWith("__init__.py"))
        ? null
        : host.value(vllm)
            .map(source -> Stream.of("wsl", "WSL", "version.hip").anyMatch(source::contains))
            .orElse(null);
  }

  /** torch 2.4 sets one flag for both packages; later ones ask which build they are first. */
  boolean isMistakenForNvml() {
    return process.hip().isPresent()
        && process.version().filter(version -> version.startsWith("2.4.")).isPresent()
        && (find("pynvml.py") != null || find("pynvml/__init__.py") != null)
        && find("amdsmi/__init__.py") == null
        && !torchSource().contains("if not _version.hip");
  }

  private NativeCode.@Nullable AmdSmi examine(Path wrapper, boolean beforeTorch) {
    String source = host.value(wrapper).orElse("");
    if (!source.contains(AmdSmiSearch.LIBRARY)) {
      return null;
    }
    String torch = torchSource();
    boolean tolerant = source.contains("_MissingLibrary") || torch.contains("(KeyError, OSError)");
    Path library =
        new AmdSmiSearch(host, process, wrapper, source)
            .library(beforeTorch ? Redirect.NONE : redirect(torch));
    if (library == null) {
      return new NativeCode.AmdSmi(wrapper, null, List.of(), tolerant, null);
    }
    // A binding that is indented is inside a try block, and may fail.
    List<String> bound =
        Pattern.compile("(?m)^\\w+ = _libraries\\[.libamd_smi[^]\\n]+]\\.(\\w+)")
            .matcher(source)
            .results()
            .map(match -> match.group(1))
            .toList();
    Set<String> offered = process.exports().providers(bound, List.of(library)).keySet();
    return new NativeCode.AmdSmi(
        wrapper,
        library,
        bound.stream().filter(name -> !offered.contains(name)).toList(),
        tolerant,
        beforeTorch ? null : rival(library));
  }

  private Redirect redirect(String torch) {
    boolean recent =
        process.version().flatMap(Version::parse).filter(own -> own.atLeast(2, 14)).isPresent();
    return recent || torch.contains("_rocm_sdk_core")
        ? Redirect.ANY_NAME
        : torch.contains("_amdsmi_cdll_hook") ? Redirect.BARE_NAME : Redirect.NONE;
  }

  private NativeCode.@Nullable Rival rival(Path library) {
    if (library.endsWith(AmdSmiSearch.PRIVATE_LIBRARY)) {
      return null;
    }
    Exports exports = process.exports();
    for (Path earlier : process.map().globalScope()) {
      String name = LibraryNames.of(earlier);
      if (name.startsWith(AmdSmiSearch.LIBRARY)) {
        return host.isSameFile(earlier, library) ? null : new NativeCode.Rival(earlier, true);
      }
      // Both have rsmi_init. Where that alone is taken over, amdsmi's own state is never filled.
      if (name.startsWith("librocm_smi64")
          && exports.looksUp(library, "rsmi_init")
          && !exports.looksUp(library, "rsmi_shut_down")
          && !exports.providers(List.of("rsmi_init"), List.of(earlier)).isEmpty()) {
        return new NativeCode.Rival(earlier, true);
      }
    }
    return loaded(AmdSmiSearch.LIBRARY)
        .filter(copy -> !host.isSameFile(copy, library))
        .map(copy -> new NativeCode.Rival(copy, false))
        .orElse(null);
  }

  /** The ROCm that torch loads comes first. */
  private List<Path> rocmRoots(NativeCode.@Nullable AmdSmi present) {
    List<Path> roots = new ArrayList<>();
    Stream.of(
            loaded("libamdhip64.so"), Optional.ofNullable(present).map(NativeCode.AmdSmi::library))
        .flatMap(Optional::stream)
        .forEach(file -> roots.add(file.resolveSibling("..").normalize()));
    host.variable("ROCM_HOME")
        .or(() -> host.variable("ROCM_PATH"))
        .ifPresent(root -> roots.add(host.absolute(root)));
    roots.add(Path.of("/opt/rocm"));
    return roots;
  }

  private Optional<Path> loaded(String start) {
    return process.lookups().stream()
        .filter(lookup -> lookup.loads() && lookup.name().startsWith(start))
        .map(Lookup::path)
        .findFirst();
  }

  /** Its own source says whether it needs the package. A build for the CPU or CUDA does not. */
  private @Nullable Path vllm() {
    Path metadata = metadata("vllm");
    if (metadata != null && LibraryNames.of(metadata).matches(".*[+.](cpu|cu[0-9]).*")) {
      return null;
    }
    Path platforms = find("vllm/platforms/__init__.py");
    if (platforms == null) {
      return metadata;
    }
    return host.value(platforms).orElse("").contains("import amdsmi") ? platforms : null;
  }

  private boolean isImportedAtStart() {
    return host.children(process.context().roots(), name -> name.endsWith(".pth"))
        .flatMap(file -> host.value(file).orElse("").lines())
        .anyMatch(line -> line.stripTrailing().equals("import amdsmi"));
  }

  private String torchSource() {
    Path torch = process.context().torch();
    return torch == null ? "" : host.value(torch.resolve("cuda/__init__.py")).orElse("");
  }

  private @Nullable Path metadata(String name) {
    return host.children(
            process.context().roots(),
            entry -> entry.startsWith(name + "-") && entry.endsWith("-info"))
        .findFirst()
        .orElse(null);
  }

  private @Nullable Path find(String file) {
    for (Path root : process.context().roots()) {
      if (host.exists(root.resolve(file))) {
        return root.resolve(file);
      }
    }
    return null;
  }
}
