package rocvet.survey;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Hook;
import rocvet.facts.Variables;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.SearchPath;
import rocvet.survey.python.SiteFolders;
import rocvet.survey.system.AccessReader;
import rocvet.survey.system.HardwareReader;
import rocvet.survey.variables.HookFile;
import rocvet.survey.variables.HookReader;
import rocvet.survey.variables.VariablesReader;

/**
 * The little that torch's order of GPUs depends on: the topology, access, and the variables as a
 * Python has them after its start-up hook. Programs poll this, so it opens no device.
 */
public final class DeviceSurvey {
  private final Host host;

  /** The Python whose hooks count, for the GPUs that were found. */
  private final Function<Hardware, Optional<SearchPath>> python;

  /** Whether to read only what decides the order, and leave the rest unknown. */
  private final boolean brief;

  private DeviceSurvey(Host host, boolean brief, Function<Hardware, Optional<SearchPath>> python) {
    this.host = host;
    this.brief = brief;
    this.python = python;
  }

  /** With the variables as they are. */
  public static DeviceSurvey plain(Host host) {
    return new DeviceSurvey(host, false, _ -> Optional.empty());
  }

  /** For the Python that --python names, or for null the usual one. */
  public static DeviceSurvey forPython(Host host, @Nullable String named) {
    Optional<PythonChoice> choice = PythonChoice.meant(host, named, new Gaps());
    Host started = choice.map(found -> found.asStarted(host)).orElse(host);
    Optional<SearchPath> path = choice.map(found -> locate(started, found));
    return new DeviceSurvey(started, false, _ -> path);
  }

  /**
   * For the program that called the stand-in, and with no process started. A hook hides only a GPU
   * of another kind than the rest, and only where nobody chose any. One that has run in the caller
   * has had its say.
   */
  public static DeviceSurvey forCaller(Host host) {
    boolean decided =
        host.variables().keySet().stream()
            .anyMatch(name -> Hook.VISIBILITY.contains(name) || name.startsWith(Hook.MARK));
    return new DeviceSurvey(
        host,
        true,
        hardware ->
            decided || hardware.gpus().stream().map(Gpu::target).distinct().count() < 2
                ? Optional.empty()
                : PythonChoice.meant(host, null, new Gaps())
                    .filter(found -> mayHaveHook(host, found))
                    .map(found -> SiteFolders.guess(host, found)));
  }

  public Facts take() {
    Gaps gaps = new Gaps();
    Hardware hardware =
        brief ? HardwareReader.readBriefly(host, gaps) : HardwareReader.read(host, gaps);
    SearchPath path = python.apply(hardware).orElse(null);
    Facts facts =
        Facts.ofDevices(
            hardware,
            AccessReader.states(host, hardware),
            brief && path == null ? choosingVariables() : VariablesReader.values(host),
            gaps.all());
    if (path == null) {
      return facts;
    }
    HookReader.Result hooked =
        HookReader.read(
            host,
            gaps,
            facts,
            new HookReader.Python(path.folders(), path.site(), path.version(), path.torch()));
    return facts.with(
        VariablesReader.values(host.as(hooked.variables(), host.workingDirectory()))
            .with(hooked.hook()));
  }

  /** Those that the order depends on. Telling the others from near misses takes two tables. */
  private Variables choosingVariables() {
    Map<String, String> values = new HashMap<>(host.variables());
    values
        .keySet()
        .removeIf(name -> !Hook.VISIBILITY.contains(name) && !name.startsWith(Variables.OVERRIDE));
    return Variables.of(values);
  }

  /** This costs less than working out the search path. */
  private static boolean mayHaveHook(Host host, PythonChoice choice) {
    List<Path> prefixes = new ArrayList<>();
    prefixes.add(choice.prefix());
    prefixes.add(host.real(choice.interpreter()).resolve("../..").normalize());
    SiteFolders.userBase(host).ifPresent(prefixes::add);
    return prefixes.stream()
        .flatMap(prefix -> SiteFolders.under(host, prefix).stream())
        .anyMatch(site -> host.exists(site.resolve(HookFile.NAME)));
  }

  /** The folders tell, except behind a shim such as pyenv's. */
  private static SearchPath locate(Host host, PythonChoice choice) {
    SearchPath guess = SiteFolders.guess(host, choice);
    try {
      return guess.site() == null && choice.mayBeAsked(host) ? SearchPath.ask(host, choice) : guess;
    } catch (IOException e) {
      return guess;
    }
  }
}
