package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The torch that {@code import torch} would find.
 *
 * @param path the package's folder
 * @param realPath that folder with links resolved
 * @param toolkit the HIP or CUDA version it was built with; null for a CPU build
 * @param builtFor the Python releases that it has a native module for
 * @param condaPackages conda's packages that hold it and its companions; empty if conda has none
 * @param stack null unless it is a ROCm build
 * @param miopen the folders that MIOpen writes to; empty unless it is a ROCm build
 */
public record Torch(
    Path path,
    Path realPath,
    String version,
    Backend backend,
    @Nullable String toolkit,
    Flavour flavour,
    Placement placement,
    boolean writable,
    List<Version> builtFor,
    List<String> condaPackages,
    @Nullable RocmStack stack,
    List<CacheFolder> miopen) {

  /** The kind of GPU that it was built for. */
  public enum Backend {
    ROCM,
    CUDA,
    CPU;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Who built it. */
  public enum Flavour {
    PYTORCH_ORG("pytorch.org"),
    RADEON("repo.radeon.com"),
    THEROCK_FAMILY("TheRock, per family"),
    THEROCK_MULTI_ARCH("TheRock, multi-arch"),
    CONDA("conda"),
    DISTRIBUTION("the distribution"),
    OTHER("a source or third-party build");

    private final String label;

    Flavour(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  /** How it comes to be on the search path. */
  public enum Placement {
    ENVIRONMENT,
    USER_SITE,
    PYTHONPATH,
    EDITABLE,
    /** In the Python that the environment was made from, or in a folder that a .pth file adds. */
    INHERITED
  }

  /**
   * A folder that must be writable.
   *
   * @param variable the variable that moves it
   * @param setTo that variable's value when the folder was examined; null if it was unset
   * @param obstacle the file or folder that cannot be written; null if all can
   */
  public record CacheFolder(
      Path path, String variable, @Nullable String setTo, @Nullable Path obstacle) {}

  public Torch withMiopen(List<CacheFolder> folders) {
    return new Torch(
        path,
        realPath,
        version,
        backend,
        toolkit,
        flavour,
        placement,
        writable,
        builtFor,
        condaPackages,
        stack,
        folders);
  }

  Torch asWritable() {
    return new Torch(
        path,
        realPath,
        version,
        backend,
        toolkit,
        flavour,
        placement,
        true,
        builtFor,
        condaPackages,
        stack,
        miopen);
  }

  public Optional<Version> release() {
    return Version.parse(version);
  }

  public boolean atLeast(int major, int minor) {
    return release().filter(release -> release.atLeast(major, minor)).isPresent();
  }

  /** Whether it is one of AMD's TheRock builds. */
  public boolean isAmds() {
    return flavour == Flavour.THEROCK_MULTI_ARCH || flavour == Flavour.THEROCK_FAMILY;
  }

  public Path versionFile() {
    return path.resolve("version.py");
  }
}
