package rocvet.host;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** The kernel's answer to an attempt on a file. The ROCm runtime treats each one differently. */
public enum Permission {
  GRANTED,
  /** ENOENT. */
  MISSING,
  /** EACCES: the mode, the group or an ACL. */
  DENIED,
  /** EPERM: a device cgroup. */
  BLOCKED,
  FAILED;

  public static Permission of(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return MISSING;
    }
    if (failure instanceof AccessDeniedException) {
      return DENIED;
    }
    // The JDK has no type for EPERM. The launcher keeps the C library's messages in English.
    return IoErrors.describe(failure).equals("operation not permitted") ? BLOCKED : FAILED;
  }
}
