package rocvet.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.Inventory;
import rocvet.image.Images;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.InventoryReader;
import rocvet.survey.NodeSurvey;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

/** Where a command's snapshot comes from: a file that --from names, an image, or this machine. */
public final class SnapshotOptions {
  public static final String FROM = "--from";
  private static final String IMAGE = "--image";

  private SnapshotOptions() {}

  public static void declare(Options options) {
    options.valued(
        FROM, "FILE", "Take the machine from a snapshot or a pasted report; - for standard input.");
    options.valued(
        IMAGE,
        "IMAGE",
        "Examine this container image: a .sif, a local Docker or Podman image, or an unpacked"
            + " folder.");
  }

  /** The snapshot that --from or --image gives, for the GPUs that --gfx names. */
  public static Optional<Snapshot> from(Invocation call) {
    Optional<String> image = call.value(IMAGE);
    if (image.isPresent()) {
      call.refuse(List.of(FROM, "--pid", "--test", "--log-only"), "cannot be used with --image");
      return Optional.of(
          Images.take(call.host(), image.get(), call.request(), Release.version(), call::debug));
    }
    String name = call.value(FROM).orElse(null);
    if (name == null) {
      return Optional.empty();
    }
    call.refuse(
        List.of("--pid", "--test", "--log-only"),
        "cannot be used with --from, which reads a snapshot and not this machine");
    Survey.Request request = call.request();
    Snapshot snapshot = read(call, name);
    if (!request.assumed().isEmpty()) {
      Facts facts = snapshot.facts();
      snapshot =
          snapshot.with(facts.with(facts.origin().withSite(null))).assuming(request.assumed());
    }
    if (request.python() != null) {
      Facts here = call.survey(request.assuming(snapshot.facts().targets()));
      Facts facts = NodeSurvey.combine(call.host(), here, snapshot.facts(), name);
      return Optional.of(Snapshot.of(call.host(), facts, Release.version(), Inventory.UNKNOWN));
    }
    if (request.build() && snapshot.facts().build().tools() == null) {
      throw new BadInputException(
          name
              + ": the snapshot has no facts about compiling; make a new one with `rocvet report"
              + " --build`");
    }
    return Optional.of(snapshot);
  }

  public static Snapshot read(Invocation call, String name) {
    if (!name.equals("-")) {
      return Snapshots.read(call.host(), Path.of(name));
    }
    if (call.terminal().isTerminal(0)) {
      // A terminal drops the end of a typed line beyond 4,096 characters, and a snapshot is longer.
      throw new BadInputException(
          "a snapshot cannot be typed or pasted here; save it in a file, or pipe it in");
    }
    return Snapshots.read(call.terminal().in(), "standard input");
  }

  /** This machine, with its names. */
  public static Snapshot take(Invocation call, Facts facts) {
    return Snapshot.of(
        call.host(), facts, Release.version(), InventoryReader.read(call.host(), facts));
  }

  /** A screen on which ~ is the home of the snapshot's user, if there is a snapshot. */
  public static Screen screen(Invocation call, Optional<Snapshot> snapshot) {
    Style own = call.terminal().style();
    Path home = snapshot.isPresent() ? snapshot.get().home() : own.home();
    return new Screen(
        call.terminal().out(), new Style(own.colour(), own.unicode(), own.width(), home));
  }
}
