package rocvet.logs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.host.Demangler;
import rocvet.logs.LogReading.Candidate;
import rocvet.tables.OverrideRule;
import rocvet.tables.SystemLibrary;
import rocvet.text.Shell;

/** The finding for a cause that no machine has confirmed, filled in from what the log tells. */
final class GeneralAdvice {
  private static final Pattern BLANK = Pattern.compile("\\{([a-z-]+)}");
  private static final Pattern PACKAGE =
      Pattern.compile("(?:site|dist)-packages/(?!torch/)([A-Za-z]\\w*)");

  private static final Pattern TAKES_PYTHON =
      Pattern.compile("^rocvet (?:check|fix|gpus|locate|run)\\b");

  private final LogFacts log;
  private final String pythonOption;

  /** The option goes into each of rocvet's commands that examines a Python. */
  GeneralAdvice(LogFacts log, String pythonOption) {
    this.log = log;
    this.pythonOption = pythonOption;
  }

  Finding finding(Candidate candidate, Evidence... more) {
    Map<String, String> known = known(candidate);
    List<Evidence> evidence = new ArrayList<>(List.of(more));
    log.torchVersion()
        .ifPresent(version -> evidence.add(new Evidence("torch is " + version, "the log")));
    if (known.containsKey("override")) {
      evidence.add(
          new Evidence(Shell.assignment(Variables.OVERRIDE, known.get("override")), "the log"));
    }
    CausePage page = CausePage.of(candidate.cause());
    return new Finding(
        candidate.cause().id(),
        candidate.severity(),
        asClause(page.summary()),
        candidate.meaning(),
        List.of(),
        known.get("package"),
        null,
        List.copyOf(evidence),
        List.of(remedy(candidate.cause(), page, known)),
        false);
  }

  /**
   * The values for the blanks of a page's general remedies.
   *
   * <ul>
   *   <li>{override}: HSA_OVERRIDE_GFX_VERSION; {torch}: torch's version
   *   <li>{target}: the GPU's; {posed} and {posed-version}: a target whose code it runs
   *   <li>{library} and {symbol}: what the line says is missing; {project}: whose that library is
   *   <li>{package}: the module that failed to load
   *   <li>{ipc} and {profiler}: known if the line is about shared memory, or from rocprofiler
   * </ul>
   */
  private Map<String, String> known(Candidate candidate) {
    Map<String, String> known = new HashMap<>();
    String line = candidate.quote().text();
    List<GfxTarget> inLine =
        log.targets().stream().filter(each -> line.contains(each.toString())).toList();
    List<GfxTarget> targets = inLine.isEmpty() ? log.targets() : inLine;
    String override = log.variables().getOrDefault(Variables.OVERRIDE, "");
    if (!override.isEmpty() && !override.startsWith("$")) {
      known.put("override", override);
    } else if (targets.size() == 1) {
      // Under an override, the target in a message is the override's and not the GPU's.
      GfxTarget target = targets.getFirst();
      known.put("target", target.toString());
      OverrideRule.sound(target)
          .ifPresent(
              overrideTarget -> {
                known.put("posed", overrideTarget.toString());
                known.put("posed-version", overrideTarget.dotted());
              });
    }
    log.missingLibraries().stream()
        .filter(line::contains)
        .findFirst()
        .ifPresent(
            name -> {
              known.put("library", name);
              SystemLibrary.of(name).ifPresent(library -> known.put("project", library.project()));
            });
    log.undefinedSymbols().stream()
        .filter(each -> line.contains(each.symbol()))
        .findFirst()
        .ifPresent(each -> known.put("symbol", Demangler.demangle(each.symbol())));
    log.torchVersion().ifPresent(version -> known.put("torch", version));
    Matcher pkg = PACKAGE.matcher(line);
    if (pkg.find() && (known.containsKey("symbol") || line.contains("required by"))) {
      known.put("package", pkg.group(1));
    }
    if (line.contains("rocprofiler")) {
      known.put("profiler", "profiler");
    }
    if (line.contains("Ipc") || line.contains("IPC")) {
      known.put("ipc", "IPC");
    }
    return known;
  }

  /** The first whose blanks can all be filled. A test holds that the last has none. */
  private Remedy remedy(Catalog cause, CausePage page, Map<String, String> known) {
    Remedy remedy =
        (log.windows() ? Windows.remedies(cause) : page.generalRemedies())
            .stream()
                .filter(
                    each ->
                        BLANK
                            .matcher(each.text() + each.commands())
                            .results()
                            .allMatch(blank -> known.containsKey(blank.group(1))))
                .findFirst()
                .orElseThrow();
    return Remedy.of(
        fill(remedy.text(), known, value -> value),
        remedy.commands().stream()
            .map(
                command ->
                    TAKES_PYTHON
                        .matcher(fill(command, known, Shell::quote))
                        .replaceFirst("$0" + Matcher.quoteReplacement(pythonOption)))
            .toList());
  }

  private static String fill(String line, Map<String, String> known, UnaryOperator<String> form) {
    return BLANK
        .matcher(line)
        .replaceAll(
            blank -> Matcher.quoteReplacement(form.apply(known.getOrDefault(blank.group(1), ""))));
  }

  private static String asClause(String sentence) {
    String clause = sentence.substring(0, sentence.length() - 1);
    return clause.matches("(?!Secure Boot|PyTorch|Python)[A-Z][a-z ].*")
        ? Character.toLowerCase(clause.charAt(0)) + clause.substring(1)
        : clause;
  }
}
