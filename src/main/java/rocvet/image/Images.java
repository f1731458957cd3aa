package rocvet.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.Origin;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.snapshot.Snapshot;
import rocvet.survey.MachineSurvey;
import rocvet.survey.Survey;
import rocvet.survey.variables.VariablesReader;
import rocvet.tables.KnownVariable;
import rocvet.text.BadInputException;
import rocvet.text.Shell;
import rocvet.text.Words;

/** Finds the image that --image names, and puts its software on this machine's hardware. */
public final class Images {
  /** How the gap starts that names the shell's variables which an engine would pass on. */
  public static final String PASSED_ON = "the effect of this shell's ";

  private Images() {}

  /** What was read in an image, and the engine that it is for. */
  record Contents(Snapshot snapshot, Origin.Engine engine, boolean withOwnDevices) {}

  public static Snapshot take(
      Host host, String name, Survey.Request request, String writer, Consumer<IOException> debug) {
    Facts machine = Survey.ofMachine(host, request.assumed(), debug);
    Contents contents = read(host, name, request, machine, debug);
    Facts inside = contents.snapshot().facts();
    // Docker and Podman give the container a user and device files of its own.
    Facts below =
        contents.withOwnDevices()
            ? machine
                .on(inside.hardware(), inside.access())
                .on(machine.platform().around(inside.platform()), machine.driver())
            : machine;
    Facts facts = MachineSurvey.combine(inside, below);
    List<Gap> gaps = new ArrayList<>();
    // Those commands would examine this machine.
    facts
        .gaps()
        .forEach(
            gap -> gaps.add(new Gap(gap.what(), gap.reason(), gap.source(), gap.decisive(), null)));
    if (!contents.engine().isLikeDocker()) {
      passedOn(host, facts.variables()).ifPresent(gaps::add);
    }
    Facts all =
        facts
            .with(facts.variables(), facts.installs(), facts.python().asWritable())
            .with(facts.build(), List.copyOf(gaps))
            .with(facts.origin().withImage(new Origin.Image(name, contents.engine())));
    return Snapshot.of(host, all, writer, contents.snapshot().inventory());
  }

  private static Contents read(
      Host host, String name, Survey.Request request, Facts machine, Consumer<IOException> debug) {
    if (name.isBlank()) {
      throw new BadInputException("--image needs a file, a folder or a name, and was given none");
    }
    Path path = host.expanded(name);
    if (host.isFile(path)) {
      return new ApptainerImage(host, name, path).read(new Inside(host, name, request, machine));
    }
    Optional<UnpackedImage> unpacked = UnpackedImage.in(host, path);
    if (unpacked.isPresent()) {
      return unpacked.get().read(request, machine, debug);
    }
    if (name.matches("(library|oras|shub|https?)://.*")) {
      throw refusal(
          name, "rocvet downloads nothing. Get it first: apptainer pull " + Shell.quote(name));
    }
    String problem =
        host.access(path.resolve(".")) == Permission.DENIED
            ? "permission denied"
            : host.isDirectory(path)
                ? "that folder is not an unpacked image: it has no usr in it"
                : "no such file or folder";
    if (!DockerImage.mayName(name)) {
      throw refusal(name, problem);
    }
    return DockerImage.find(host, name, problem).read(new Inside(host, name, request, machine));
  }

  static BadInputException refusal(String name, String reason) {
    return new BadInputException("--image " + name + ": " + reason);
  }

  /** Without --cleanenv, Apptainer gives a job the shell's variables too. */
  private static Optional<Gap> passedOn(Host host, Variables image) {
    List<String> names =
        VariablesReader.values(host).values().keySet().stream()
            .filter(name -> !image.has(name))
            .filter(
                name ->
                    KnownVariable.named(name)
                        .filter(known -> known.role() != KnownVariable.Role.CONTEXT)
                        .isPresent())
            .toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Gap.minor(
                PASSED_ON + Words.and(names),
                "only the image's variables were judged, but Apptainer also passes on the shell's."
                    + " To have one judged, set it as APPTAINERENV_"
                    + names.getFirst(),
                null));
  }
}
