package rocvet.survey.system;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Origin;
import rocvet.facts.Platform;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.KeyValueFile;

/** Reads the operating system, and what the process runs inside. */
public final class PlatformReader {
  private static final int PIECE = 1 << 16;
  private static final int LONGEST_BANNER = 1024;
  private static final Pattern GLIBC = Pattern.compile("release version ([0-9]+\\.[0-9]+)");
  private static final Pattern MEMORY = Pattern.compile("MemTotal: *([0-9]{1,12}) kB");

  private PlatformReader() {}

  public static Platform read(Host host, Gaps gaps) {
    String kernel = kernel(host).orElse(null);
    String architecture = host.architecture();
    Version glibc = glibc(host, architecture).orElse(null);
    boolean musl = glibc == null && host.exists(Path.of("/lib/ld-musl-" + architecture + ".so.1"));
    long sharedMemory = host.capacity(Path.of("/dev/shm"));
    Matcher memory = MEMORY.matcher(host.value(Path.of("/proc/meminfo")).orElse(""));
    return new Platform(
        kernel,
        architecture,
        distribution(host, gaps).orElse(null),
        glibc != null ? "glibc" : musl ? "musl" : null,
        glibc,
        container(host, Path.of("/")).orElse(null),
        wsl(host, kernel),
        host.variable("SLURM_JOB_ID").orElse(null),
        modules(host),
        sharedMemory == 0 ? null : sharedMemory,
        memory.find() ? Long.parseLong(memory.group(1)) << 10 : null,
        Origin.HERE);
  }

  static Optional<String> kernel(Host host) {
    return host.value(Path.of("/proc/sys/kernel/osrelease"))
        .filter(text -> text.matches("[\\w.+~-]+"));
  }

  /** A binary file with a character for each byte, so that it can be searched. */
  static Optional<String> rawText(Host host, Path file) {
    try {
      return Optional.of(new String(host.bytes(file), StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The engine whose container has that root folder. */
  public static Optional<Sourced<String>> container(Host host, Path root) {
    for (String variable : List.of("APPTAINER_CONTAINER", "SINGULARITY_CONTAINER")) {
      if (host.variable(variable).isPresent()) {
        return Optional.of(new Sourced<>("apptainer", variable));
      }
    }
    if (host.variable("KUBERNETES_SERVICE_HOST").isPresent()) {
      return Optional.of(new Sourced<>("kubernetes", "KUBERNETES_SERVICE_HOST"));
    }
    // An image that was converted from Docker's format may keep Docker's mark.
    return Stream.of(
            new Sourced<>("apptainer", ".singularity.d"),
            new Sourced<>("podman", "run/.containerenv"),
            new Sourced<>("docker", ".dockerenv"))
        .map(mark -> new Sourced<>(mark.value(), root.resolve(mark.source()).toString()))
        .filter(mark -> host.exists(Path.of(mark.source())))
        .findFirst()
        .or(
            () ->
                host.variable("container")
                    .map(engine -> new Sourced<>(engine, "the variable container")));
  }

  private static Optional<Platform.Distribution> distribution(Host host, Gaps gaps) {
    String text =
        gaps.text(host, "the distribution", Path.of("/etc/os-release"))
            .or(() -> host.value(Path.of("/usr/lib/os-release")))
            .orElse("");
    Map<String, String> fields = KeyValueFile.parse(text.replace("\"", "").replace("'", ""));
    String ids = fields.getOrDefault("id", "") + " " + fields.getOrDefault("id_like", "");
    return Optional.ofNullable(fields.getOrDefault("pretty_name", fields.get("name")))
        .map(name -> new Platform.Distribution(name, List.of(ids.strip().split(" ", -1))));
  }

  /** glibc states its release in the banner that it prints when it is run. */
  private static Optional<Version> glibc(Host host, String architecture) {
    for (String folder : List.of("/lib/" + architecture + "-linux-gnu", "/lib64", "/usr/lib")) {
      try (BinaryFile libc = host.open(Path.of(folder, "libc.so.6"))) {
        Matcher match = GLIBC.matcher(banner(libc));
        if (match.find()) {
          return Version.parse(match.group(1));
        }
      } catch (IOException e) {
        // It is in another of the folders.
      }
    }
    return Optional.empty();
  }

  /** It follows megabytes of code, so the search goes backwards, in pieces that overlap. */
  private static String banner(BinaryFile libc) throws IOException {
    long size = Math.min(libc.size(), Host.READ_LIMIT);
    for (long start = size - size % PIECE; start >= 0; start -= PIECE) {
      byte[] bytes = libc.bytes(start, Math.min(PIECE + LONGEST_BANNER, size - start));
      String text = new String(bytes, StandardCharsets.ISO_8859_1);
      int at = text.indexOf("GNU C Library");
      if (at >= 0 && at < PIECE) {
        return text.substring(at);
      }
    }
    return "";
  }

  private static Platform.@Nullable Wsl wsl(Host host, @Nullable String kernel) {
    boolean dxg = host.exists(Path.of("/dev/dxg"));
    boolean microsoft = kernel != null && kernel.toLowerCase(Locale.ROOT).contains("microsoft");
    if ((!dxg && !microsoft) || host.exists(Path.of("/dev/kfd"))) {
      return null;
    }
    return new Platform.Wsl(dxg, library(host, "libdxcore.so"), library(host, "librocdxg.so"));
  }

  private static @Nullable Path library(Host host, String name) {
    String folders =
        "/usr/lib/wsl/lib:/opt/rocm/lib:/usr/lib:/usr/local/lib:"
            + host.variable("LD_LIBRARY_PATH").orElse("/lib");
    return Stream.of(folders.split(":", -1))
        .map(folder -> host.absolute(folder).resolve(name))
        .filter(host::isFile)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable List<String> modules(Host host) {
    if (Stream.of("LOADEDMODULES", "MODULEPATH", "MODULESHOME", "LMOD_CMD")
        .noneMatch(host.variables()::containsKey)) {
      return null;
    }
    return host.entries("LOADEDMODULES");
  }
}
