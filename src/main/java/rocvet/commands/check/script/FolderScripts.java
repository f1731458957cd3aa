package rocvet.commands.check.script;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import rocvet.cli.Invocation;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Finding;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.survey.ScriptSurvey;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.survey.script.ScriptReader;

/** The scripts of the current folder, which are read while the machine is. */
public final class FolderScripts {
  private static final int MOST = 40;
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private final Invocation call;
  private final BackgroundTask<Boolean> reading;

  // Both are filled as the reading goes on, so that what it has done by the time limit counts.
  private final List<Path> files = new CopyOnWriteArrayList<>();
  private final Map<Path, Script> scripts = new ConcurrentHashMap<>();

  public FolderScripts(Invocation call) {
    this.call = call;
    reading = new BackgroundTask<>(() -> read(call.host()));
  }

  private boolean read(Host host) {
    files.addAll(
        host.children(
            host.workingDirectory(),
            name -> name.endsWith(".sh") || name.endsWith(".sbatch") || name.endsWith(".slurm")));
    for (Path file : files.subList(0, Math.min(files.size(), MOST))) {
      try {
        scripts.put(file, ScriptReader.read(host, file));
      } catch (IOException e) {
        // It is named as not checked, and `rocvet check SCRIPT` says why.
      }
    }
    return true;
  }

  /** Each with only the findings that this shell does not have too. */
  public ScriptLines judge(Diagnosis shell) {
    try {
      reading.await(LIMIT);
    } catch (IOException e) {
      call.debug(e);
    }
    List<ScriptCheck> checks = new ArrayList<>();
    List<Path> unchecked = new ArrayList<>();
    ScriptSurvey survey = null;
    for (Path file : files) {
      Script script = scripts.get(file);
      if (script != null && !bearsOnTorch(script, shell)) {
        continue;
      }
      if (script == null || (survey != null && survey.readings() >= ScriptCheck.MOST_PYTHONS)) {
        unchecked.add(file);
        continue;
      }
      survey =
          survey == null ? ScriptSurvey.beside(call.host(), shell.facts(), call::debug) : survey;
      ScriptCheck check =
          ScriptCheck.judge(
              call.host(), script, survey, null, UnaryOperator.identity(), call.ignored());
      checks.add(
          check.with(
              check.diagnosis().findings().stream()
                  .filter(finding -> isNews(finding, shell))
                  .toList()));
    }
    return new ScriptLines(call.host(), checks, unchecked);
  }

  private static boolean bearsOnTorch(Script script, Diagnosis shell) {
    if (script.launches().getFirst().wantsNoGpu()) {
      return false;
    }
    return script.launches().getFirst().rank() == Launch.Rank.MAIN
        || (script.launches().getFirst().container() == null
            && shell.facts().variables().scripts().stream()
                .anyMatch(line -> line.file().equals(script.file())));
  }

  /** Many a script's Python is not there for torch. */
  private static boolean isNews(Finding finding, Diagnosis shell) {
    return !Catalog.TORCH_MISSING.is(finding)
        && shell.findings().stream()
            .noneMatch(
                known ->
                    known.id().equals(finding.id()) && known.summary().equals(finding.summary()));
  }
}
