package rocvet.causes.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.facts.Platform;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class CxxHeadersMissing implements BuildCause {
  private static final String EFFECT =
      "The first file with GPU code will fail with \"'cmath' file not found\".";

  @Override
  public Outcome judge(CauseContext context) {
    Outcome headers = headers(context);
    return headers instanceof Outcome.Present
        ? headers
        : BuildRoots.of(context).flatMap(this::searchOrder).map(Outcome::present).orElse(headers);
  }

  /**
   * With -isystem, /usr/include moves before the C++ headers, whose #include_next then misses it.
   * setup.py builds pass -I, which compilers ignore for that folder.
   */
  private Optional<Finding> searchOrder(BuildRoots roots) {
    BuildRoots.Choice choice = roots.extension();
    if (choice.sdk() == null
        || !roots.compiles(choice.sdk())
        || !roots.tools().systemIncludes().contains(choice.root())) {
      return Optional.empty();
    }
    String text = "Set ROCM_HOME to a folder that has hipcc, but not the system's headers.";
    String lasting = roots.context().whereSet("ROCM_HOME");
    String folder = "\"$HOME/.local/share/rocm-home\"";
    List<Remedy> remedies = new ArrayList<>();
    if (roots.tools().hasAboveUsr()) {
      remedies.add(
          roots
              .context()
              .setVariable(
                  text + " The folder above /usr is one.", "ROCM_HOME", BuildTools.ABOVE_USR));
    }
    remedies.add(
        Remedy.of(
            (remedies.isEmpty() ? text : "Make such a folder of your own.") + lasting,
            "mkdir -p " + folder + "/{bin,include,lib}",
            "ln -sf /usr/bin/hipcc " + folder + "/bin/",
            "export ROCM_HOME=" + folder));
    return Optional.of(
        warning("extensions that PyTorch compiles on first use will not find math.h")
            .effect(
                "torch.utils.cpp_extension.load will fail with \"'math.h' file not found\", because"
                    + " it passes -isystem /usr/include. Builds with setup.py or CMake are not"
                    + " affected.")
            .seen(choice.evidence())
            .fix(remedies));
  }

  private Outcome headers(CauseContext context) {
    BuildTools tools = context.facts().build().tools();
    if (tools != null
        && context.facts().stack().isPresent()
        && tools.gccs().isEmpty()
        && tools.otherCxx()) {
      return Outcome.unknown("GCC is not in the usual folders");
    }
    return BuildRoots.judgeSdks(context, "ROCm's compiler finds the C++ headers", this::examine);
  }

  private Optional<Finding> examine(BuildRoots roots, BuildTools.Sdk sdk) {
    Variables variables = roots.context().variables();
    List<BuildTools.GccInstall> gccs = roots.tools().gccs();
    boolean directed =
        BuildTools.FLAGS.stream()
            .flatMap(name -> variables.get(name).stream())
            .anyMatch(flags -> flags.contains("--gcc-") || flags.contains("-stdlib=libc++"));
    if (sdk.ownCxx() || directed || (!gccs.isEmpty() && gccs.getFirst().headers())) {
      return Optional.empty();
    }
    Platform platform = roots.context().facts().platform();
    Finding.Builder finding = error("ROCm's compiler will not find the C++ headers").effect(EFFECT);
    if (gccs.isEmpty()) {
      return Optional.of(
          finding
              .seen("it uses GCC's headers, and no GCC is installed", "/usr/lib/gcc")
              .fix(install(platform, null)));
    }
    BuildTools.GccInstall taken = gccs.getFirst();
    finding.seen(
        "it uses GCC " + taken.version() + ", whose C++ part is not installed", taken.folder());
    List<Remedy> remedies = new ArrayList<>();
    // --gcc-install-dir came with clang 16.
    boolean hasOption = sdk.release().filter(release -> !release.atLeast(5, 5)).isEmpty();
    BuildTools.GccInstall whole =
        gccs.stream().filter(BuildTools.GccInstall::headers).findFirst().orElse(null);
    if (hasOption && whole != null) {
      finding.seen("GCC " + whole.version() + " has its headers", whole.folder());
      remedies.add(sendTo(whole, variables));
    }
    remedies.add(install(platform, taken));
    return Optional.of(finding.fix(remedies));
  }

  private static Remedy sendTo(BuildTools.GccInstall gcc, Variables variables) {
    List<Action> actions = new ArrayList<>();
    for (String name : BuildTools.FLAGS) {
      String flags = variables.get(name).orElse("") + " --gcc-install-dir=" + gcc.folder();
      actions.add(new Action.SetVariable(name, flags.strip()));
    }
    return Remedy.doing(
        "Make it use GCC "
            + gcc.version()
            + ". This needs no root. It does not help the code that MIOpen compiles while your"
            + " program runs.",
        actions);
  }

  private static Remedy install(Platform platform, BuildTools.@Nullable GccInstall gcc) {
    String text =
        "Ask an administrator to install "
            + (gcc == null
                ? "GCC's C++ compiler."
                : "the C++ headers of GCC " + gcc.version() + ".");
    if (platform.isLike("debian") || platform.isLike("ubuntu")) {
      return Remedy.of(
          text,
          "sudo apt install "
              + (gcc == null ? "g++" : "libstdc++-" + gcc.version().part(0) + "-dev"));
    }
    if (platform.isLike("fedora") || platform.isLike("rhel")) {
      boolean toolset = gcc != null && gcc.folder().startsWith("/opt/rh");
      return Remedy.of(
          text,
          "sudo dnf install "
              + (gcc != null && toolset ? gcc.folder().getName(2) + "-" : "")
              + "gcc-c++");
    }
    return Remedy.of(text);
  }
}
