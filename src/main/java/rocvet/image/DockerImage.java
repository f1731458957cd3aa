package rocvet.image;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Origin.Engine;
import rocvet.host.Host;
import rocvet.host.ImageHost;
import rocvet.host.IoErrors;
import rocvet.host.process.CapturedProcess;
import rocvet.text.Shell;
import rocvet.text.Words;

/** An image that Docker or Podman already has. It is run by its id, which no registry knows. */
record DockerImage(Host host, Engine engine, Path program, String id) {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final Pattern TRANSPORT = Pattern.compile("^(docker://|docker-daemon:)");
  private static final Pattern ABSENT = Pattern.compile("(?i)no such (image|object)|not known");
  private static final Path DXG = Path.of("/dev/dxg");

  static boolean mayName(String name) {
    return reference(name).matches("[A-Za-z0-9][\\w./:@-]*")
        && !name.matches(".*(/|\\.(sif|simg|img|sqsh|tar))");
  }

  /**
   * Podman is asked first, since `docker` may be a script around it, and then needs its flags.
   *
   * @param notAFile why the name was not taken for a file's or a folder's
   */
  static DockerImage find(Host host, String name, String notAFile) {
    List<Engine> without = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (Engine engine : List.of(Engine.PODMAN, Engine.DOCKER)) {
      Path program = host.which(engine.toString()).orElse(null);
      if (program == null) {
        continue;
      }
      try {
        CapturedProcess.Result result =
            CapturedProcess.run(
                host,
                program,
                List.of("image", "inspect", "--format", "{{.Id}}", reference(name)),
                LIMIT);
        String id = result.output().strip();
        if (result.status() == 0 && id.matches("(sha256:)?[0-9a-f]{12,64}")) {
          return new DockerImage(host, engine, program, id);
        } else if (ABSENT.matcher(result.errors()).find()) {
          without.add(engine);
        } else {
          failures.add(failure(engine, Inside.complaint(result)));
        }
      } catch (IOException e) {
        failures.add(failure(engine, IoErrors.describe(e)));
      }
    }
    if (!without.isEmpty()) {
      failures.add(
          "it is not among the images of "
              + Words.and(without)
              + ". rocvet downloads nothing, so build it or get it first: "
              + without.getLast()
              + " pull "
              + Shell.quote(reference(name)));
    }
    throw Images.refusal(
        name,
        notAFile
            + ", and "
            + (failures.isEmpty()
                ? "neither docker nor podman is on PATH. Install one, or give a .sif or an"
                    + " unpacked folder"
                : String.join("; and ", failures)));
  }

  Images.Contents read(Inside inside) {
    List<String> arguments =
        new ArrayList<>(List.of("run", "--rm", "--pull=never", "--network=none"));
    arguments.addAll(devices(inside.machine().access()));
    // SELinux would keep the container from rocvet's files, and relabelling would change them.
    arguments.addAll(
        List.of(
            "--security-opt=label=disable",
            mount(inside.installation(), ImageHost.INSTALLATION),
            "--entrypoint=" + Inside.PROGRAM,
            id));
    arguments.addAll(inside.arguments());
    String unpack =
        "Or unpack its files with `" + engine + " export`, and give that folder as --image";
    return new Images.Contents(
        inside.run(
            program,
            arguments,
            unpack,
            _ ->
                "Try again once `"
                    + engine
                    + " run --rm "
                    + Shell.quote(reference(inside.name()))
                    + " true` works. "
                    + unpack),
        engine,
        true);
  }

  /** Those that this machine has, since an engine refuses to start without one. */
  private List<String> devices(DeviceAccess access) {
    List<String> flags = new ArrayList<>();
    Stream.of(Path.of("/dev/kfd"), Path.of("/dev/dri"), DXG)
        .filter(host::exists)
        .forEach(device -> flags.add("--device=" + device));
    if (host.exists(DXG)) {
      Path libraries = Path.of("/usr/lib/wsl/lib");
      flags.add(mount(libraries.toString(), libraries));
    }
    if (engine == Engine.PODMAN) {
      flags.add("--group-add=keep-groups");
    } else {
      Stream.concat(Stream.ofNullable(access.kfd()), access.render().values().stream())
          .map(DeviceAccess.Node::mode)
          .filter(Objects::nonNull)
          .map(mode -> "--group-add=" + mode.group().id())
          .distinct()
          .forEach(flags::add);
    }
    return flags;
  }

  private static String mount(String source, Path target) {
    return "--mount=type=bind,readonly,source=" + source + ",target=" + target;
  }

  private static String failure(Engine engine, String said) {
    return engine
        + " could not be asked ("
        + said
        + "); try again once `"
        + engine
        + " images` works";
  }

  private static String reference(String name) {
    return TRANSPORT.matcher(name).replaceFirst("");
  }
}
