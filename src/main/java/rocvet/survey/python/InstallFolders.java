package rocvet.survey.python;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;

/**
 * Where {@code rocvet install} keeps what it has fetched and what it has moved aside: beside the
 * folder of packages, so that a move is a rename, and it all goes with the environment.
 */
public final class InstallFolders {
  /** Lists the files that an install moves. Until it is there, none has been. */
  public static final String MANIFEST = "manifest.json";

  /** Is there while an install, or the undoing of one, is under way. */
  public static final String UNFINISHED = "unfinished";

  private InstallFolders() {}

  /** The folder that holds one folder for each install into that site. */
  public static Path beside(Path site) {
    return site.resolveSibling(".rocvet");
  }

  /** Oldest first. A Python that is no venv may have had them in the user's site too. */
  public static List<Path> of(Host host, boolean venv, @Nullable Path site, List<Path> searchPath) {
    return Stream.concat(Stream.ofNullable(site), venv ? Stream.empty() : searchPath.stream())
        .filter(folder -> folder.toString().endsWith("-packages"))
        .map(host::real)
        .map(InstallFolders::beside)
        .distinct()
        .flatMap(folder -> host.children(folder, name -> name.startsWith("install-")).stream())
        .filter(folder -> !host.isLink(folder))
        .toList();
  }

  /** The last of these that was stopped after it had begun to move files. */
  public static Optional<Path> unfinished(Host host, List<Path> folders) {
    return folders.reversed().stream()
        .filter(
            each -> host.exists(each.resolve(UNFINISHED)) && host.exists(each.resolve(MANIFEST)))
        .findFirst();
  }
}
