package rocvet.image;

import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Origin.Engine;
import rocvet.host.Host;
import rocvet.host.ImageHost;
import rocvet.host.Permission;
import rocvet.text.Shell;

/** An image in one file, such as a .sif, which Apptainer or Singularity runs. */
record ApptainerImage(Host host, String name, Path file) {
  private static final Pattern DAMAGED =
      Pattern.compile(
          "(?i)format not recognized|corrupt|truncated|extraction failed|invalid SIF|\\bEOF\\b"
              + "|bad superblock|could not open image");

  /** The one that is installed. */
  static Optional<Engine> engine(Host host) {
    return Stream.of(Engine.APPTAINER, Engine.SINGULARITY)
        .filter(engine -> host.which(engine.toString()).isPresent())
        .findFirst();
  }

  Images.Contents read(Inside inside) {
    if (name.matches(".*\\.(tar(\\.\\w+)?|tgz)")) {
      throw Images.refusal(
          name,
          "that is an archive. Load it with `docker load -i "
              + Shell.quote(name)
              + "` and give the image's name, or unpack its files and give the folder");
    }
    if (name.matches("(.*/)?((Docker|Container)file[^/]*|[^/]*\\.def)")) {
      throw Images.refusal(name, "that is a recipe. Build it, and give the image");
    }
    if (host.access(file, AccessMode.READ) == Permission.DENIED) {
      throw Images.refusal(name, "permission denied");
    }
    Engine engine =
        engine(host)
            .orElseThrow(
                () ->
                    Images.refusal(
                        name,
                        "it needs Apptainer or Singularity, and neither is on PATH. Load the"
                            + " module (see `module avail apptainer singularity`), or install it;"
                            + " conda-forge's apptainer needs no root"));
    // The user's home, folder and variables stay outside, or their Python would be the one judged.
    List<String> arguments = new ArrayList<>(List.of("exec", "--contain", "--cleanenv"));
    if (host.exists(Path.of("/dev/kfd"))) {
      arguments.add("--rocm");
    }
    arguments.addAll(
        List.of(
            "--pwd",
            "/",
            "--bind",
            inside.installation() + ":" + ImageHost.INSTALLATION + ":ro",
            host.physical(file).toString(),
            Inside.PROGRAM));
    arguments.addAll(inside.arguments());
    String unpack =
        "Or unpack it with `"
            + engine
            + " build --sandbox FOLDER "
            + Shell.quote(name)
            + "`, and give --image FOLDER";
    return new Images.Contents(
        inside.run(
            host.which(engine.toString()).orElseThrow(),
            arguments,
            unpack,
            said -> advice(engine, said, unpack)),
        engine,
        false);
  }

  private String advice(Engine engine, String said, String unpack) {
    if (DAMAGED.matcher(said).find()) {
      return "The file is damaged, or is no image: copy, pull or build it again";
    }
    return (said.matches("(?i).*(fuse|mount image|loop device).*")
            ? "Where an image cannot be mounted, set " + engine.name() + "_UNSQUASH=true. "
            : "Try again once `" + engine + " exec " + Shell.quote(name) + " true` works. ")
        + unpack;
  }
}
