package rocvet.commands.libs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.ImportContext;
import rocvet.survey.python.PathEncoding;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.SearchPath;
import rocvet.survey.python.SiteFolders;

/** Finds the Python that a command about libraries is to assume. */
final class ImportContexts {
  private ImportContexts() {}

  /** The one that --python names or, for null, the usual one. */
  static ImportContext chosen(Host host, @Nullable String python) {
    PythonChoice choice = PythonChoice.meant(host, python, new Gaps()).orElse(null);
    PathEncoding.require(host, Optional.ofNullable(choice), python != null);
    if (choice == null) {
      return ImportContext.NONE;
    }
    try {
      return ImportContext.of(
          host,
          choice.mayBeAsked(host) ? SearchPath.ask(host, choice) : SiteFolders.guess(host, choice));
    } catch (IOException e) {
      return ImportContext.of(host, SiteFolders.guess(host, choice));
    }
  }

  /** The folder of the environment that a file lies in; null if it lies in none. */
  static @Nullable Path prefixAround(Host host, Path file) {
    PathEncoding.require(host, Optional.empty(), true);
    for (Path up = file.getParent(); up != null; up = up.getParent()) {
      boolean marked =
          host.exists(up.resolve("pyvenv.cfg")) || host.isDirectory(up.resolve("conda-meta"));
      boolean holds =
          file.toString().contains("-packages/")
              && host.exists(up.resolve("bin/python3"))
              && SiteFolders.under(host, up).stream().anyMatch(file::startsWith);
      // A project can be its own venv, with a build folder inside; that is a context too.
      if (marked || holds) {
        return up;
      }
    }
    return null;
  }

  /** From the folders alone: an interpreter that nobody named is not run. */
  static ImportContext implied(Host host, Path prefix) {
    Path usual = prefix.resolve("bin/python");
    Path interpreter = host.exists(usual) ? usual : prefix.resolve("bin/python3");
    return ImportContext.of(
        host,
        SiteFolders.guess(
            host, new PythonChoice(interpreter, "the file's place", PythonChoice.Trust.FOUND)));
  }
}
