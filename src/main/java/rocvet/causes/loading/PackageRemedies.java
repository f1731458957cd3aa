package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.CompanionInstall;
import rocvet.causes.remedies.Installer;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Secrets;
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Install.Kind;
import rocvet.findings.Remedy;
import rocvet.tables.RocmRoute;
import rocvet.text.Shell;
import rocvet.text.Words;

/** The remedies that the loading causes share. */
final class PackageRemedies {
  private PackageRemedies() {}

  /** The best way to a build of the package that goes with this torch. */
  static Remedy rebuild(CauseContext context, NativePackage found, String text) {
    return otherBuilds(context, found, text, "").getFirst();
  }

  /**
   * The ways to a build of the package that goes with this torch, best first.
   *
   * @param text what to say of compiling it
   * @param variables assignments for that, to stand before the command
   */
  static List<Remedy> otherBuilds(
      CauseContext context, NativePackage found, String text, String variables) {
    if (found.isTorch()) {
      return List.of(anotherTorch(context, found));
    }
    Optional<Remedy> released = fromTorchsIndex(context, found);
    if (released.isPresent()) {
      return List.of(released.get());
    }
    List<Remedy> compile = List.of(compile(context, found, text, variables));
    // An index has no source of most of these, or none that builds with pip alone.
    return RocmRoute.isKnown(found.name())
            && !isOwnBuild(found)
            && context.facts().stack().isPresent()
        ? AddOnRoutes.insteadOfRocm(context, found, compile)
        : compile;
  }

  /** Empty unless the package is released together with torch. */
  static Optional<Remedy> fromTorchsIndex(CauseContext context, NativePackage found) {
    if (PythonSetup.COMPANIONS.contains(found.name())) {
      return context
          .facts()
          .torch()
          .map(own -> CompanionInstall.remedy(context, own, found.name()));
    }
    return PythonSetup.TRITONS.contains(found.name()) && context.facts().stack().isPresent()
        ? Optional.of(TritonInstallBroken.remedy(context))
        : Optional.empty();
  }

  private static Remedy compile(
      CauseContext context, NativePackage found, String text, String variables) {
    if (found.isCheckout()) {
      Installer installer = Installer.of(context.facts().python());
      List<String> here = List.of("--no-build-isolation", "--no-deps", "-e", ".");
      return installer.remedy(
          text + " In the checkout that holds " + found.folder() + ", delete build/ and run:",
          new Install(Kind.OTHER_PACKAGE, here),
          variables + installer.install(here));
    }
    if (found.version() == null) {
      return Remedy.of(text + " No installer lists it, so build it in the same way as before.");
    }
    // An index may have another project under the same name, or upstream in place of a ROCm fork.
    String origin = found.origin();
    if (origin != null && origin.endsWith(".whl")) {
      return Remedy.of(
          text + " This build came from " + Secrets.cut(origin) + ", so look there for another.");
    }
    List<String> arguments =
        new ArrayList<>(
            List.of("--force-reinstall", "--no-deps", "--no-cache-dir", "--no-build-isolation"));
    if (origin == null) {
      String pin = found.name() + "==" + PythonPackage.publicPart(found.version());
      arguments.addAll(List.of("--no-binary", found.name(), pin));
    } else {
      arguments.add(found.name() + " @ " + origin);
    }
    String first =
        origin != null && origin.startsWith("file:")
            ? " Delete build/ in its source folder first."
            : "";
    return Reinstall.adding(
        context, text + first, new Install(Kind.OTHER_PACKAGE, arguments), variables);
  }

  /**
   * Installs one package over what is there, and leaves torch and all else alone.
   *
   * @param sharing installed distributions that write the same files. They go only once the new one
   *     has been fetched, and take its files with them, so it is then installed again.
   */
  static Remedy replace(
      CauseContext context, String text, Kind kind, List<String> arguments, List<String> sharing) {
    List<String> all = new ArrayList<>(List.of("--force-reinstall", "--no-deps"));
    all.addAll(arguments);
    Remedy install = Reinstall.adding(context, text, new Install(kind, all), "");
    if (sharing.isEmpty() || !canChange(context.facts()) || !Reinstall.canInstallHere(context)) {
      return install;
    }
    Installer installer = Installer.of(context.facts().python());
    String why =
        " Removing "
            + Words.and(sharing)
            + " deletes files that they share, so the command installs twice.";
    String line = installer.thenRemove(install.commands(), sharing, true);
    return installer.remedy(install.text() + why, new Install(kind, all), line);
  }

  /** The targets that an add-on needs kernels for: under an override, those that are posed as. */
  static List<GfxTarget> runningTargets(CauseContext context) {
    List<GfxTarget> running =
        context.groups().stream()
            .flatMap(group -> group.first().target().stream())
            .distinct()
            .toList();
    return running.isEmpty() ? context.wantedTargets() : running;
  }

  /** Those targets as CMake and PYTORCH_ROCM_ARCH take them. */
  static String targetList(CauseContext context) {
    return String.join(";", runningTargets(context).stream().map(GfxTarget::toString).toList());
  }

  /** Whether the user compiled it, from a folder or a repository. */
  private static boolean isOwnBuild(NativePackage found) {
    return found.isCheckout() || (found.origin() != null && !found.origin().endsWith(".whl"));
  }

  static boolean canChange(Facts facts) {
    PythonEnvironment environment = facts.python().environment();
    return environment == null || (environment.writable() && !environment.managed());
  }

  private static Remedy anotherTorch(CauseContext context, NativePackage torch) {
    return torch.isCheckout()
        ? Remedy.of("Fix that in PyTorch's source folder, and build it again.")
        : Reinstall.forGpus(context);
  }

  static Remedy remove(CauseContext context, NativePackage found, String text) {
    PythonEnvironment environment = context.facts().python().environment();
    if (environment != null
        && environment.kind().isVirtual()
        && !found.isCheckout()
        && environment.searchPath().stream()
            .anyMatch(
                site ->
                    found.folder().startsWith(site) && !site.startsWith(environment.prefix()))) {
      // pip would leave it, and exit with 0.
      return Remedy.of(
          text
              + " It is "
              + found.folder()
              + ", outside this venv. Remove it there, or make a venv that does not see that"
              + " folder.");
    }
    if (found.version() == null || !canChange(context.facts())) {
      return Remedy.of(text + " It is " + found.folder() + ".");
    }
    return Installer.of(context.facts().python()).removal(text, List.of(found.name()));
  }

  /** The loader reads the variable once, at start, so no hook in Python can set it. */
  static Finding addFolder(Finding.Builder finding, Path copy) {
    String folder = String.valueOf(copy.getParent());
    String text =
        ". On a cluster, load its module. Otherwise add that folder before Python starts:";
    return finding
        .seenAbout("there is a copy, in a folder that is not searched", copy)
        .fix(Remedy.of("It is in " + folder + text, prepend("LD_LIBRARY_PATH", folder)));
  }

  /** The shell line that puts an entry first in a list with colons. */
  static String prepend(String name, Object entry) {
    return "export " + name + "=" + Shell.quote(entry) + "\"${" + name + ":+:$" + name + "}\"";
  }

  /** The same release again, for a package that has lost or damaged a file. */
  static Remedy restore(CauseContext context, NativePackage found) {
    return found.isTorch()
        ? anotherTorch(context, found)
        : Remedy.of(
            "Install "
                + found.name()
                + " again from where it came from, with --force-reinstall and"
                + " --no-deps. A full disk or quota is the usual reason.");
  }
}
