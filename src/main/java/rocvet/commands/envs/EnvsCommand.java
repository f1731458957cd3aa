package rocvet.commands.envs;

import java.util.List;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.survey.Survey;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.EnvironmentFinder;
import rocvet.survey.python.KnownEnvironment;
import rocvet.survey.python.PathEncoding;

public final class EnvsCommand extends Command {
  public EnvsCommand() {
    super(
        "envs", "List your Python environments and Jupyter kernels, the best for this GPU first.");
  }

  @Override
  public void declare(Options options) {
    options.gfx();
    options.listed("--ignore", "ID[:PACKAGE]", "Silence a cause.");
    options.json();
    options.footer(
        "It reads their files, and starts none of them.%nExample: rocvet envs --gfx gfx90a");
  }

  @Override
  public int run(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    PathEncoding.require(call.host(), Optional.empty(), false);
    Facts machine = Survey.ofMachine(call.host(), call.request().assumed(), call::debug);
    Gaps gaps = new Gaps();
    List<KnownEnvironment> found = EnvironmentFinder.all(call.host(), gaps);
    List<JudgedEnvironment> judged =
        new EnvironmentJudge(call.host(), machine, ignored, call::debug).bestFirst(found);
    if (call.has("--json")) {
      call.printJson(json -> EnvsJson.write(json, judged, gaps.all()));
    } else {
      new EnvsText(call.terminal().screen(), machine).write(judged, gaps.all());
    }
    return OK;
  }
}
