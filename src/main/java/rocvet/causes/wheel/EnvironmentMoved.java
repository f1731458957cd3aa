package rocvet.causes.wheel;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.NativeCode;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Sourced;
import rocvet.findings.Remedy;
import rocvet.text.Shell;

public final class EnvironmentMoved implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    PythonEnvironment environment = context.facts().python().environment();
    NativeCode code = context.facts().python().nativeCode();
    if (environment == null || code == null) {
      return Outcome.unknown("the environment's commands were not read");
    }
    Sourced<Path> former = code.movedFrom();
    if (former == null || environment.kind() == PythonEnvironment.Kind.SYSTEM) {
      return Outcome.absent("this environment's commands start a Python that exists");
    }
    return Outcome.present(
        warning("this Python environment was moved or renamed")
            .effect(
                "Commands such as pip and torchrun will not start, and activating it may give you"
                    + " another Python.")
            .seen(
                "it starts the Python in " + former.value() + ", which no longer exists",
                former.source())
            .fix(remedies(environment, former.value())));
  }

  private static List<Remedy> remedies(PythonEnvironment environment, Path former) {
    Path prefix = environment.prefix();
    List<Remedy> remedies = new ArrayList<>();
    // conda writes its prefix into libraries too, and a first line cannot hold a blank.
    if (environment.kind().isVirtual()
        && environment.writable()
        && (former + "" + prefix).matches("[\\w./+-]+")
        && !prefix.toString().contains(former.toString())) {
      remedies.add(
          Remedy.of(
              "Put the new path into the environment's scripts, then activate it again.",
              "grep -rlIFZ %1$s %2$s/bin | xargs -0 sed -i 's|%3$s|%2$s|g'"
                  .formatted(former, prefix, former.toString().replace(".", "\\."))));
    }
    remedies.add(
        Remedy.of(
            "Make a link from the old path to the new one.",
            "mkdir -p %s && ln -sT %s %s"
                .formatted(
                    Shell.quote(former.resolveSibling(".").normalize()),
                    Shell.quote(prefix),
                    Shell.quote(former))));
    return remedies;
  }
}
