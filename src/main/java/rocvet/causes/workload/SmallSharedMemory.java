package rocvet.causes.workload;

import java.util.Objects;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Platform;
import rocvet.findings.Remedy;
import rocvet.text.Words;

public final class SmallSharedMemory implements Cause {
  /** Four times Docker's default, which a few batches of images fill. */
  private static final long ENOUGH = 256L << 20;

  @Override
  public Outcome judge(CauseContext context) {
    Platform platform = context.facts().platform();
    Long bytes = platform.sharedMemoryBytes();
    if (bytes == null) {
      return Outcome.unknown("the size of /dev/shm is not known");
    }
    if (bytes >= ENOUGH || context.isAssumed() || !context.hasGpu()) {
      return Outcome.absent("/dev/shm is large enough, or the work will run elsewhere");
    }
    Remedy remedy =
        switch (platform.container() == null ? "" : platform.container().value()) {
          case "docker", "podman" ->
              Remedy.of(
                  "Start the container with more shared memory, or with --ipc=host:",
                  Objects.requireNonNull(platform.container()).value()
                      + " run --shm-size 8G IMAGE");
          case "kubernetes" ->
              Remedy.of("Mount an emptyDir volume with `medium: Memory` at /dev/shm.");
          default ->
              Remedy.of(
                  "Make it larger. For a container, use --shm-size 8G or --ipc=host instead.",
                  "sudo mount -o remount,size=8G /dev/shm");
        };
    return Outcome.present(
        warning("shared memory (/dev/shm) is only " + Words.size(bytes))
            .effect(
                "DataLoader workers will crash with \"Bus error\", and jobs on several GPUs (RCCL)"
                    + " will fail to start.")
            .seen("its size is " + Words.size(bytes), "/dev/shm")
            .fix(remedy));
  }
}
