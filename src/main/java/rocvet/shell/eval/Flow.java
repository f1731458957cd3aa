package rocvet.shell.eval;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Node;
import rocvet.shell.Word;

/**
 * Branches, loops and jumps. Where a condition has no answer, both ways are followed, and only what
 * they agree on stays known.
 */
final class Flow {
  /** After this many turns, a loop is followed as one whose turns are not known. */
  private static final int MOST_TURNS = 32;

  private final Interpreter shell;
  private List<Loop> loops = new ArrayList<>();
  private @Nullable Target returns;
  private Target exits = new Target();
  private @Nullable Place lastExit;

  /** Collects the states that jump to one place. */
  private final class Target {
    private State state = State.nowhere();

    void add(State arriving) {
      state = state.either(arriving, shell.budget());
    }
  }

  private record Loop(Target breaks, Target continues) {}

  Flow(Interpreter shell) {
    this.shell = shell;
  }

  /** The line at which the shell itself has exited, whichever way it went; null if it may not. */
  @Nullable Place finish() {
    boolean exited = shell.state().ended;
    exits.add(shell.state());
    shell.become(exits.state);
    return exited ? lastExit : null;
  }

  void branch(Truth condition, Place place, Runnable then, Runnable otherwise) {
    if (shell.state().ended) {
      return;
    }
    if (condition != Truth.UNKNOWN) {
      (condition == Truth.TRUE ? then : otherwise).run();
      return;
    }
    State.Fork outer = shell.state().fork;
    State.Fork fork = outer == null ? new State.Fork(place, shell.copy()) : outer;
    shell.state().fork = fork;
    State second = shell.copy();
    boolean firstDecides = decides(then);
    State first = shell.state();
    shell.become(second);
    boolean secondDecides = decides(otherwise);
    boolean both = !first.ended && !shell.state().ended;
    shell.become(first.either(shell.state(), shell.budget()));
    shell.state().fork = !both && (firstDecides || secondDecides) ? fork : outer;
  }

  /**
   * Follows one way, and says whether what comes after the branch is an alternative to it. A way
   * that exits and has started nothing is only a guard.
   */
  private boolean decides(Runnable way) {
    int launches = shell.programs().launches();
    Place exit = lastExit;
    lastExit = null;
    way.run();
    boolean guard = lastExit != null && launches == shell.programs().launches();
    lastExit = lastExit == null ? exit : lastExit;
    return shell.state().ended && !guard;
  }

  /**
   * What follows a step and {@code &&} is taken to run. The way on which the step fails joins in
   * after it.
   */
  void chain(Node.Chain chain) {
    boolean hasAlternative = chain.links().stream().anyMatch(link -> !link.onSuccess());
    int launches = shell.programs().launches();
    Target failed = new Target();
    shell.run(chain.first());
    boolean afterStep = isStep(chain.first(), hasAlternative);
    for (Node.Link link : chain.links()) {
      Place place = shell.place(link.line());
      if (!link.onSuccess()) {
        rejoin(failed, place, launches);
      } else if (afterStep && shell.state().status == Truth.UNKNOWN) {
        shell.state().status = Truth.FALSE;
        failed.add(shell.copy());
        shell.state().status = Truth.TRUE;
      }
      Truth runs = link.onSuccess() ? shell.state().status : shell.state().status.not();
      branch(
          runs,
          place,
          () -> shell.run(link.command()),
          () -> shell.state().status = Truth.of(!link.onSuccess()));
      afterStep = runs == Truth.TRUE && isStep(link.command(), hasAlternative);
    }
    if (!chain.links().isEmpty()) {
      rejoin(failed, shell.place(chain.links().getFirst().line()), launches);
    }
  }

  private boolean isStep(Node node, boolean hasAlternative) {
    if (node instanceof Node.Redirected redirected) {
      return isStep(redirected.command(), hasAlternative);
    }
    List<String> words =
        node instanceof Node.Simple simple
            ? simple.words().stream()
                .dropWhile(word -> word.assignment().isPresent())
                .map(Word::unquoted)
                .toList()
            : List.of();
    return !words.isEmpty() && shell.programs().isStep(words, hasAlternative);
  }

  /** After {@code step && exec python}, the rest of the script is only an alternative. */
  private void rejoin(Target failed, Place place, int launches) {
    State other = failed.state;
    if (other.ended) {
      return;
    }
    if (shell.state().ended && other.fork == null && launches != shell.programs().launches()) {
      other.fork = new State.Fork(place, other.copy());
    }
    shell.become(shell.state().either(other, shell.budget()));
    failed.state = State.nowhere();
  }

  void cases(Node.Case node) {
    arms(node, shell.expander().text(node.subject()), 0);
  }

  private void arms(Node.Case node, String subject, int from) {
    shell.state().status = Truth.TRUE;
    for (int i = from; i < node.arms().size(); i++) {
      Truth matches = Truth.FALSE;
      for (Word pattern : node.arms().get(i).patterns()) {
        matches = matches.or(shell.expander().wildcards(pattern).test(subject));
      }
      int arm = i;
      if (matches != Truth.FALSE) {
        Runnable rest = () -> shell.deeper(() -> arms(node, subject, arm + 1));
        branch(matches, shell.place(node.line()), () -> arm(node, subject, arm), rest);
        return;
      }
    }
  }

  private void arm(Node.Case node, String subject, int number) {
    Node.Arm arm = node.arms().get(number);
    shell.run(arm.body());
    if (arm.end().equals(";;&")) {
      shell.deeper(() -> arms(node, subject, number + 1));
    } else if (arm.end().equals(";&") && number + 1 < node.arms().size()) {
      shell.deeper(() -> arm(node, subject, number + 1));
    }
  }

  void forLoop(Node.For node) {
    List<String> items = shell.expander().fields(node.items());
    Place place = shell.place(node.line());
    boolean counted = items.size() <= MOST_TURNS && items.stream().noneMatch(Unknown::mayBeSeveral);
    int[] turn = {0};
    repeat(
        () -> {
          boolean more = turn[0] < items.size();
          shell.state().status = counted ? Truth.of(more) : Truth.UNKNOWN;
          if (more || !counted) {
            shell.state().assign(node.name(), counted ? items.get(turn[0]++) : Unknown.TEXT, place);
          }
        },
        node.body(),
        counted);
  }

  void whileLoop(Node.While node) {
    repeat(() -> shell.run(node.condition()), node.body(), false);
  }

  /** One that is not counted goes on until another turn could show nothing new. */
  private void repeat(Runnable condition, Node body, boolean counted) {
    Loop loop = new Loop(new Target(), new Target());
    State.Fork outer = shell.state().fork;
    loops.add(loop);
    for (int turn = 0; !shell.state().ended; turn++) {
      shell.budget().step();
      State before = counted ? null : shell.copy();
      condition.run();
      Truth again = shell.state().status;
      if (again != Truth.TRUE) {
        loop.breaks().add(shell.copy());
        shell.state().ended |= again == Truth.FALSE;
      }
      shell.run(body);
      shell.become(shell.state().either(loop.continues().state, shell.budget()));
      loop.continues().state = State.nowhere();
      shell.state().fork = outer;
      if (before != null && !shell.state().ended) {
        if (turn >= MOST_TURNS || !loop.breaks().state.ended) {
          shell.become(before.copy().either(shell.state(), shell.budget()));
        }
        shell.state().ended = shell.state().isLike(before);
      }
    }
    loops.removeLast();
    shell.become(loop.breaks().state);
    shell.state().fork = outer;
    shell.state().status = Truth.UNKNOWN;
  }

  /** {@code exit}, {@code return}, {@code break} and {@code continue}. */
  Truth jump(Call call) {
    long number = Arithmetic.number(call.argument(1)).orElse(-1);
    String command = call.words().getFirst();
    Target target = command.equals("exit") ? exits : returns;
    if (command.equals("break") || command.equals("continue")) {
      int depth = (int) Math.min(Math.max(number, 1), loops.size());
      Loop loop = depth == 0 ? null : loops.get(loops.size() - depth);
      target = loop == null ? null : command.equals("break") ? loop.breaks() : loop.continues();
    } else if (!call.arguments().isEmpty()) {
      shell.state().status = number < 0 ? Truth.UNKNOWN : Truth.of(number % 256 == 0);
    }
    if (target != null) {
      lastExit = command.equals("exit") ? call.place() : lastExit;
      target.add(shell.state());
      shell.become(State.nowhere());
    }
    return Truth.UNKNOWN;
  }

  /** Follows a function or a sourced file, to wherever it returns from. */
  void returning(Runnable body) {
    Target outer = returns;
    State.Fork fork = shell.state().fork;
    Target own = new Target();
    returns = own;
    body.run();
    returns = outer;
    if (!own.state.ended) {
      own.add(shell.state());
      shell.become(own.state);
      shell.state().fork = fork;
    }
  }

  /** Follows a subshell, and returns it as it ends. This shell stays as it is. */
  State apart(Runnable body) {
    State outer = shell.state();
    List<Loop> outerLoops = loops;
    Target outerReturns = returns;
    Target outerExits = exits;
    Place outerExit = lastExit;
    Target own = new Target();
    loops = new ArrayList<>();
    exits = own;
    returns = outerReturns == null ? null : own;
    shell.become(shell.copy());
    body.run();
    own.add(shell.state());
    loops = outerLoops;
    returns = outerReturns;
    exits = outerExits;
    lastExit = outerExit;
    shell.become(outer);
    return own.state;
  }
}
