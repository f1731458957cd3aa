package rocvet.survey.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Place;
import rocvet.shell.eval.State;
import rocvet.shell.eval.Truth;
import rocvet.shell.eval.Unknown;
import rocvet.shell.eval.Variable;
import rocvet.survey.script.Launch.Rank;
import rocvet.tables.KnownVariable;

/** Collects the commands that a script starts, each with the job and container that it is in. */
final class Launches {
  private static final int MOST_OF_A_RANK = 32;
  private static final Pattern ROCMS =
      Pattern.compile("(?i).*(HSA|HIP|ROC|AMD|GPU|GFX|CUDA|MIOPEN|TORCH|NCCL).*");
  private static final Pattern SEARCHED = Pattern.compile("LD_LIBRARY_PATH|LD_PRELOAD|PYTHONPATH");
  private static final Pattern WRITTEN =
      Pattern.compile("MIOPEN_(USER_DB_PATH|CUSTOM_CACHE_DIR)|TMPDIR");

  private static final Pattern IMPORTS_TORCH =
      Pattern.compile("\\b(import|from)\\b[\\w ,.]{0,200}\\btorch");

  private final List<Launch> all = new ArrayList<>();
  private final List<Launch> oneLiners = new ArrayList<>();
  private final Set<List<@Nullable Object>> seen = new HashSet<>();
  private final Map<Rank, Integer> counts = new EnumMap<>(Rank.class);
  private final Map<Rank, Place> skipped = new EnumMap<>(Rank.class);
  private int started;
  private int added;
  private @Nullable JobRequest job;
  private @Nullable Container container;
  private boolean installs;
  private @Nullable Place installsTorch;

  Launches(@Nullable JobRequest job) {
    this.job = job;
  }

  List<Launch> all() {
    return all;
  }

  /** The first command of that rank for which there was no room. */
  @Nullable Place skipped(Rank rank) {
    return skipped.containsKey(Rank.MAIN) ? skipped.get(Rank.MAIN) : skipped.get(rank);
  }

  /** The minor commands whose own text imports torch. */
  List<Launch> oneLiners() {
    return oneLiners;
  }

  /** How many commands of any rank it has been given. */
  int added() {
    return added;
  }

  int started() {
    return started;
  }

  boolean inContainer() {
    return container != null;
  }

  boolean inJob() {
    return job != null;
  }

  /** Follows a command that Slurm runs, as a part of the job if there is one. */
  Truth inStep(JobRequest step, Supplier<Truth> command) {
    return inNewJob(job == null ? step : job.narrowedBy(step), command);
  }

  Truth inNewJob(JobRequest request, Supplier<Truth> command) {
    JobRequest outer = job;
    job = request;
    Truth status = command.get();
    job = outer;
    return status;
  }

  /** Follows a command that a container runs. */
  Truth inContainer(Call call, Container inner, Supplier<Truth> command) {
    Container outer = container;
    container = inner;
    boolean before = call.shell().files().setInContainer(true);
    Truth status = command.get();
    call.shell().files().setInContainer(before);
    container = outer;
    return status;
  }

  /** Notes a command that installs packages, so that what is installed now may not be what runs. */
  void install(Call call) {
    installs = true;
    boolean torch =
        call.arguments().stream().anyMatch(word -> word.matches("(py)?torch([=<>~\\[].*)?"));
    if (torch && call.state().fork() == null) {
      installsTorch = call.place();
    }
  }

  void add(Call call, Rank given) {
    Rank rank =
        given == Rank.MAIN && container != null && container.isForChores() ? Rank.MINOR : given;
    State state = call.state();
    started += rank == Rank.MAIN || container != null ? 1 : 0;
    added++;
    boolean oneLiner =
        rank == Rank.MINOR
            && container == null
            && call.arguments().stream().anyMatch(IMPORTS_TORCH.asPredicate());
    // It may be judged beside the programs, so it takes of their room.
    Rank room = oneLiner ? Rank.MAIN : rank;
    if (skipped.containsKey(room)) {
      return;
    }
    call.shell().budget().spend(4L * state.variables().size());
    State.Fork fork = rank == Rank.END ? null : state.fork();
    Map<String, Variable> variables = new HashMap<>(state.variables());
    variables.replaceAll((name, variable) -> asJudged(call, name, variable, fork));
    Launch launch =
        new Launch(
            call.place(),
            rank,
            Unknown.isIn(call.program()) ? "a program" : call.program(),
            python(call, rank),
            variables,
            Unknown.isIn(state.folder()) ? null : Path.of(state.folder()),
            state.unread(),
            fork == null ? null : fork.place(),
            container == null || fork == null ? container : container.withUnknownDevices(),
            job,
            installs);
    if (!seen.add(Arrays.asList(rank, oneLiner, launch.condition(), identity(launch)))) {
      return;
    }
    if (counts.merge(room, 1, Integer::sum) > MOST_OF_A_RANK) {
      skipped.putIfAbsent(room, call.place());
      return;
    }
    all.add(launch);
    if (oneLiner) {
      oneLiners.add(launch);
    }
  }

  /** All that can make two launches be judged differently. */
  static List<@Nullable Object> identity(Launch launch) {
    Map<String, @Nullable String> values = new TreeMap<>();
    launch
        .variables()
        .forEach(
            (name, variable) -> {
              if (variable.place() != null && matters(name)) {
                values.put(name, variable.passedOn());
              }
            });
    return Arrays.asList(launch.python().interpreter(), values, launch.container(), launch.job());
  }

  private static boolean matters(String name) {
    return SEARCHED.matcher(name).matches() || ROCMS.matcher(name).matches();
  }

  private Launch.Python python(Call call, Rank rank) {
    if (installsTorch != null) {
      return Launch.Python.unknown("the script installs its own torch", installsTorch);
    }
    if (container != null) {
      return Pythons.inContainer(call);
    }
    return rank == Rank.MAIN || rank == Rank.MINOR ? Pythons.of(call) : Pythons.activated(call);
  }

  /** Unknown where a condition chose it, or where it names files that cannot be seen from here. */
  private Variable asJudged(Call call, String name, Variable variable, State.@Nullable Fork fork) {
    String value = variable.passedOn();
    boolean chosen =
        fork != null
            && variable.place() != null
            && !Objects.equals(value, fork.before().get(name).passedOn());
    boolean unseen = value != null && isUnseen(call, name, value);
    return chosen || unseen ? Variable.exported(Unknown.TEXT, variable.place()) : variable;
  }

  private boolean isUnseen(Call call, String name, String value) {
    FileView files = call.shell().files();
    Path path = FileView.resolve(call.state(), value).orElse(null);
    if (WRITTEN.matcher(name).matches()) {
      return container != null || (job != null && path != null && !files.isShared(path));
    }
    if (!ROCMS.matcher(name).matches()
        || KnownVariable.named(name).filter(known -> known.role().isPath()).isEmpty()) {
      return false;
    }
    return !value.isEmpty() && (path == null || files.test('e', path) == Truth.UNKNOWN);
  }
}
