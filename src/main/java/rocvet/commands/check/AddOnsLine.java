package rocvet.commands.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonSetup;
import rocvet.text.Words;

/** What the first screen says of the packages that build on torch. */
final class AddOnsLine {
  private static final int MOST_NAMED = 4;

  private AddOnsLine() {}

  /** Empty if there is nothing to say. */
  static Optional<String> text(Facts facts) {
    if (facts.torch().isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> named = new LinkedHashMap<>();
    Stream.of(PythonSetup.COMPANIONS, PythonSetup.TRITONS)
        .flatMap(group -> facts.python().installed(group).stream())
        .forEach(found -> named.put(found.name(), found.name() + " " + found.version()));
    NativeCode code = facts.python().nativeCode();
    List<NativePackage> packages = code == null ? List.of() : code.packages();
    List<String> failing = new ArrayList<>();
    int others = 0;
    for (NativePackage found : packages) {
      List<NativeModule> broken =
          found.troubled().stream().filter(module -> !module.binds()).toList();
      if (found.isTorch() && !broken.isEmpty()) {
        // The line for torch is marked, and no add-on can load before it does.
        return Optional.empty();
      } else if (found.related() && broken.stream().anyMatch(module -> !module.optional())) {
        failing.add(named.getOrDefault(found.name(), found.label()));
      } else if (found.related() && !found.isTorch() && named.size() < MOST_NAMED) {
        named.putIfAbsent(found.name(), found.label());
      } else if (!found.isTorch() && !named.containsKey(found.name())) {
        others += found.modules() - broken.size();
      }
    }
    if (!failing.isEmpty()) {
      return Optional.of(Words.and(failing) + " will not load");
    }
    List<String> parts = new ArrayList<>(named.values());
    if (others > 0) {
      parts.add(Words.count(others, parts.isEmpty() ? "native module" : "other native module"));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(Words.and(parts));
  }
}
