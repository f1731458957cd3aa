package rocvet.causes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.NativePackage;
import rocvet.facts.TracedSymbol;
import rocvet.findings.Evidence;
import rocvet.findings.Severity;

/**
 * A package, and those of its modules that share one fault.
 *
 * @param modules any that the package cannot do without come first
 */
public record FailingPackage(NativePackage pkg, List<NativeModule> modules) {
  private static final int MOST_SHOWN = 3;

  public static List<FailingPackage> where(
      Facts facts, BiPredicate<NativePackage, NativeModule> test) {
    NativeCode code = facts.python().nativeCode();
    List<FailingPackage> all = new ArrayList<>();
    for (NativePackage found : code == null ? List.<NativePackage>of() : code.packages()) {
      List<NativeModule> modules =
          found.troubled().stream()
              .filter(module -> test.test(found, module))
              .sorted(Comparator.comparing(NativeModule::optional))
              .toList();
      if (!modules.isEmpty()) {
        all.add(new FailingPackage(found, modules));
      }
    }
    return all;
  }

  public NativeModule first() {
    return modules.getFirst();
  }

  /** A fault in a package that has nothing to do with torch or GPUs is only a note. */
  public Severity severity() {
    boolean usesTorch =
        first().undefined().stream()
            .anyMatch(symbol -> symbol.reason() == TracedSymbol.Reason.OTHER_TORCH);
    return (pkg.related() || usesTorch) && !first().optional() ? Severity.ERROR : Severity.NOTE;
  }

  /** What the user will see, given the loader's message. */
  public String effect(String message) {
    String subject =
        pkg.isTorch()
            ? "import torch"
            : "Loading "
                + (first().optional()
                    ? "an optional part of it"
                    : modules.size() == 1
                        ? "its compiled code"
                        : modules.size() + " of its compiled modules");
    return subject + " will fail with \"" + message + "\".";
  }

  /** What the user will see of an undefined symbol. */
  public String effect(TracedSymbol undefined) {
    return effect("undefined symbol: " + undefined.symbol().symbol());
  }

  /** The libraries that are missing and pass a test, each name once. */
  public List<NativeModule.Absent> missing(Predicate<String> wanted) {
    Set<String> seen = new HashSet<>();
    return modules.stream()
        .flatMap(module -> module.missing().stream())
        .filter(absent -> wanted.test(absent.lookup().name()) && seen.add(absent.lookup().name()))
        .toList();
  }

  /** The undefined symbols that pass a test, each once. */
  public List<TracedSymbol> undefined(Predicate<TracedSymbol> wanted) {
    Set<String> seen = new HashSet<>();
    return modules.stream()
        .flatMap(module -> module.undefined().stream())
        .filter(symbol -> wanted.test(symbol) && seen.add(symbol.symbol().symbol()))
        .toList();
  }

  public List<TracedSymbol> undefinedBy(TracedSymbol.Reason reason) {
    return undefined(symbol -> symbol.reason() == reason);
  }

  public static List<Evidence> ofLibraries(List<NativeModule.Absent> missing) {
    return missing.stream()
        .limit(MOST_SHOWN)
        .map(NativeModule.Absent::lookup)
        .map(
            lookup ->
                lookup.path() == null
                    ? new Evidence("it needs " + lookup.name(), lookup.neededBy())
                    : Evidence.about(lookup.name() + ": " + lookup.problem(), lookup.path()))
        .toList();
  }

  public static List<Evidence> ofSymbols(List<TracedSymbol> symbols) {
    List<Evidence> evidence = new ArrayList<>();
    for (TracedSymbol symbol : symbols.subList(0, Math.min(symbols.size(), MOST_SHOWN))) {
      evidence.add(new Evidence("it needs " + symbol.readable(), symbol.symbol().neededBy()));
      if (symbol.related() != null && symbol.similar() != null) {
        evidence.add(Evidence.about("there is only " + symbol.similar(), symbol.related()));
      } else if (symbol.provider() != null) {
        evidence.add(
            Evidence.about("that is in a library which it does not load", symbol.provider()));
      }
    }
    return evidence;
  }
}
