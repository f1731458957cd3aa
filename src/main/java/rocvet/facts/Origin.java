package rocvet.facts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the facts that are not those of the machine and shell in which rocvet ran.
 *
 * @param image the image whose software and variables they are
 * @param nodeFile the snapshot whose hardware they have, as it was named
 * @param site what gave the assumed GPUs, if the site did and not the user
 */
public record Origin(@Nullable Image image, @Nullable String nodeFile, @Nullable String site) {
  public static final Origin HERE = new Origin(null, null, null);

  /** A container image, by the name that the user gave it. */
  public record Image(String name, Engine engine) {}

  /** The program that runs an image. */
  public enum Engine {
    APPTAINER,
    SINGULARITY,
    DOCKER,
    PODMAN,
    /** Any of those that run OCI images, for files that were unpacked from one. */
    OCI;

    /** Whether its images are built from a Dockerfile, and not from a definition file. */
    public boolean isLikeDocker() {
      return this != APPTAINER && this != SINGULARITY;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Origin withImage(Image other) {
    return new Origin(other, nodeFile, site);
  }

  public Origin withNodeFile(String other) {
    return new Origin(image, other, site);
  }

  public Origin withSite(@Nullable String other) {
    return new Origin(image, nodeFile, other);
  }

  /** An image's name can hold a private registry, a project or a person. */
  public Origin anonymous() {
    return new Origin(
        image == null ? null : new Image("IMAGE", image.engine()),
        nodeFile == null ? null : "NODE.json",
        site);
  }
}
