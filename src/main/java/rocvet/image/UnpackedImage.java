package rocvet.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Origin.Engine;
import rocvet.host.Host;
import rocvet.host.ImageHost;
import rocvet.snapshot.Snapshot;
import rocvet.survey.InventoryReader;
import rocvet.survey.Survey;
import rocvet.text.JsonReader;

/** An image's files in a folder: Apptainer's sandbox, an OCI bundle, or an export. None is run. */
record UnpackedImage(Host host, Path folder) {
  private static final Path TOP = Path.of("/");

  /** Every engine's, where the image sets none. */
  private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  static Optional<UnpackedImage> in(Host host, Path named) {
    return Stream.of(named, named.resolve("rootfs"))
        .filter(folder -> host.isDirectory(folder) && isRoot(host, folder))
        .findFirst()
        .map(folder -> new UnpackedImage(host, host.real(folder)));
  }

  /** A project has a bin of its own, and a venv a lib too. */
  private static boolean isRoot(Host host, Path folder) {
    Host image = ImageHost.of(host, folder, List.of(), Map.of());
    return Stream.of("/.singularity.d", "/usr", "/bin/sh", "/etc/os-release", "/opt")
        .anyMatch(entry -> image.exists(Path.of(entry)));
  }

  Images.Contents read(Survey.Request request, Facts machine, Consumer<IOException> debug) {
    Host plain = ImageHost.of(host, folder, List.of(), Map.of("PATH", PATH, "HOME", "/root"));
    boolean sandbox = plain.isDirectory(ApptainerVariables.SCRIPTS.resolveSibling(""));
    List<Gap> gaps = new ArrayList<>();
    Host image = sandbox ? ofApptainer(gaps) : ofBundle(plain, gaps);
    Facts facts = Survey.take(image, request.assuming(machine.targets()), debug);
    gaps.addAll(facts.gaps());
    Snapshot snapshot =
        Snapshot.of(
            host,
            facts.with(facts.build(), List.copyOf(gaps)),
            null,
            InventoryReader.read(image, facts));
    return new Images.Contents(
        snapshot,
        sandbox ? ApptainerImage.engine(host).orElse(Engine.APPTAINER) : Engine.OCI,
        false);
  }

  /** As `apptainer exec --contain --cleanenv` shows it, which is how a .sif is read. */
  private Host ofApptainer(List<Gap> gaps) {
    Path home = host.home().filter(path -> path.getNameCount() > 0).orElse(Path.of("/root"));
    Host image =
        ImageHost.of(
            host,
            folder,
            List.of(home, Path.of("/tmp"), Path.of("/var/tmp")),
            Map.of("PATH", PATH, "HOME", home.toString()));
    return image.as(ApptainerVariables.read(image, host.variables(), gaps), TOP);
  }

  /** The runtime's config.json lies beside the files. An export has lost it. */
  private Host ofBundle(Host image, List<Gap> gaps) {
    Optional<List<?>> settings =
        host.value(folder.resolveSibling("config.json"))
            .flatMap(JsonReader.FILES::tryRead)
            .flatMap(config -> JsonReader.at(config, List.class, "process", "env"))
            .map(list -> (List<?>) list);
    if (settings.isEmpty()) {
      gaps.add(
          Gap.minor(
              "the image's variables",
              "this folder keeps no record of them; give the image's own name or .sif",
              folder));
    }
    Map<String, String> variables = new HashMap<>(image.variables());
    for (Object setting : settings.orElse(List.of())) {
      String[] pair = String.valueOf(setting).split("=", 2);
      if (pair.length == 2 && pair[1].indexOf('\0') < 0) {
        variables.put(pair[0], pair[1]);
      }
    }
    return image.as(variables, TOP);
  }
}
