package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;
import rocvet.shell.Node;
import rocvet.shell.Parser;
import rocvet.shell.eval.Budget;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.Doubt;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Interpreter;
import rocvet.shell.eval.LimitException;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.Unknown;
import rocvet.survey.script.Launch.Rank;
import rocvet.text.Shebang;

/** Reads a launch or job script, as it would run from the host's folder with its variables. */
public final class ScriptReader {
  private static final Pattern OTHER_KIND =
      Pattern.compile("(?i).*\\.(py|ipynb|json|ya?ml|toml|log|out|bat|ps1|fish|t?csh|md|html)");

  private ScriptReader() {}

  /** Fails for what is no shell script, and for one that is past a limit. */
  public static Script read(Host host, Path file) throws IOException {
    String text = FileView.read(host, file);
    if (!isShell(text)
        || (!text.startsWith("#!") && OTHER_KIND.matcher(file.toString()).matches())) {
      throw new IOException("it is not a script for sh or bash");
    }
    return read(host, file, text);
  }

  /** Likewise for commands that stand in no file, and go by that one's name. */
  public static Script read(Host host, Path file, String text) throws IOException {
    try {
      return follow(host, file, text);
    } catch (LimitException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  static boolean isShell(String text) {
    return !text.startsWith("#!") || Shebang.namesShell(text);
  }

  private static Script follow(Host host, Path file, String text) throws IOException {
    Node.Sequence commands = Parser.parse(text, 1);
    // Inside a job, this machine is the node.
    boolean job = JobRequest.isJob(file, text) && host.variable("SLURMD_NODENAME").isEmpty();
    JobRequest.Directives directives = JobRequest.directives(file, text);
    Budget budget = new Budget();
    Launches launches = new Launches(job ? directives.request() : null);
    Interpreter shell =
        new Interpreter(new FileView(host, budget, job), budget, new KnownPrograms(launches));
    if (job) {
      Submissions.enter(
          new Call(shell, List.of("sbatch"), new Place(file, 1), List.of()), directives.flags());
    }
    // Slurm runs a copy of the script, from a folder of its own.
    Place stop = shell.follow(file, job ? Unknown.TEXT : file.toString(), commands);
    boolean started = launches.all().stream().anyMatch(launch -> launch.rank() == Rank.MAIN);
    if (!started
        && !commands.commands().isEmpty()
        && commands.commands().getLast() instanceof Node.Broken(String why, int line)) {
      throw new IOException("line " + line + ": " + why);
    }
    Place end = stop == null ? new Place(file, (int) Math.max(1, text.lines().count())) : stop;
    launches.add(new Call(shell, List.of(""), end, List.of()), Rank.END);
    List<Launch> best = best(launches.all());
    return new Script(
        file,
        best,
        started && !launches.oneLiners().isEmpty() ? best(launches.oneLiners()) : List.of(),
        stop == null || started
            ? null
            : new Doubt("what the script would start", "here it exits before any Python", stop),
        launches.skipped(best.getFirst().rank()));
  }

  private static List<Launch> best(List<Launch> all) {
    Rank best = all.stream().map(Launch::rank).min(Comparator.naturalOrder()).orElseThrow();
    List<Launch> ranked = all.stream().filter(launch -> launch.rank() == best).toList();
    // A step that is kept from the GPU on purpose is no fault beside one that is not.
    List<Launch> wanted =
        ranked.stream().allMatch(Launch::wantsNoGpu)
            ? ranked
            : ranked.stream().filter(launch -> !launch.wantsNoGpu()).toList();
    boolean onePython =
        wanted.stream().map(each -> each.python().interpreter()).distinct().count() < 2;
    Map<List<@Nullable Object>, Launch> distinct = new LinkedHashMap<>();
    for (Launch each : wanted) {
      Place condition = each.condition();
      Launch launch =
          onePython || condition == null || each.python().interpreter() == null
              ? each
              : each.with(Launch.Python.unknown("it depends on this condition", condition));
      distinct.putIfAbsent(Launches.identity(launch), launch);
    }
    return List.copyOf(distinct.values());
  }
}
