package rocvet.logs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.host.Demangler;
import rocvet.host.Resources;
import rocvet.logs.LogReading.Candidate;
import rocvet.tables.OverrideRule;
import rocvet.tables.SystemLibrary;
import rocvet.text.Shell;

/** The finding for a cause that no machine has confirmed, filled in from what the log tells. */
final class GeneralAdvice {
  private static final Pattern BLANK = Pattern.compile("<([a-z-]+)>");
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

  Finding finding(Candidate candidate) {
    return finding(candidate, List.of());
  }

  Finding finding(Candidate candidate, String fact, String source) {
    return finding(candidate, List.of(new Evidence(fact, source)));
  }

  private Finding finding(Candidate candidate, List<Evidence> more) {
    Map<String, String> known = known(candidate);
    List<Evidence> evidence = new ArrayList<>(more);
    log.torchVersion()
        .ifPresent(version -> evidence.add(new Evidence("torch is " + version, "the log")));
    if (known.containsKey("override")) {
      evidence.add(
          new Evidence(Shell.assignment(Variables.OVERRIDE, known.get("override")), "the log"));
    }
    return new Finding(
        candidate.id(),
        candidate.severity(),
        summary(candidate.id()),
        candidate.meaning(),
        List.of(),
        known.get("package"),
        List.copyOf(evidence),
        List.of(remedy(candidate.id(), known)));
  }

  /** The values for the blanks of remedies.txt, whose heading explains them. */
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
      // Under an override, the target in a message is the disguise and not the GPU.
      GfxTarget target = targets.getFirst();
      known.put("target", target.toString());
      OverrideRule.sound(target)
          .ifPresent(
              posed -> {
                known.put("posed", posed.toString());
                known.put("posed-version", posed.dotted());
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

  /** The first of the cause's entries whose blanks can all be filled. */
  private Remedy remedy(String id, Map<String, String> known) {
    for (String entry : Resources.text("logs/remedies.txt").split("\n\n", -1)) {
      List<String> lines = entry.lines().toList();
      if (List.of(lines.getFirst().split(" ", -1)).contains(id)
          && BLANK.matcher(entry).results().allMatch(blank -> known.containsKey(blank.group(1)))) {
        List<String> text = new ArrayList<>();
        List<String> commands = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
          if (line.startsWith("$ ")) {
            commands.add(
                TAKES_PYTHON
                    .matcher(fill(line.substring(2), known, Shell::quote))
                    .replaceFirst("$0" + Matcher.quoteReplacement(pythonOption)));
          } else {
            text.add(fill(line, known, value -> value));
          }
        }
        return Remedy.of(String.join(" ", text), commands);
      }
    }
    return Remedy.of("Follow the cause's page.", "rocvet causes " + id);
  }

  private static String fill(String line, Map<String, String> known, UnaryOperator<String> form) {
    return BLANK
        .matcher(line)
        .replaceAll(
            blank -> Matcher.quoteReplacement(form.apply(known.getOrDefault(blank.group(1), ""))));
  }

  /** The sentence below the page's title, as a clause. */
  private static String summary(String id) {
    String sentence =
        Resources.text("causes/" + id + ".md").lines().skip(2).findFirst().orElseThrow();
    String clause = sentence.substring(0, sentence.length() - 1);
    return clause.matches("(?!Secure Boot)[A-Z][a-z ].*")
        ? Character.toLowerCase(clause.charAt(0)) + clause.substring(1)
        : clause;
  }
}
