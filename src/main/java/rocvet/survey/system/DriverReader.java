package rocvet.survey.system;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Driver;
import rocvet.facts.Hardware;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;

/** Reads the state of the amdgpu module, and what can keep it from loading. */
public record DriverReader(Host host, Gaps gaps) {
  private static final Path MODULE = Path.of("/sys/module/amdgpu");
  private static final Path EFI = Path.of("/sys/firmware/efi");
  private static final Pattern MODPROBE_BLOCK =
      Pattern.compile(
          "blacklist\\s+amdgpu(\\s.*)?|install\\s+amdgpu\\s+\\S*/(true|false)\\b.*|options\\s+amdgpu\\s(.*\\s)?modeset=0\\b.*");
  private static final Pattern KERNEL_BLOCK =
      Pattern.compile(
          "nomodeset|amdgpu\\.modeset=0|(modprobe\\.|module_)blacklist=(.*,)?amdgpu(,.*)?");

  public Driver read() {
    Optional<String> kernel = PlatformReader.kernel(host);
    Optional<Path> modules =
        kernel.map(release -> Path.of("/lib/modules", release)).filter(host::isDirectory);
    Optional<Path> own = modules.flatMap(this::outOfTreeModule);
    String version = host.value(MODULE.resolve("version")).orElse(null);
    return new Driver(
        loaded(),
        version,
        version != null || host.value(MODULE.resolve("taint")).orElse("").contains("O"),
        modules.map(folder -> own.isPresent() || hasInTreeModule(folder)).orElse(null),
        blockers(),
        kernel.flatMap(release -> dkms(release, own)).orElse(null),
        signatureEnforced().orElse(null));
  }

  /** A built-in driver has its folder too, though no initstate. Some sandboxes hide /sys/module. */
  private @Nullable Boolean loaded() {
    if (host.exists(MODULE) || (host.exists(Path.of("/dev/kfd")) && host.exists(Hardware.NODES))) {
      return true;
    }
    return (host.isAbsent(MODULE) && host.isDirectory(Path.of("/sys/bus/pci")))
        ? Boolean.FALSE
        : null;
  }

  private boolean hasInTreeModule(Path modules) {
    return moduleIn(modules.resolve("kernel/drivers/gpu/drm/amd/amdgpu")).isPresent()
        || host.value(modules.resolve("modules.builtin")).orElse("").contains("/amdgpu.ko");
  }

  private Optional<Path> outOfTreeModule(Path modules) {
    return Stream.of("updates/dkms", "updates", "extra", "weak-updates")
        .flatMap(folder -> moduleIn(modules.resolve(folder)).stream())
        .findFirst();
  }

  private Optional<Path> moduleIn(Path folder) {
    return host.children(folder, name -> name.startsWith("amdgpu.ko")).stream().findFirst();
  }

  private List<Driver.Blocker> blockers() {
    List<Driver.Blocker> blockers = new ArrayList<>();
    Path cmdline = Path.of("/proc/cmdline");
    for (String word : host.value(cmdline).orElse("").split(" ", -1)) {
      if (KERNEL_BLOCK.matcher(word).matches()) {
        blockers.add(new Driver.Blocker(word, cmdline, 0));
      }
    }
    // A file hides those of the same name in later folders.
    Set<String> seen = new HashSet<>();
    for (String folder : List.of("/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib")) {
      for (Path file :
          host.children(
              Path.of(folder, "modprobe.d"), name -> name.endsWith(".conf") && seen.add(name))) {
        List<String> lines =
            host.isFile(file)
                ? gaps.text(host, "a modprobe setting", file).orElse("").lines().toList()
                : List.of();
        for (int i = 0; i < lines.size(); i++) {
          String line = lines.get(i).strip();
          if (line.contains("amdgpu") && MODPROBE_BLOCK.matcher(line).matches()) {
            blockers.add(new Driver.Blocker(line, file, i + 1));
          }
        }
      }
    }
    return blockers;
  }

  private Optional<Driver.Dkms> dkms(String kernel, Optional<Path> installed) {
    return host
        .children(Path.of("/var/lib/dkms/amdgpu"), name -> Version.parse(name).isPresent())
        .stream()
        .max(Comparator.comparing(folder -> Version.of(String.valueOf(folder.getFileName()))))
        .map(
            folder -> {
              Optional<Path> key =
                  Stream.of("/var/lib/shim-signed/mok/MOK.der", "/var/lib/dkms/mok.pub")
                      .map(Path::of)
                      .filter(host::isFile)
                      .findFirst();
              Path built = folder.resolve(kernel).resolve(host.architecture()).resolve("module");
              return new Driver.Dkms(
                  String.valueOf(folder.getFileName()),
                  folder,
                  installed.or(() -> moduleIn(built)).orElse(null),
                  firstError(folder.resolve("build/make.log")).orElse(null),
                  host.exists(Path.of("/lib/modules", kernel, "build")),
                  key.orElse(null),
                  key.flatMap(this::isEnrolled).orElse(null));
            });
  }

  private Optional<Sourced<String>> firstError(Path log) {
    List<String> lines =
        gaps.text(host, "the log of the driver's build", log).orElse("").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.contains("error:") || line.contains("*** ") || line.contains("ERROR:")) {
        String message = line.substring(Math.max(0, line.indexOf("error:"))).strip();
        return Optional.of(
            new Sourced<>(
                message.substring(0, Math.min(message.length(), 160)), log + ":" + (i + 1)));
      }
    }
    return Optional.empty();
  }

  /** The list of Machine Owner Keys holds each certificate as it is. */
  private Optional<Boolean> isEnrolled(Path key) {
    return Stream.of(
            "mok-variables/MokListRT", "efivars/MokListRT-605dab50-e046-4300-abb6-3dd810dd8b23")
        .flatMap(name -> PlatformReader.rawText(host, EFI.resolve(name)).stream())
        .findFirst()
        .flatMap(list -> PlatformReader.rawText(host, key).map(list::contains));
  }

  private Optional<Sourced<String>> signatureEnforced() {
    Path secureBoot = EFI.resolve("efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c");
    Path lockdown = Path.of("/sys/kernel/security/lockdown");
    Path enforce = Path.of("/sys/module/module/parameters/sig_enforce");
    // The variable's value follows four bytes of attributes.
    if (PlatformReader.rawText(host, secureBoot)
        .filter(bytes -> bytes.length() == 5 && bytes.charAt(4) == 1)
        .isPresent()) {
      return Optional.of(new Sourced<>("Secure Boot is on", secureBoot.toString()));
    }
    if (host.value(lockdown)
        .filter(modes -> modes.contains("[") && !modes.contains("[none]"))
        .isPresent()) {
      return Optional.of(new Sourced<>("the kernel is locked down", lockdown.toString()));
    }
    return host.value(enforce)
        .filter("Y"::equals)
        .map(_ -> new Sourced<>("modules must be signed", enforce.toString()));
  }
}
