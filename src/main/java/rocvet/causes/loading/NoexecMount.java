package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.facts.NativeModule;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.tables.LibraryNames;
import rocvet.text.Shell;
import rocvet.text.Words;

/** One finding for each mount, however many packages lie on it. */
public final class NoexecMount implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Map<Path, List<FailingPackage>> byMount = new LinkedHashMap<>();
    for (FailingPackage failing : LoadFailure.NOEXEC_MOUNT.in(context.facts())) {
      byMount.computeIfAbsent(noexec(failing).mount(), _ -> new ArrayList<>()).add(failing);
    }
    return LoadingCause.outcome(
        context,
        byMount.values().stream().map(packages -> describe(context, packages)).toList(),
        "no needed library is on a disk that forbids programs (noexec)");
  }

  private Finding describe(CauseContext context, List<FailingPackage> packages) {
    FailingPackage worst =
        packages.stream().min(Comparator.comparing(FailingPackage::severity)).orElseThrow();
    Path file = noexec(worst).file();
    Path mount = noexec(worst).mount();
    PythonEnvironment environment = context.facts().python().environment();
    String what =
        environment != null && file.startsWith(environment.prefix())
            ? "Create the Python environment again"
            : "Put "
                + (file.startsWith(worst.pkg().folder()) ? worst.pkg().name() : "that library");
    return about(worst, "cannot load, because " + mount + " does not allow programs (noexec)")
        .effect(
            worst.effect(LibraryNames.of(file) + ": failed to map segment from shared object")
                + (packages.size() == 1
                    ? ""
                    : " So will " + Words.count(packages.size() - 1, "other package") + "."))
        .seenAbout("it loads a file from there", file)
        .seen(mount + " has the option noexec", "/proc/self/mountinfo")
        .fix(
            Remedy.of(
                what
                    + " on a file system that allows programs. A link to the old place will not"
                    + " work. This lists such file systems:",
                "findmnt --real --list --options noro,nonoexec"),
            context.facts().platform().container() == null
                ? Remedy.of(
                    "An administrator can allow programs there. To make that permanent, remove"
                        + " noexec from its line in /etc/fstab, or add exec as the last option.",
                    "sudo mount -o remount,exec " + Shell.quote(mount))
                : Remedy.of(
                    "Start the container with the option exec on that mount. If it is a folder of"
                        + " the host, an administrator must allow programs there."));
  }

  private static NativeModule.Noexec noexec(FailingPackage failing) {
    return Objects.requireNonNull(failing.first().noexec());
  }
}
