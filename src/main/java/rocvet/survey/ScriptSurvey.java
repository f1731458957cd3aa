package rocvet.survey;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonSetup;
import rocvet.facts.Sourced;
import rocvet.facts.Variables;
import rocvet.facts.Variables.Assignment;
import rocvet.host.Host;
import rocvet.shell.eval.Place;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.PythonChoice.Trust;
import rocvet.survey.rocm.InstallsReader;
import rocvet.survey.script.Container;
import rocvet.survey.script.Launch;
import rocvet.survey.variables.VariablesReader;
import rocvet.tables.KnownVariable;

/** The facts as the commands of scripts would meet them, on a machine that was read once. */
public final class ScriptSurvey {
  /** The variables that change what is read of a Python, and not only how it is judged. */
  private static final Pattern CHANGES_READING =
      Pattern.compile(
          "LD_.*|PYTHON(PATH|HOME|USERBASE|NOUSERSITE)|HOME|TMPDIR|ROCM_(SDK|KPACK).*"
              + "|(?i:(ROC|HIP|MIOPEN).*(PATH|DIR|HOME|CACHE|LST|TENSILE).*)");

  private final Host own;
  private final Facts machine;
  private final @Nullable PythonChoice named;
  private final Consumer<IOException> onFailure;
  private final Map<Subject, Facts> read = new HashMap<>();

  /** Two commands with the same subject differ only in variables that name no files. */
  private record Subject(Path environment, Map<String, String> variables) {}

  /** The Python is the one that --python names, which stands for the script's own; or null. */
  public ScriptSurvey(
      Host own, Facts machine, @Nullable PythonChoice named, Consumer<IOException> onFailure) {
    this.own = own;
    this.machine = machine;
    this.named = named;
    this.onFailure = onFailure;
  }

  /** From the facts of this shell, which serve as they are for most scripts. */
  public static ScriptSurvey beside(Host own, Facts shell, Consumer<IOException> onFailure) {
    Facts machine = MachineSurvey.combine(shell.with(shell.build(), List.of()), shell);
    ScriptSurvey survey = new ScriptSurvey(own, machine, null, onFailure);
    PythonEnvironment environment = shell.python().environment();
    if (environment != null) {
      survey.read.put(subject(own, environment.interpreter()), shell);
    }
    return survey;
  }

  /** How many Pythons have been read, which is what takes time. */
  public int readings() {
    return read.size();
  }

  public Facts of(Launch launch) {
    Host host =
        own.as(
            launch.knownValues(),
            Objects.requireNonNullElse(launch.folder(), own.workingDirectory()));
    Facts facts =
        python(launch, host)
            .map(choice -> withPython(host, choice))
            .orElseGet(
                () ->
                    machine.with(
                        VariablesReader.read(host, null),
                        InstallsReader.read(host, new Gaps(), List.of()),
                        PythonSetup.UNKNOWN));
    return asStarted(facts, launch);
  }

  /** For a command in a container, from the facts of that container's image. */
  public Facts of(Launch launch, Facts image) {
    Variables variables = image.variables();
    Host host = own.as(launch.knownValues(), own.workingDirectory());
    Map<String, String> values = new TreeMap<>(variables.values());
    values.keySet().removeIf(name -> launch.placeOf(name).isPresent());
    values.putAll(VariablesReader.values(host).values());
    Facts facts = MachineSurvey.combine(image.with(variables.withValues(values)), machine);
    return asStarted(facts.with(machine.origin()), launch);
  }

  private static Facts asStarted(Facts read, Launch launch) {
    Facts facts = read.with(withOrigins(read.variables(), launch));
    Container container = launch.container();
    if (container == null) {
      return facts;
    }
    Sourced<String> engine = new Sourced<>(container.engine(), container.place().toString());
    return facts
        .on(facts.platform().in(engine), facts.driver())
        .on(
            facts.hardware(),
            facts
                .access()
                .inContainer(
                    container.lacks(),
                    container.renderNodes(),
                    !container.engine().equals("apptainer")));
  }

  private Optional<PythonChoice> python(Launch launch, Host host) {
    Path interpreter = launch.python().interpreter();
    Optional<PythonChoice> choice;
    if (launch.container() != null) {
      choice = Optional.empty();
    } else if (named != null) {
      choice = Optional.of(named);
    } else if (interpreter != null) {
      Place place = launch.place();
      String why = "line " + place.line() + " of " + place.file().getFileName();
      boolean usual =
          own.which(String.valueOf(interpreter.getFileName())).equals(Optional.of(interpreter));
      choice = Optional.of(new PythonChoice(interpreter, why, usual ? Trust.CHOSEN : Trust.FOUND));
    } else {
      choice =
          launch.python().doubt() == null ? PythonChoice.usual(own, new Gaps()) : Optional.empty();
    }
    return choice.map(python -> isHarmless(host) ? python : python.with(Trust.FOUND));
  }

  /**
   * Whether a Python that is started there runs only what it would in this shell. Most variables of
   * a script's, such as LD_PRELOAD, could make it run the script's code.
   */
  private boolean isHarmless(Host host) {
    Set<String> names = new HashSet<>(host.variables().keySet());
    names.addAll(own.variables().keySet());
    return host.workingDirectory().equals(own.workingDirectory())
        && names.stream()
            .filter(name -> !Objects.equals(host.variables().get(name), own.variables().get(name)))
            .allMatch(
                name -> name.matches("(OLD)?PWD|HSA_OVERRIDE_GFX_VERSION|\\w+_VISIBLE_DEVICES"));
  }

  private Facts withPython(Host host, PythonChoice choice) {
    Subject subject = subject(host, choice.interpreter());
    Facts known = read.get(subject);
    // What a hook sets depends on the other variables.
    if (known == null || !known.variables().hook().equals(Hook.NONE)) {
      Facts facts = Survey.ofPython(host, machine, choice, onFailure);
      read.put(subject, facts);
      return facts;
    }
    Variables old = known.variables();
    return known.with(old.withValues(VariablesReader.values(host).values()));
  }

  private static Subject subject(Host host, Path interpreter) {
    Map<String, String> variables = new TreeMap<>(host.variables());
    variables.keySet().removeIf(name -> !CHANGES_READING.matcher(name).matches());
    if (variables.values().stream()
        .anyMatch(list -> !list.startsWith("/") || list.matches(".*:([^/].*)?"))) {
      variables.put("PWD", host.workingDirectory().toString());
    }
    Path real = host.real(interpreter);
    return new Subject(interpreter.resolveSibling(String.valueOf(real.getFileName())), variables);
  }

  /** The script's own lines take the place of the start-up files'. */
  private static Variables withOrigins(Variables variables, Launch launch) {
    List<Assignment> lines = new ArrayList<>(variables.profiles());
    lines.removeIf(line -> launch.placeOf(line.name()).isPresent());
    variables
        .values()
        .forEach(
            (name, value) ->
                launch
                    .placeOf(name)
                    .filter(_ -> KnownVariable.isKept(name, value))
                    .map(place -> new Assignment(name, value.strip(), place.file(), place.line()))
                    .ifPresent(lines::add));
    return variables.withProfiles(lines).withScripts(List.of());
  }
}
