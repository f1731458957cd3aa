package rocvet.host;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts a failed read or write into words. */
public final class IoErrors {
  private IoErrors() {}

  /** Why an operation failed, in a few words and without the path. */
  public static String describe(IOException failure) {
    String text =
        switch (failure) {
          case NoSuchFileException missing ->
              String.valueOf(missing.getFile()).indexOf('\uFFFD') >= 0
                  ? "its name is not valid UTF-8"
                  : "no such file";
          case AccessDeniedException _ -> "permission denied";
          case NotDirectoryException _ -> "not a folder";
          case FileSystemException other -> other.getReason();
          default -> failure.getMessage();
        };
    if (text == null || text.length() < 2) {
      return "input or output error";
    }
    if (text.equals("Bad file descriptor")) {
      return "it is closed";
    }
    boolean acronym = Character.isUpperCase(text.charAt(1));
    return acronym ? text : Character.toLowerCase(text.charAt(0)) + text.substring(1);
  }
}
