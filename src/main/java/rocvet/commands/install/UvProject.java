package rocvet.commands.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.causes.remedies.ProjectToml;
import rocvet.facts.PythonSetup;
import rocvet.facts.Requirement;
import rocvet.facts.Version;
import rocvet.host.Disk;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.repair.Edit;
import rocvet.repair.InstallFolder;
import rocvet.survey.python.UvLock;
import rocvet.text.Toml;

/**
 * The uv project that keeps an environment in step with its lock. It is edited and locked as a
 * copy, so that the user's two files change together with the packages, or not at all.
 *
 * @param oldProject pyproject.toml as it was read, with one character to a byte; likewise oldLock
 */
record UvProject(Host host, Path folder, String oldProject, String oldLock, Toml project) {
  private static final Pattern UPWARDS = Pattern.compile("= \"((?:\\.\\./?){1,20})");

  /** Empty if there is none, or uv itself could not read it. */
  static Optional<UvProject> of(Host host, Path prefix) {
    Path lock = UvLock.of(host, prefix).orElse(null);
    if (lock == null) {
      return Optional.empty();
    }
    try {
      Path folder = host.real(lock.resolveSibling(""));
      String text = Objects.requireNonNullElse(Edit.read(host, folder.resolve(UvLock.PROJECT)), "");
      String locked = Objects.requireNonNullElse(Edit.read(host, lock), "");
      Toml project = Toml.parse(text);
      return Optional.of(new UvProject(host, folder, text, locked, project))
          .filter(
              _ -> !text.isEmpty() && !project.at("tool", "uv", "managed").text().equals("false"));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The versions of torch and its companions that it asks for. */
  List<Requirement> caps() {
    return PyprojectEdit.caps(project);
  }

  /** Those that {@code uv run} installs, and so would take from PyPI if they were left out. */
  List<String> companions(@Nullable Version python) {
    try {
      Set<String> synced = UvLock.synced(oldLock, project.at("tool", "uv"), python);
      return PythonSetup.COMPANIONS.stream()
          .filter(name -> synced.stream().anyMatch(pin -> pin.startsWith(name + "==")))
          .toList();
    } catch (IOException e) {
      // uv names what is wrong with it, when it is asked to lock.
      return List.of();
    }
  }

  List<Path> files() {
    return List.of(
        host.real(folder.resolve(UvLock.PROJECT)), host.real(folder.resolve(UvLock.FILE)));
  }

  /** Whether its lock has these very versions already, as where the user has named the index. */
  boolean locks(List<Requirement> pins) {
    String lock = oldLock.replace("\r", "");
    return pins.stream()
        .allMatch(
            pin ->
                lock.contains(
                    "\nname = \""
                        + pin.name()
                        + "\"\nversion = \""
                        + pin.pinned().map(at -> at + '"').orElse("")));
  }

  /** The new pyproject.toml. Fails, with the lines to add, if that is not for rocvet to do. */
  String edited(ProjectToml wanted) {
    try {
      if (!files().stream().allMatch(file -> host.isWritable(file.resolveSibling("")))) {
        throw new IOException("its folder is read-only");
      }
      return PyprojectEdit.apply(oldProject, wanted);
    } catch (IOException e) {
      throw Refusal.because(
          "`uv run` would undo this install, and rocvet will not edit "
              + folder.resolve(UvLock.PROJECT)
              + ", as "
              + e.getMessage()
              + ". With --no-pin it installs all the same. To make it last, edit that file"
              + " yourself:",
          wanted.lines());
    }
  }

  /** Has uv lock the copy. The user's files are not touched. */
  List<Edit> edits(
      ProjectToml wanted,
      PackageIndex index,
      PackageTool tool,
      InstallFolder install,
      @Nullable Version python)
      throws IOException {
    String text = edited(wanted);
    Path copy = mirror(install.scratch().resolve("project"));
    Disk disk = new Disk(host);
    disk.create(copy.resolve(UvLock.PROJECT), Edit.bytes(text), 0600);
    disk.create(copy.resolve(UvLock.FILE), Edit.bytes(oldLock), 0600);
    PackageTool.Answer answer = tool.lock(copy, index);
    String lock = Objects.requireNonNullElse(Edit.read(host, copy.resolve(UvLock.FILE)), "");
    if (answer.failed()) {
      tool.show(answer, index::hide);
      String why =
          "uv could not lock the project with this torch; its own message is above. Fix what it"
              + " names, or add --no-pin to leave the project as it is.";
      throw answer.lacksAccess() ? Refusal.failed(why) : Refusal.because(why);
    }
    Set<String> synced = UvLock.synced(lock, project.at("tool", "uv"), python);
    for (Requirement pin : wanted.pins()) {
      if (!synced.contains(pin.toString())) {
        throw Refusal.because(
            "The project's own settings keep "
                + pin
                + " out of its lock, so `uv run` would undo this install. Look at its overrides and"
                + " environments, or add --no-pin to leave the project as it is.");
      }
    }
    if (!oldProject.equals(Edit.read(host, files().getFirst()))
        || !oldLock.equals(Edit.read(host, files().getLast()))) {
      throw Refusal.failed("The project's files have changed since the plan. Run this again.");
    }
    return List.of(
        Edit.ofText(host, files().getFirst(), oldProject, text),
        Edit.ofText(host, files().getLast(), oldLock, lock));
  }

  /** A folder of links to all else, in which the paths of members and of other projects hold. */
  private Path mirror(Path top) throws IOException {
    int levels =
        UPWARDS
            .matcher(oldLock)
            .results()
            .mapToInt(up -> (up.group(1).length() + 1) / 3)
            .max()
            .orElse(0);
    int first = Math.max(0, folder.getNameCount() - levels);
    Path real = first == 0 ? Path.of("/") : Path.of("/").resolve(folder.subpath(0, first));
    Path copy = top;
    for (int at = first; at < folder.getNameCount(); at++) {
      String name = folder.getName(at).toString();
      link(real, copy, List.of(name));
      real = real.resolve(name);
      copy = copy.resolve(name);
    }
    link(real, copy, List.of(UvLock.PROJECT, UvLock.FILE, ".venv"));
    return copy;
  }

  private void link(Path real, Path copy, List<String> except) throws IOException {
    new FileTree(host).makeFolders(copy);
    for (Path each : host.children(real, name -> !except.contains(name))) {
      new Disk(host)
          .createLink(copy.resolve(String.valueOf(each.getFileName())), host.physical(each));
    }
  }
}
