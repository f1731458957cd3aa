package rocvet.trial;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonSetup;

/** The steps that import the add-ons which link torch or a GPU runtime. */
final class AddOnImports {
  private AddOnImports() {}

  static List<PendingStep> of(Facts facts) {
    Map<String, List<String>> arguments = new TreeMap<>();
    // These are tried even where the native code could not be read.
    facts
        .python()
        .installed(PythonSetup.COMPANIONS)
        .forEach(each -> arguments.put(each.name(), List.of(each.name())));
    for (NativePackage pkg : facts.python().nativePackages()) {
      String module = String.valueOf(pkg.folder().getFileName()).split("\\.", -1)[0];
      if (pkg.related() && !pkg.isTorch() && module.matches("[A-Za-z_]\\w*")) {
        arguments.put(
            pkg.name(), Stream.concat(Stream.of(module), expectedNotToLoad(pkg)).toList());
      }
    }
    return arguments.entrySet().stream()
        .map(
            each ->
                new PendingStep(StepKind.ADD_ON, StepDevice.ANY, each.getKey(), each.getValue()))
        .toList();
  }

  /** The files that check expects not to load, which the real loader is then asked about. */
  private static Stream<String> expectedNotToLoad(NativePackage pkg) {
    return pkg.troubled().stream()
        .filter(module -> !module.optional())
        .map(module -> module.path().toString())
        .filter(path -> path.chars().noneMatch(Character::isISOControl));
  }
}
