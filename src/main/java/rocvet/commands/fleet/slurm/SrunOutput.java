package rocvet.commands.fleet.slurm;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what one {@code srun --verbose --label} prints: its own log, which says which task is on
 * which node, and the tasks' lines, among which are the frames of fleet/node.sh.
 */
final class SrunOutput {
  private static final Pattern LABEL = Pattern.compile(" *([0-9]{1,9}): ?");
  private static final Pattern FRAME = Pattern.compile("(\\S+) (begin|missing|data|end) ?(.*)");
  private static final Pattern LAUNCH =
      Pattern.compile("launching (?:StepId=)?(\\S+) on host (\\S+), [0-9]+ tasks?: (\\S+)");
  private static final Pattern JOB = Pattern.compile("^srun: job(?:id)? ([0-9]+)[: ]");
  private static final Pattern LOST =
      Pattern.compile(
          "error: (?:Task launch for \\S+ failed on node ([^:\\s]+): (.*)|Node failure on (\\S+))");
  private static final Pattern ENDED =
      Pattern.compile("(?:error|_task_finish): (\\S+): tasks? [-0-9,]+: (.+)");
  private static final Pattern NEWS =
      Pattern.compile(
          "(?i)error:|fatal:|warning:|queued and waiting|not available|step"
              + " creation|unrecognized|invalid");

  private final String mark;
  private final Path rocvet;
  private final Consumer<NodeAnswer> answers;
  private final Consumer<String> news;
  private final Map<String, String> nodeOfTask = new HashMap<>();
  private final Map<String, NodeOutput> waiting = new LinkedHashMap<>();
  private final Set<String> settled = new HashSet<>();
  private boolean lostNode;
  private String lastComplaint = "";
  // Read by the thread that tidies up after Ctrl-C.
  private volatile @Nullable String job;
  private volatile @Nullable String step;

  /**
   * @param answers gets each node once
   * @param news gets the lines of srun's log that a user should see
   */
  SrunOutput(String tag, Path rocvet, Consumer<NodeAnswer> answers, Consumer<String> news) {
    this.mark = "@" + tag + "@ ";
    this.rocvet = rocvet;
    this.answers = answers;
    this.news = news;
  }

  void accept(String line) {
    Matcher label = LABEL.matcher(line);
    boolean labelled = label.lookingAt();
    // Slurm's name for the node beats the task's own, which is the host name under --cleanenv.
    String node = labelled ? nodeOfTask.get(label.group(1)) : null;
    int at = line.indexOf(mark);
    Matcher frame = FRAME.matcher(at < 0 ? "" : line.substring(at + mark.length()).strip());
    if (frame.matches()) {
      if (node == null) {
        node = frame.group(1);
        if (labelled) {
          nodeOfTask.put(label.group(1), node);
        }
      }
      frame(node, frame.group(2), frame.group(3));
    } else if (node != null) {
      task(node).noise(line.substring(label.end()));
    } else if (!labelled) {
      // getopt's complaints begin with the program's path.
      log(line.strip().replaceFirst("^/.*?/srun: ", "srun: "));
    }
  }

  /** Whether srun has said which nodes it runs on. */
  boolean hasLaunched() {
    return !waiting.isEmpty() || !settled.isEmpty();
  }

  /** The nodes that have not answered. */
  Map<String, NodeOutput> waiting() {
    return Collections.unmodifiableMap(waiting);
  }

  /** Whether a node failed under the step, for which srun kills the tasks of all the others. */
  boolean lostNode() {
    return lostNode;
  }

  String lastComplaint() {
    return lastComplaint;
  }

  Optional<String> job() {
    return Optional.ofNullable(job);
  }

  Optional<String> step() {
    return Optional.ofNullable(step);
  }

  private void frame(String node, String kind, String rest) {
    NodeOutput task = task(node);
    switch (kind) {
      case "begin" -> {
        task.begin();
        if (step == null) {
          // This srun words its log in some other way.
          HostList.expand(rest).forEach(this::task);
        }
      }
      case "missing" -> settle(new NodeAnswer.None(node, "rocvet is not at " + rocvet + " there"));
      case "data" -> task.data(rest);
      default -> settle(task.finish(node, rest));
    }
  }

  private void log(String line) {
    Matcher launch = LAUNCH.matcher(line);
    Matcher lost = LOST.matcher(line);
    Matcher ended = ENDED.matcher(line);
    Matcher granted = JOB.matcher(line);
    if (granted.find()) {
      job = granted.group(1);
    }
    if (launch.find()) {
      step = launch.group(1);
      task(launch.group(2));
      for (String number :
          HostList.expand("[" + launch.group(3).replaceAll("[\\[\\]]", "") + "]")) {
        nodeOfTask.put(number, launch.group(2));
      }
    } else if (lost.find()) {
      boolean atLaunch = lost.group(1) != null;
      String reason =
          atLaunch
              ? "Slurm could not start a task there: " + lost.group(2)
              : "the node failed during the job";
      for (String node : HostList.expand(lost.group(atLaunch ? 1 : 3))) {
        lostNode |= waiting.containsKey(node);
        settle(new NodeAnswer.None(node, reason));
      }
    } else if (ended.find()) {
      for (String node : HostList.expand(ended.group(1))) {
        Optional.ofNullable(waiting.get(node)).ifPresent(task -> task.ended(ended.group(2)));
      }
    } else if (line.startsWith("srun: ")
        && NEWS.matcher(line).find()
        && !line.equals(lastComplaint)) {
      lastComplaint = line;
      news.accept(line);
    }
  }

  /** A node that has answered gets a task that nobody reads: a second answer counts for nothing. */
  private NodeOutput task(String node) {
    return settled.contains(node)
        ? new NodeOutput()
        : waiting.computeIfAbsent(node, _ -> new NodeOutput());
  }

  private void settle(NodeAnswer answer) {
    waiting.remove(answer.node());
    if (settled.add(answer.node())) {
      answers.accept(answer);
    }
  }
}
