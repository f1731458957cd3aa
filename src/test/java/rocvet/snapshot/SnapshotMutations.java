package rocvet.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A snapshot's JSON, and the places in it that a test can change. */
final class SnapshotMutations {
  /** Stands for a key that is taken out. */
  static final Object GONE = new Object();

  private final Object top;
  private final List<Spot> spots = new ArrayList<>();

  /** One value. Its path has no array indexes. */
  record Spot(String path, Object original, Consumer<Object> put) {}

  /** The places in its facts. */
  SnapshotMutations(String json) {
    this(json, false);
  }

  SnapshotMutations(String json, boolean whole) {
    top = JsonTree.parse(json);
    walk(whole ? "snapshot" : "facts", whole ? top : ((Map<?, ?>) top).get("facts"));
  }

  List<Spot> spots() {
    return spots;
  }

  /** Reads the snapshot with these spots changed. */
  Snapshot with(List<Spot> changed, List<Object> values) {
    for (int i = 0; i < changed.size(); i++) {
      changed.get(i).put().accept(values.get(i));
    }
    try {
      return SnapshotCodec.read(top);
    } finally {
      changed.forEach(spot -> spot.put().accept(spot.original()));
    }
  }

  @SuppressWarnings("unchecked")
  private void walk(String path, Object node) {
    if (node instanceof List<?> list) {
      for (int at = 0; at < Math.min(2, list.size()); at++) {
        int place = at;
        add(
            path + "[]",
            list.get(at),
            value -> ((List<Object>) list).set(place, value == GONE ? null : value));
      }
    } else if (node instanceof Map<?, ?> raw) {
      var map = (Map<String, Object>) raw;
      for (var key : map.keySet()) {
        add(
            path + "." + key,
            map.get(key),
            value -> {
              map.put(key, value);
              map.remove(key, GONE);
            });
      }
    }
  }

  private void add(String path, Object value, Consumer<Object> put) {
    spots.add(new Spot(path, value, put));
    walk(path, value);
  }
}
