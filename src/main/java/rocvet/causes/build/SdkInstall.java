package rocvet.causes.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Installer;
import rocvet.facts.BuildTools;
import rocvet.facts.Facts;
import rocvet.facts.Platform;
import rocvet.facts.PythonPackage;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.tables.TorchBuild;
import rocvet.text.Words;

/** How to get an SDK, or the rest of one, where none on this machine will do. */
final class SdkInstall {
  private static final String FAMILY = "_rocm_sdk_libraries_";

  private SdkInstall() {}

  /**
   * The first that applies of TheRock's wheel, the distribution's packages and AMD's.
   *
   * @param amdPackages the names of AMD's packages, in words
   * @param parts the CMake packages or header folders that are lacking, if that is all
   */
  static Remedy remedy(BuildRoots roots, String amdPackages, List<String> parts) {
    Facts facts = roots.context().facts();
    return facts
        .stack()
        .map(RocmStack::sdk)
        .map(wheels -> wheel(facts, wheels))
        .or(() -> fromDistribution(roots, parts))
        .orElseGet(() -> fromAmd(roots.context(), amdPackages));
  }

  private static Remedy wheel(Facts facts, RocmStack.Sdk wheels) {
    // pytorch.org's torch asks only for a series, and the development wheel must be the core's own.
    Optional<String> version =
        Optional.ofNullable(wheels.wanted())
            .map(Sourced::value)
            .filter(wanted -> wanted.matches("[0-9]+(\\.[0-9]+){2}.*"))
            .or(() -> facts.python().find("rocm-sdk-core").map(PythonPackage::version))
            .or(() -> facts.runtime().map(release -> release.series() + ".*"));
    List<String> arguments =
        new ArrayList<>(List.of("rocm[devel]" + version.map(pin -> "==" + pin).orElse("")));
    version.ifPresent(pin -> arguments.addAll(List.of("--index-url", index(wheels, pin))));
    Installer installer = Installer.of(facts.python());
    String tool = installer.python() + " -m rocm_sdk";
    List<String> commands = new ArrayList<>(List.of(installer.install(arguments), tool + " init"));
    commands.add("export ROCM_PATH=\"$(" + tool + " path --root)\"");
    Stream.of("ROCM_HOME", "HIP_PATH")
        .filter(facts.variables()::has)
        .forEach(name -> commands.add("export " + name + "=\"$ROCM_PATH\""));
    String text = "Install the compiler and headers for PyTorch's own ROCm. This needs no root.";
    Install install = new Install(Install.Kind.OTHER_PACKAGE, arguments);
    return installer.remedy(text, install, commands.toArray(String[]::new));
  }

  /** Always AMD's: pytorch.org's indexes list ROCm's other wheels, but not rocm-sdk-devel. */
  private static String index(RocmStack.Sdk wheels, String version) {
    return wheels.folders().stream()
        .filter(name -> !wheels.multiArch() && name.startsWith(FAMILY))
        .map(name -> name.substring(FAMILY.length()).replace('_', '-'))
        .findFirst()
        .map(
            family ->
                (version.matches(".*(a|rc)[0-9]{8}")
                        ? "https://rocm.nightlies.amd.com/v2/"
                        : "https://repo.amd.com/rocm/whl/")
                    + family
                    + "/")
        .orElseGet(() -> TorchBuild.amdIndex("rocm" + version));
  }

  /** AMD's packages go to /opt, and so cannot complete a ROCm in /usr. */
  private static Optional<Remedy> fromDistribution(BuildRoots roots, List<String> parts) {
    if (parts.isEmpty()
        || roots.taken().stream()
            .noneMatch(sdk -> sdk.root().equals(BuildTools.USR) && roots.compiles(sdk))) {
      return Optional.empty();
    }
    String text =
        "Ask an administrator to install your distribution's development packages of "
            + Words.and(parts)
            + ".";
    Platform platform = roots.context().facts().platform();
    if (!platform.isLike("debian") && !platform.isLike("ubuntu")) {
      return Optional.of(Remedy.of(text));
    }
    List<String> names =
        parts.stream()
            .map(SdkInstall::debianPackage)
            .filter(name -> name.matches("[a-z0-9 +.-]+"))
            .distinct()
            .toList();
    return Optional.of(Remedy.of(text, "sudo apt install " + String.join(" ", names)));
  }

  private static String debianPackage(String part) {
    return switch (part) {
      case "hip", "hiprtc" -> "libamdhip64-dev";
      case "hsa-runtime64" -> "libhsa-runtime-dev";
      case "thrust" -> "librocthrust-dev";
      default -> "lib" + part.toLowerCase(Locale.ROOT).replace('_', '-') + "-dev";
    };
  }

  private static Remedy fromAmd(CauseContext context, String packages) {
    String text =
        "Set ROCM_PATH to a full install of "
            + context.rocmName()
            + ", or ask an administrator to install "
            + packages
            + " from AMD's repository for that release.";
    return context.facts().platform().modules() == null
        ? Remedy.of(text)
        : Remedy.of(text + " Your cluster may have a module for it:", "module avail rocm");
  }
}
