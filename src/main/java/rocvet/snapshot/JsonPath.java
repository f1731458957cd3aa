package rocvet.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.text.BadInputException;

/** Where in a snapshot a value is read, and the list of what the snapshot has left unknown. */
record JsonPath(@Nullable JsonPath parent, Object step, List<Gap> gaps) {
  private static final int MOST_GAPS = 20;

  /** PyTorch cannot be called working without these. */
  private static final Set<String> DECISIVE =
      Set.of(
          "facts",
          "facts.hardware",
          "facts.access",
          "facts.access.kfd",
          "facts.python",
          "facts.python.torch",
          "facts.python.torch.stack.kernels");

  /** A value that cannot be made. It travels up to the first thing that may be unknown. */
  static final class Unusable extends RuntimeException {
    private Unusable(String reason) {
      super(reason, null, false, false);
    }
  }

  static JsonPath top() {
    return new JsonPath(null, "", new ArrayList<>());
  }

  JsonPath at(Object key) {
    return new JsonPath(this, key, gaps);
  }

  Unusable missing() {
    return new Unusable("the snapshot lacks " + this);
  }

  Unusable impossible() {
    return new Unusable(this + " has a value that this rocvet does not know");
  }

  /** Notes that the value here is unknown. */
  void giveUp(Unusable why) {
    String name = toString();
    boolean decisive = DECISIVE.contains(name);
    if (name.startsWith("facts") && (decisive || gaps.size() < MOST_GAPS)) {
      gaps.add(new Gap(name, String.valueOf(why.getMessage()), null, decisive, null));
    }
  }

  Object require(@Nullable Object tree) {
    if (tree == null) {
      throw missing();
    }
    return tree;
  }

  <T> T expect(Object tree, Class<T> type, String what) {
    if (!type.isInstance(tree)) {
      throw new BadInputException("the snapshot is damaged: " + this + " is not " + what);
    }
    return type.cast(tree);
  }

  @Override
  public String toString() {
    if (parent == null) {
      return "";
    }
    String key = step.toString();
    return step instanceof Integer
        ? parent + "[" + key + "]"
        : (parent.parent == null ? "" : parent + ".")
            + (key.length() > 60 ? key.substring(0, 60) + "..." : key);
  }
}
