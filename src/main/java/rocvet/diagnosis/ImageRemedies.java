package rocvet.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.Origin;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;

/** Rewrites remedies for an image, which changes only through its recipe or its command line. */
public record ImageRemedies(Origin.Image image, Variables variables) {
  private static final Set<Area> OF_THE_SOFTWARE =
      Set.of(Area.TORCH, Area.KERNELS, Area.ADD_ONS, Area.BUILD);

  /** rocvet's commands that would act on this machine's environments, and not on the image. */
  private static final Pattern OF_THIS_MACHINE =
      Pattern.compile("\\brocvet (fix|install|undo|run|envs)\\b");

  private static final Pattern TAKES_IMAGE = Pattern.compile("\\brocvet (check|report|explain)\\b");

  public static Optional<ImageRemedies> of(Facts facts) {
    return Optional.ofNullable(facts.origin().image())
        .map(image -> new ImageRemedies(image, facts.variables()));
  }

  public Finding reword(Finding finding) {
    Catalog cause = Catalog.of(finding);
    boolean software = OF_THE_SOFTWARE.contains(cause.area()) && cause != Catalog.NOEXEC_MOUNT;
    List<Remedy> remedies = new ArrayList<>();
    for (Remedy remedy : finding.remedies()) {
      remedies.addAll(reword(remedy, software || remedy.install() != null, remedies.isEmpty()));
    }
    return finding.withRemedies(
        remedies.isEmpty()
            ? List.of(
                Remedy.of(
                    "Change the image's recipe, and build it again. This page says what is needed:",
                    "rocvet causes " + finding.id()))
            : remedies);
  }

  private List<Remedy> reword(Remedy remedy, boolean software, boolean best) {
    List<String> lines = forImage(remedy.commands().stream());
    if (lines.isEmpty()) {
      lines = forImage(remedy.actions().stream().map(Action::command));
    }
    String text = remedy.text();
    if (lines.isEmpty() && !remedy.commands().isEmpty()) {
      return List.of();
    }
    Recipe recipe = new Recipe(image.engine());
    List<String> others = new ArrayList<>();
    for (String line : lines) {
      if (!recipe.add(line, software)) {
        others.add(command(line));
      }
    }
    if (recipe.isEmpty()) {
      boolean inside =
          others.stream().anyMatch(line -> line.matches("(.* )?rocvet (test|libs|locate).*"));
      String place =
          inside
              ? " Run that inside the container."
              : software && others.isEmpty() ? " Make the change in the image's recipe." : "";
      return List.of(Remedy.of(place.isEmpty() ? text : closed(text) + place, others));
    }
    return withRecipe(closed(text), recipe, others, best);
  }

  private List<Remedy> withRecipe(String text, Recipe recipe, List<String> others, boolean best) {
    List<String> all = Stream.concat(recipe.lines().stream(), others.stream()).toList();
    String how = "this to the image's recipe (its " + recipe.name() + "), and build it again:";
    if (!recipe.isOnlyVariables() || !others.isEmpty()) {
      return List.of(Remedy.of(text + " Add " + how, all));
    }
    String start = recipe.commandLine(nameToRun());
    // In the recipe, a setting for this machine's GPUs would act on every other machine's too.
    if (recipe.names().stream().allMatch(this::isForThisMachine)) {
      return List.of(Remedy.of(text + " Start the container with it:", start));
    }
    Remedy lasting = Remedy.of(text + " Add " + how, all);
    return best
        ? List.of(lasting, Remedy.of("Leave the image as it is, and start it like this:", start))
        : List.of(lasting);
  }

  /** The same command for the image, and with its name in the place that is left for one. */
  public String command(String line) {
    String name = Matcher.quoteReplacement(Shell.quote(image.name()));
    return TAKES_IMAGE.matcher(line).find()
        ? TAKES_IMAGE.matcher(line).replaceFirst("$0 --image " + name)
        : line.replaceFirst("(?<= )IMAGE(?= |$)", Matcher.quoteReplacement(nameToRun()));
  }

  /** Docker cannot run a folder. */
  private String nameToRun() {
    return image.engine() == Origin.Engine.OCI ? "IMAGE" : Shell.quote(image.name());
  }

  private boolean isForThisMachine(String name) {
    return (Hook.VISIBILITY.contains(name) || name.startsWith(Variables.OVERRIDE))
        && !variables.has(name);
  }

  private static List<String> forImage(Stream<String> commands) {
    return commands.filter(line -> !OF_THIS_MACHINE.matcher(line).find()).toList();
  }

  private static String closed(String text) {
    return text.replaceFirst(":$", ".");
  }
}
