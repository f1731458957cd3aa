package rocvet.causes.device;

import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.Sourced;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

public final class ContainerNoDevice implements Cause {
  private static final String DOCKER_FLAGS = " --device /dev/kfd --device /dev/dri";

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Sourced<String> container = facts.platform().container();
    Optional<String> leftOut = facts.access().leftOut();
    // A command line that leaves them out does so on any machine.
    if (container != null && leftOut.isPresent() && facts.platform().wsl() == null) {
      return Outcome.present(
          error("the container will be started without access to the GPU")
              .effect("torch.cuda.is_available() will be False inside the container.")
              .seen(leftOut.get(), container.source())
              .fix(
                  Remedy.of(
                      "Add `"
                          + flags(container.value())
                          + "` before the image's name, at "
                          + container.source()
                          + ".")));
    }
    if (context.isAssumed() || facts.platform().wsl() != null) {
      return Outcome.absent("this machine's GPU device files are not used");
    }
    if (container != null && String.valueOf(facts.platform().kernel()).contains("linuxkit")) {
      return Outcome.present(
          error("Docker Desktop cannot give a container an AMD GPU")
              .effect("It runs containers in a virtual machine that has no GPU.")
              .seen(context.linuxVersion())
              .fix(
                  Remedy.of(
                      "On the host, use the native Docker engine:",
                      "docker context use default",
                      "docker run" + DOCKER_FLAGS + " IMAGE")));
    }
    List<Evidence> lacking = GivenDeviceFiles.lacking(context);
    if (lacking.isEmpty() || GivenDeviceFiles.isSchedulersDoing(context)) {
      return Outcome.absent("no device file was left out of a container");
    }
    Finding.Builder finding =
        error(
                "this "
                    + (container == null ? "sandbox" : "container")
                    + " was started without access to the GPU")
            .effect("The host has a GPU, but torch.cuda.is_available() will be False in here.")
            .seen(lacking);
    if (container != null) {
      finding.seen("this runs under " + container.value(), container.source());
    }
    return Outcome.present(finding.fix(remedy(container == null ? "" : container.value())));
  }

  private static String flags(String engine) {
    return switch (engine) {
      case "apptainer" -> "--rocm";
      case "podman" -> DOCKER_FLAGS.strip() + " --group-add keep-groups";
      default -> DOCKER_FLAGS.strip();
    };
  }

  private static Remedy remedy(String engine) {
    String again = "Start the container again, with the GPU's device files:";
    return switch (engine) {
      case "apptainer" -> Remedy.of(again, "apptainer exec --rocm IMAGE COMMAND");
      case "podman" -> Remedy.of(again, "podman run " + flags(engine) + " IMAGE");
      case "kubernetes" ->
          Remedy.of(
              "Ask for a GPU in the pod's resources.limits, as `amd.com/gpu: 1`; the cluster needs"
                  + " AMD's device plugin.");
      case "docker" -> Remedy.of(again, "docker run" + DOCKER_FLAGS + " IMAGE");
      default ->
          Remedy.of(
              "Give it the GPU's device files, /dev/kfd and /dev/dri. With Docker that is:",
              "docker run" + DOCKER_FLAGS + " IMAGE");
    };
  }
}
