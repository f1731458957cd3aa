package rocvet.commands.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonSetup;
import rocvet.findings.Severity;
import rocvet.text.Words;

/** What the first screen says of the packages that build on torch. */
final class AddOnsLine {
  private static final int MOST_NAMED = 4;

  private AddOnsLine() {}

  /** Empty if there is nothing to say. */
  static Optional<String> text(Diagnosis diagnosis) {
    Facts facts = diagnosis.facts();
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
    List<String> unbuilt = new ArrayList<>();
    int others = 0;
    for (NativePackage found : packages) {
      List<NativeModule> broken =
          found.troubled().stream().filter(module -> !module.binds()).toList();
      if (found.isTorch() && !broken.isEmpty()) {
        // The line for torch is marked, and no add-on can load before it does.
        return Optional.empty();
      } else if (found.related() && broken.stream().anyMatch(module -> !module.optional())) {
        failing.add(named.getOrDefault(found.name(), found.label()));
      } else if (hasNoKernels(diagnosis, found)) {
        unbuilt.add(named.getOrDefault(found.name(), found.label()));
      } else if (found.related() && !found.isTorch() && named.size() < MOST_NAMED) {
        named.putIfAbsent(found.name(), found.label());
      } else if (!found.isTorch() && !named.containsKey(found.name())) {
        others += found.modules() - broken.size();
      }
    }
    List<String> faults = new ArrayList<>();
    if (!failing.isEmpty()) {
      faults.add(Words.and(failing) + " will not load");
    }
    if (!unbuilt.isEmpty()) {
      faults.add(
          Words.and(unbuilt)
              + (unbuilt.size() == 1 ? " was" : " were")
              + " not built for your GPU");
    }
    if (!faults.isEmpty()) {
      return Optional.of(String.join("; ", faults));
    }
    List<String> parts = new ArrayList<>(named.values());
    if (others > 0) {
      parts.add(Words.count(others, parts.isEmpty() ? "compiled module" : "other compiled module"));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(Words.and(parts));
  }

  private static boolean hasNoKernels(Diagnosis diagnosis, NativePackage found) {
    return diagnosis.findings().stream()
        .filter(Catalog.EXTENSION_KERNELS_MISSING::is)
        .anyMatch(
            finding -> finding.severity() != Severity.NOTE && found.name().equals(finding.pkg()));
  }
}
