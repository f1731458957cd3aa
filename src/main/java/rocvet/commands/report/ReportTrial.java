package rocvet.commands.report;

import java.util.List;
import rocvet.cli.Invocation;
import rocvet.commands.test.TrialProgress;
import rocvet.commands.test.TrialText;
import rocvet.facts.Facts;
import rocvet.findings.Severity;
import rocvet.host.Host;
import rocvet.snapshot.TestRecord;
import rocvet.trial.Trial;
import rocvet.trial.TrialResult;

/**
 * A trial that is run for a report: what its snapshot keeps, and the screen of {@code rocvet test}.
 */
record ReportTrial(TestRecord tested, List<String> lines) {
  static ReportTrial run(Invocation call, Facts facts) {
    Host host = call.request().hostToRunOn(call.host());
    TrialProgress progress = new TrialProgress(call.terminal(), null);
    TrialResult result = Trial.run(host, facts, Trial.Request.DEFAULT, progress);
    progress.clear();
    List<String> lines =
        Report.lines(
            call.terminal().style().home(),
            screen -> {
              TrialText text = new TrialText(screen, false);
              text.dropped(result.dropped());
              result.steps().forEach(text::step);
              text.result(result, facts);
            });
    return new ReportTrial(tested(result), lines);
  }

  static TestRecord tested(TrialResult result) {
    return new TestRecord(
        result.verdict(),
        result.steps().stream()
            .map(
                step ->
                    new TestRecord.Ran(
                        step.kind().toString(),
                        step.task().device().words().stream().findFirst().orElse(null),
                        step.task().pkg(),
                        step.ending().toString(),
                        step.detail()))
            .toList(),
        result.findings().stream()
            .filter(finding -> finding.severity() != Severity.NOTE)
            .map(
                finding ->
                    new TestRecord.Fault(finding.id(), finding.severity(), finding.summary()))
            .toList());
  }
}
