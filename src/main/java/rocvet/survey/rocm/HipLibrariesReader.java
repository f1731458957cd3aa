package rocvet.survey.rocm;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.HipLibraries;
import rocvet.facts.Lookup;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.RocmInstall;
import rocvet.facts.RocmStack;
import rocvet.host.Host;
import rocvet.loader.LinkMap;

/** Finds the HIP runtime that torch loads or, where torch is no ROCm build, the system's. */
public final class HipLibrariesReader {
  private static final String RUNTIME = "libamdhip64";
  private static final List<String> ENDINGS = List.of(".so", ".so.7", ".so.6", ".so.5");

  private final Host host;
  private final Facts facts;

  private HipLibrariesReader(Host host, Facts facts) {
    this.host = host;
    this.facts = facts;
  }

  public static Optional<HipLibraries> read(Host host, Facts facts) {
    HipLibrariesReader reader = new HipLibrariesReader(host, facts);
    return facts.stack().isPresent() ? reader.ofTorch(facts.stack().get()) : reader.ofSystem();
  }

  private Optional<HipLibraries> ofTorch(RocmStack stack) {
    Function<String, Optional<Path>> path =
        stem -> Optional.ofNullable(stack.libraries().get(stem)).map(RocmStack.Library::path);
    List<Path> preloads = new ArrayList<>();
    if (!stack.bundled()) {
      // In torch this may be found through an RPATH of torch's, which the runtime alone lacks.
      path.apply("libhsa-runtime64").ifPresent(preloads::add);
    }
    // HIP may open comgr by its SONAME, which a wheel's file does not have as its name.
    path.apply("libamd_comgr")
        .or(() -> path.apply(RUNTIME).flatMap(runtime -> beside(runtime, "libamd_comgr")))
        .ifPresent(preloads::add);
    PythonEnvironment environment = facts.python().environment();
    if (stack.sdk() != null && environment != null) {
      new SdkWheels(
              host,
              environment.searchPath(),
              facts.python().packages(),
              facts.torch().orElseThrow().path())
          .preloads().stream()
              .filter(file -> file.toString().contains("/_rocm_sdk_core/"))
              .forEach(preloads::add);
    }
    return path.apply(RUNTIME)
        .map(
            runtime ->
                new HipLibraries(
                    runtime,
                    List.copyOf(preloads),
                    path.apply("libhiprtc").or(() -> beside(runtime, "libhiprtc")).orElse(null),
                    path.apply("librocblas").orElse(null)));
  }

  /** All three come from one folder, so that no two releases are mixed. */
  private Optional<HipLibraries> ofSystem() {
    LinkMap loader = new LinkMap(host, null);
    List<Lookup> found =
        ENDINGS.stream()
            .map(ending -> loader.find(RUNTIME + ending, Path.of("/")))
            .filter(Lookup::loads)
            .toList();
    Stream<Path> chosen =
        found.stream()
            .filter(lookup -> Lookup.LIBRARY_PATH.equals(lookup.via()))
            .flatMap(lookup -> Stream.ofNullable(lookup.path()));
    Stream<Path> named =
        Stream.concat(
            Optional.ofNullable(facts.python().environment()).stream()
                .map(PythonEnvironment::prefix)
                .filter(prefix -> !prefix.startsWith("/usr")),
            host.variable("ROCM_PATH").map(host::absolute).stream());
    return Stream.of(
            chosen,
            named.flatMap(this::runtimeUnder),
            found.stream().flatMap(lookup -> Stream.ofNullable(lookup.path())),
            facts.installs().stream().map(RocmInstall::root).flatMap(this::runtimeUnder))
        .flatMap(paths -> paths)
        .findFirst()
        .map(
            runtime ->
                new HipLibraries(
                    runtime,
                    List.of(),
                    beside(runtime, "libhiprtc").orElse(null),
                    beside(runtime, "librocblas").orElse(null)));
  }

  private Stream<Path> runtimeUnder(Path root) {
    return Stream.of("lib", "lib64", "lib/" + host.architecture() + "-linux-gnu")
        .flatMap(folder -> in(root.resolve(folder), RUNTIME).stream());
  }

  private Optional<Path> beside(Path library, String stem) {
    return in(Objects.requireNonNull(library.getParent()), stem);
  }

  private Optional<Path> in(Path folder, String stem) {
    return host.children(folder, name -> name.startsWith(stem + ".so")).stream()
        .filter(host::isFile)
        .findFirst();
  }
}
