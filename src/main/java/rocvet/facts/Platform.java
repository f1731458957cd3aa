package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operating system and what the process runs inside.
 *
 * @param libc "glibc" or "musl"
 * @param container the engine's name; null outside a container
 * @param wsl null outside WSL
 * @param slurmJob the job's id; null outside a job
 * @param modules the loaded environment modules; null where there is no module system
 */
public record Platform(
    @Nullable String kernel,
    String architecture,
    @Nullable Distribution distribution,
    @Nullable String libc,
    @Nullable Version glibc,
    @Nullable Sourced<String> container,
    @Nullable Wsl wsl,
    @Nullable String slurmJob,
    @Nullable List<String> modules,
    @Nullable Long sharedMemoryBytes,
    @Nullable Long memoryBytes,
    Origin origin) {

  public static final Platform UNKNOWN =
      new Platform(null, "", null, null, null, null, null, null, null, null, null, Origin.HERE);

  /** The system's name, and the ids of it and the systems it is like, from os-release. */
  public record Distribution(String name, List<String> ids) {}

  /** Which parts of WSL's path to the GPU exist; a library's path is null where it is absent. */
  public record Wsl(boolean dxg, @Nullable Path dxcore, @Nullable Path rocdxg) {}

  public Optional<Version> kernelVersion() {
    return Version.parse(kernel);
  }

  public boolean isLike(String id) {
    return distribution != null && distribution.ids().contains(id);
  }

  /** In a container that a command line would start, with shared memory of its own. */
  public Platform in(Sourced<String> engine) {
    return new Platform(
        kernel,
        architecture,
        distribution,
        libc,
        glibc,
        engine,
        wsl,
        slurmJob,
        modules,
        null,
        memoryBytes,
        origin);
  }

  Platform with(Origin other) {
    return new Platform(
        kernel,
        architecture,
        distribution,
        libc,
        glibc,
        container,
        wsl,
        slurmJob,
        modules,
        sharedMemoryBytes,
        memoryBytes,
        other);
  }

  /** This system's software, on the kernel and in the job of another. */
  public Platform on(Platform machine) {
    return new Platform(
        machine.kernel,
        architecture,
        distribution,
        libc,
        glibc,
        machine.container,
        machine.wsl,
        machine.slurmJob,
        modules,
        machine.sharedMemoryBytes,
        machine.memoryBytes,
        machine.origin);
  }

  /**
   * This machine, as a container on it sees it. How much shared memory that gets is up to the job.
   */
  public Platform around(Platform inside) {
    return new Platform(
        inside.kernel,
        architecture,
        distribution,
        libc,
        glibc,
        inside.container,
        inside.wsl,
        slurmJob,
        modules,
        sharedMemoryBytes,
        memoryBytes,
        origin);
  }
}
