package rocvet.causes.kernels;

import java.nio.file.Path;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.KernelFiles;
import rocvet.facts.RocmStack;
import rocvet.findings.Evidence;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;
import rocvet.text.Shell;

/** What to say of a library whose files for a GPU are there and cannot be used. */
final class DamagedKernels {
  private DamagedKernels() {}

  /** The flaw if there is one, and otherwise the targets that the library has. */
  static Evidence evidence(String library, KernelFiles.Folder folder, Device device) {
    KernelFiles.Flaw flaw = flaw(folder, device).orElse(null);
    if (flaw == null) {
      return new Evidence(library + " " + KernelRemedies.has(folder.targets()), folder.path());
    }
    return Evidence.about(
        switch (flaw.kind()) {
          case EMPTY_SUBFOLDER ->
              library + " looks only in this folder, and the files are not there";
          case EMPTY_FILE -> "this " + library + " file is empty or incomplete";
          case NO_CODE -> library + " has this list of its code, but the code is missing";
        },
        flaw.path());
  }

  /** Empty if the files are not damaged. */
  static Optional<Remedy> remedy(CauseContext context, KernelFiles.Folder folder, Device device) {
    return flaw(folder, device).map(flaw -> remedy(context, folder, flaw));
  }

  private static Remedy remedy(
      CauseContext context, KernelFiles.Folder folder, KernelFiles.Flaw flaw) {
    if (flaw.kind() == KernelFiles.Flaw.Kind.EMPTY_SUBFOLDER) {
      Path aside = flaw.path().resolveSibling("unused-" + flaw.target());
      return Remedy.of(
          "The files are next to that folder. Rename the folder, so that they are found.",
          "mv " + Shell.quote(flaw.path()) + " " + Shell.quote(aside));
    }
    RocmStack stack = context.facts().stack().orElseThrow();
    return stack.bundled() || stack.sdk() != null
        ? Reinstall.forGpus(context)
        : Remedy.of(
            "Install the package that has "
                + folder.path()
                + " again. A full disk is the usual reason.");
  }

  private static Optional<KernelFiles.Flaw> flaw(KernelFiles.Folder folder, Device device) {
    return folder.flaws().stream()
        .filter(flaw -> flaw.target().gfx().equals(device.target()))
        .findFirst();
  }
}
