package rocvet.commands.fleet.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.text.BadInputException;

/**
 * The words after {@code --}: srun's options, and perhaps a wrapper.
 *
 * @param selection the options that choose nodes, which rocvet replaces to leave out dead ones
 * @param others all other words, in their order
 * @param values each option's value by its long name; empty for a flag
 */
record SrunOptions(List<String> selection, List<String> others, Map<String, String> values) {
  private static final String SHORT_WITH_VALUE = "AbBcCdDeFGiJLmMnNopqrStTwWx";

  /** -I, -k and -K are in neither list: their value is optional, and so never the next word. */
  private static final String SHORT_FLAGS = "EhHlOQsuvVXZ";

  private static final Map<Character, String> LONG_NAMES =
      Map.ofEntries(
          Map.entry('C', "constraint"),
          Map.entry('e', "error"),
          Map.entry('F', "nodefile"),
          Map.entry('G', "gpus"),
          Map.entry('M', "clusters"),
          Map.entry('n', "ntasks"),
          Map.entry('N', "nodes"),
          Map.entry('o', "output"),
          Map.entry('p', "partition"),
          Map.entry('Q', "quiet"),
          Map.entry('r', "relative"),
          Map.entry('u', "unbuffered"),
          Map.entry('w', "nodelist"),
          Map.entry('x', "exclude"),
          Map.entry('Z', "no-allocate"));

  /**
   * Long options whose value, if any, is never the next word. A wrong guess on a newer one does no
   * harm, since nothing is inserted among the user's words.
   */
  private static final Set<String> FLAGS =
      Set.of(
          ("async bcast compress consolidate-segments contiguous disable-status exact exclusive"
                  + " external-launcher help hold immediate interactive parsable kill-on-bad-exit"
                  + " label multi-prog nice no-allocate no-kill oom-kill-step overcommit overlap"
                  + " oversubscribe preserve-env propagate pty quiet quit-on-interrupt reboot"
                  + " resv-ports send-libs spread-job spread-segments stepmgr test-only unbuffered"
                  + " usage use-min-nodes verbose version wait-for-children whole x11")
              .split(" ", -1));

  private static final Set<String> SELECTION = Set.of("nodes", "nodelist", "nodefile", "relative");

  /** These change how srun prints, which rocvet reads, or share out a node among several tasks. */
  private static final Pattern DROPPED =
      Pattern.compile("quiet|unbuffered|n?tasks-per-.*|gpus-per-task|gpu-bind|tres-bind");

  private static final Set<String> REFUSED = Set.of("output", "error", "pty", "multi-prog");

  static SrunOptions parse(List<String> given) {
    List<String> words = new ArrayList<>(given);
    List<String> selection = new ArrayList<>();
    List<String> others = new ArrayList<>();
    Map<String, String> values = new HashMap<>();
    List<String> tasks = List.of();
    int at = 0;
    while (at < words.size() && words.get(at).matches("(?s)--?[^-].*")) {
      String word = words.get(at);
      // -lN4 is -l -N4.
      if (word.length() > 2 && SHORT_FLAGS.indexOf(word.charAt(1)) >= 0) {
        words.add(at + 1, "-" + word.substring(2));
        word = word.substring(0, 2);
        words.set(at, word);
      }
      String name;
      String value;
      boolean takesNext;
      if (word.startsWith("--")) {
        String[] parts = word.substring(2).split("=", 2);
        name = parts[0];
        value = parts.length == 2 ? parts[1] : "";
        boolean optionFollows = at + 1 < words.size() && words.get(at + 1).startsWith("-");
        takesNext = parts.length == 1 && !FLAGS.contains(name) && !optionFollows;
      } else {
        name = LONG_NAMES.getOrDefault(word.charAt(1), word);
        value = word.substring(2);
        takesNext = value.isEmpty() && SHORT_WITH_VALUE.indexOf(word.charAt(1)) >= 0;
      }
      if (REFUSED.contains(name)) {
        throw new BadInputException(
            "srun's --" + name + " cannot be used: rocvet reads the tasks' output itself");
      }
      int end = Math.min(words.size(), at + (takesNext ? 2 : 1));
      if (takesNext && end == at + 1 && (name.equals(word) || LONG_NAMES.containsValue(name))) {
        throw new BadInputException("srun's " + word + " needs a value");
      }
      values.put(name, end == at + 2 ? words.get(at + 1) : value);
      if (name.equals("ntasks")) {
        tasks = words.subList(at, end);
      } else if (!DROPPED.matcher(name).matches()) {
        (SELECTION.contains(name) ? selection : others).addAll(words.subList(at, end));
      }
      at = end;
    }
    // Alone, it says how many nodes to take, since each gets one task.
    if (selection.isEmpty()) {
      selection.addAll(tasks);
    }
    gpusPerNode(values, !selection.equals(tasks)).ifPresent(others::addFirst);
    others.addAll(words.subList(at, words.size()));
    return new SrunOptions(List.copyOf(selection), List.copyOf(others), Map.copyOf(values));
  }

  /** rocvet's one task asks for the GPUs that all of a node's tasks would have had. */
  private static Optional<String> gpusPerNode(Map<String, String> values, boolean placed) {
    String each = values.get("gpus-per-task");
    if (each == null || values.containsKey("gpus-per-node") || values.containsKey("gres")) {
      return Optional.empty();
    }
    int colon = each.lastIndexOf(':') + 1;
    long count =
        number(each.substring(colon))
            .orElseThrow(
                () -> new BadInputException("srun's --gpus-per-task needs a number: " + each));
    long nodes =
        number(values.get("nodes"))
            .orElseGet(() -> (long) HostList.expand(values.getOrDefault("nodelist", "")).size());
    long tasks =
        number(values.get("ntasks-per-node"))
            .or(() -> number(values.get("tasks-per-node")))
            .or(
                () ->
                    number(values.get("ntasks"))
                        .filter(_ -> placed && nodes > 0)
                        .map(all -> Math.ceilDiv(all, nodes)))
            .orElse(1L);
    return Optional.of("--gpus-per-node=" + each.substring(0, colon) + count * tasks);
  }

  private static Optional<Long> number(@Nullable String text) {
    return Optional.ofNullable(text).filter(it -> it.matches("[0-9]{1,9}")).map(Long::valueOf);
  }

  boolean asksForGpus() {
    return hasAny("gres", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task");
  }

  Optional<String> value(String name) {
    return Optional.ofNullable(values.get(name));
  }

  boolean hasAny(String... names) {
    return Stream.of(names).anyMatch(values::containsKey);
  }

  /** The value of -N, if it is one number. */
  Optional<Integer> nodeCount() {
    return number(values.get("nodes")).map(Long::intValue);
  }
}
