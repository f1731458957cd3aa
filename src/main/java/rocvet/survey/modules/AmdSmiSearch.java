package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;

/** Where amdsmi's wrapper looks for its library, which depends on its release and on torch's. */
record AmdSmiSearch(Host host, TorchProcess process, Path wrapper, String source) {
  static final String LIBRARY = "libamd_smi.so";

  /** The copy in AMD's own wheel, which is built to share a process with any other. */
  static final String PRIVATE_LIBRARY = "libamd_smi_python.so";

  /** How torch redirects the wrapper's calls of ctypes.CDLL while it imports it. */
  enum Redirect {
    NONE,
    /** Those for libamd_smi.so, to ROCM_HOME or ROCM_PATH and then to the loader's choice. */
    BARE_NAME,
    /** From torch 2.14: those with a version too, and to TheRock's core wheel last. */
    ANY_NAME
  }

  /** Null if none is found. */
  @Nullable Path library(Redirect redirect) {
    return places(redirect).stream()
        .filter(file -> process.exports().dynamic(file) != null)
        .findFirst()
        .orElse(null);
  }

  private List<Path> places(Redirect redirect) {
    List<Path> places = new ArrayList<>();
    // From ROCm 10 the wrapper asks for one SONAME, and reads no ROCM_PATH.
    boolean bySoname = source.contains(PRIVATE_LIBRARY);
    if (bySoname) {
      host.variable("AMDSMI_LIB_OVERRIDE").map(host::absolute).ifPresent(places::add);
      places.add(wrapper.resolveSibling(PRIVATE_LIBRARY));
    }
    if (redirect == Redirect.ANY_NAME) {
      places.addAll(inSystem());
      places.addAll(inWheels());
    }
    Matcher soname = Pattern.compile("libamd_smi\\.so\\.[0-9]+").matcher(source);
    if (soname.find()) {
      places.addAll(inOwnTree());
      places.addAll(byLoader(soname.group()));
    }
    if (bySoname) {
      return places;
    }
    if (redirect != Redirect.NONE || source.contains("ROCM_PATH")) {
      places.addAll(inSystem());
    }
    places.addAll(in(wrapper.resolveSibling(".").normalize()));
    if (source.contains("rocm_sdk")) {
      places.addAll(inWheels());
    }
    if (source.contains("/opt/rocm/lib")) {
      places.add(Path.of("/opt/rocm/lib", LIBRARY));
    }
    places.addAll(inOwnTree());
    places.addAll(inSystem());
    return places;
  }

  private List<Path> inSystem() {
    List<Path> files = new ArrayList<>();
    host.variable("ROCM_HOME")
        .or(() -> host.variable("ROCM_PATH"))
        .ifPresent(root -> files.add(host.absolute(root).resolve("lib/" + LIBRARY)));
    files.addAll(byLoader(LIBRARY));
    return files;
  }

  private List<Path> byLoader(String name) {
    return Optional.ofNullable(process.map().find(name, wrapper).path()).stream().toList();
  }

  private List<Path> inWheels() {
    return process.supply().stream().flatMap(folder -> in(folder).stream()).toList();
  }

  /** In ROCm's own tree the package lies in share/amd_smi/amdsmi. */
  private List<Path> inOwnTree() {
    return in(host.real(wrapper.resolveSibling("../../../lib")));
  }

  private List<Path> in(Path folder) {
    return host.children(
        folder, name -> name.startsWith("libamd_smi") && LibraryWalk.isLibraryName(name));
  }
}
