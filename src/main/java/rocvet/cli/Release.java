package rocvet.cli;

import java.util.Optional;

/** Which rocvet this is. */
public final class Release {
  private Release() {}

  public static String version() {
    return Optional.ofNullable(Release.class.getModule().getDescriptor())
        .flatMap(module -> module.rawVersion())
        .orElse("unreleased");
  }
}
