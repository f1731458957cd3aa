package rocvet.logs;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.host.Resources;
import rocvet.logs.Signature.Condition;
import rocvet.logs.Signature.Kind;
import rocvet.logs.Signature.Lead;

/** The signatures, and an index from a line's text to the few patterns that could match it. */
final class SignatureTable {
  private static final int KEY = 3;
  private static final int SLOTS = 1 << 14;

  /** In the order in which their entries are tried. */
  private static final List<String> FILES =
      List.of(
          "format",
          "signs",
          "harmless",
          "device",
          "wheels",
          "kernels",
          "loading",
          "building",
          "running",
          "symptoms",
          "subjects");

  private static final SignatureTable SHIPPED = new SignatureTable();

  private final List<Signature> signatures = new ArrayList<>();
  private final List<Choice> choices = new ArrayList<>();
  private final Map<String, String> names = new HashMap<>();
  private final @Nullable Link[] index = new Link[SLOTS];

  /** A pattern with its signature. */
  record Choice(Signature signature, MessagePattern pattern) {}

  private record Link(String literal, int choice, @Nullable Link next) {}

  private SignatureTable() {
    for (String file : FILES) {
      read(Resources.text("logs/signatures/" + file + ".txt"));
    }
  }

  private void read(String text) {
    for (String block : text.split("\n\n", -1)) {
      Map<String, List<String>> fields = new HashMap<>();
      for (String line : block.split("\n", -1)) {
        int space = line.indexOf(' ');
        if (line.startsWith("<")) {
          names.put(line.substring(0, space), expand(line.substring(space).strip()));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          fields
              .computeIfAbsent(line.substring(0, space), _ -> new ArrayList<>())
              .add(expand(line.substring(space).strip()));
        }
      }
      if (!fields.isEmpty()) {
        add(signature(fields));
      }
    }
  }

  static SignatureTable shipped() {
    return SHIPPED;
  }

  List<Signature> signatures() {
    return List.copyOf(signatures);
  }

  /** The patterns whose literal the text holds, in the table's order. */
  List<Choice> choicesFor(String text) {
    String squeezed = text.replace(" ", "").toLowerCase(Locale.ROOT);
    BitSet found = new BitSet();
    for (int i = 0; i + KEY <= squeezed.length(); i++) {
      for (Link link = index[slot(squeezed, i)]; link != null; link = link.next()) {
        if (squeezed.startsWith(link.literal(), i)) {
          found.set(link.choice());
        }
      }
    }
    List<Choice> result = new ArrayList<>();
    for (int i = found.nextSetBit(0); i >= 0; i = found.nextSetBit(i + 1)) {
      result.add(choices.get(i));
    }
    return result;
  }

  private void add(Signature signature) {
    signatures.add(signature);
    for (MessagePattern message : signature.patterns()) {
      String literal = message.literal().replace(" ", "");
      if (literal.length() < KEY) {
        throw new IllegalStateException("too little literal text: " + message);
      }
      int slot = slot(literal, 0);
      index[slot] = new Link(literal, choices.size(), index[slot]);
      choices.add(new Choice(signature, message));
    }
  }

  private static int slot(String text, int at) {
    return (text.charAt(at) * 1021 + text.charAt(at + 1) * 31 + text.charAt(at + 2)) & (SLOTS - 1);
  }

  private String expand(String value) {
    String expanded = value;
    if (value.indexOf('<') >= 0) {
      for (Map.Entry<String, String> name : names.entrySet()) {
        expanded = expanded.replace(name.getKey(), name.getValue());
      }
    }
    return expanded;
  }

  private static Signature signature(Map<String, List<String>> fields) {
    List<Lead> causes = new ArrayList<>();
    for (String cause : one(fields, "causes").split(" ", -1)) {
      String[] parts = cause.split("\\?", 2);
      if (!cause.isEmpty()) {
        causes.add(
            new Lead(Catalog.require(parts[0]), Condition.parse(parts.length > 1 ? parts[1] : "")));
      }
    }
    List<MessagePattern> patterns = new ArrayList<>();
    for (String line : fields.getOrDefault("match", List.of())) {
      for (String pattern : line.replace(" || ", "\t").split("\t", -1)) {
        patterns.add(new MessagePattern(pattern));
      }
    }
    for (Kind kind : Kind.values()) {
      String name = one(fields, kind.name().toLowerCase(Locale.ROOT));
      if (!name.isEmpty()) {
        return new Signature(
            name,
            kind,
            List.copyOf(causes),
            Condition.parse(one(fields, "needs")),
            one(fields, "means"),
            one(fields, "source"),
            List.copyOf(patterns),
            Optional.of(one(fields, "with"))
                .filter(text -> !text.isEmpty())
                .map(text -> new MessagePattern("(?:" + text + ")")));
      }
    }
    throw new IllegalStateException("a signature has no kind: " + fields);
  }

  private static String one(Map<String, List<String>> fields, String key) {
    return String.join(" ", fields.getOrDefault(key, List.of()));
  }
}
