package rocvet.survey;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Origin;
import rocvet.facts.RocmInstall;
import rocvet.facts.Variables;
import rocvet.host.Host;

/**
 * A Python environment of this machine, on the hardware of another's snapshot. The variables are
 * this shell's, which a job inherits, and not those of whoever took the snapshot.
 */
public final class NodeSurvey {
  private static final Path USUAL_ROCM = Path.of("/opt/rocm");

  private NodeSurvey() {}

  /**
   * The facts that a job on the node would have.
   *
   * @param here what was read on this machine, for the node's {@link Facts#targets}
   * @param file the snapshot's name
   */
  public static Facts combine(Host host, Facts here, Facts node, String file) {
    Facts facts = MachineSurvey.combine(here, node);
    facts = facts.with(Origin.HERE.withNodeFile(file).withSite(node.origin().site()));
    List<Gap> gaps = new ArrayList<>(facts.gaps());
    String theirs = node.platform().architecture();
    if (!theirs.isEmpty() && !theirs.equals(here.platform().architecture())) {
      gaps.add(
          Gap.decisive(
              "whether this Python runs on the node", "the node's processor is " + theirs, file));
    }
    // A login node often lacks what only the GPUs need, which is then no fault of the environment.
    List<Path> onlyThere =
        node.installs().stream().map(RocmInstall::root).filter(host::isAbsent).toList();
    Optional<String> library = libraryOfTheNode(here, !onlyThere.isEmpty());
    if (library.isPresent()) {
      gaps.add(
          Gap.decisive(
              "whether the libraries load on the node",
              library.get() + " is not on this machine, but may be there; run rocvet in a job",
              null));
      facts = facts.with(facts.variables(), facts.installs(), facts.python().withoutNativeCode());
    }
    Variables variables = facts.variables();
    for (Map.Entry<String, String> variable : here.variables().values().entrySet()) {
      Variables.Folder folder = variables.folders().get(variable.getValue());
      if (folder != null
          && folder.missing()
          && isIn(onlyThere, host.absolute(variable.getValue()))) {
        gaps.add(Gap.minor(variable.getKey(), "it names the node's ROCm", variable.getValue()));
        variables = variables.with(variable.getKey(), null);
      }
    }
    return facts.with(variables).with(facts.build(), List.copyOf(gaps));
  }

  private static boolean isIn(List<Path> installs, Path path) {
    return installs.stream()
        .anyMatch(
            root ->
                path.startsWith(root)
                    || (path.startsWith(USUAL_ROCM) && root.toString().startsWith("/opt/rocm")));
  }

  private static Optional<String> libraryOfTheNode(Facts here, boolean hasOwnRocm) {
    boolean fromTheSystem =
        hasOwnRocm
            && here.stack().filter(rocm -> !rocm.bundled() && rocm.sdk() == null).isPresent();
    return here.python().nativePackages().stream()
        .flatMap(found -> found.troubled().stream())
        .filter(module -> !module.optional())
        .flatMap(module -> module.missing().stream())
        .map(absent -> absent.lookup().name())
        .filter(name -> fromTheSystem || name.startsWith("libdrm"))
        .findFirst();
  }
}
