package rocvet.commands.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.LogOption;
import rocvet.cli.Options;
import rocvet.cli.OutputOption;
import rocvet.cli.SnapshotOptions;
import rocvet.cli.SpeedOption;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Scope;
import rocvet.facts.Facts;
import rocvet.host.Host;
import rocvet.logs.LogReading;
import rocvet.logs.LogReading.Quote;
import rocvet.snapshot.Redaction;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.NamedMachines;
import rocvet.trial.SpeedTrial;

public final class ReportCommand extends Command {
  private enum Format {
    MARKDOWN,
    HTML,
    JSON
  }

  public ReportCommand() {
    super("report", "Write a report to share, or a snapshot that can be diagnosed elsewhere.");
  }

  @Override
  public void declare(Options options) {
    options.valued(
        "--format",
        "FORMAT",
        "markdown, html or json. By default, as FILE's name ends, or else markdown.");
    options.flag("The same as --format json.", "--json");
    options.valued("-o", "--output", "FILE", "Replace this file, whole or not at all.");
    options.flag("Keep user and host names, paths and GPU ids.", "--no-redact");
    options.flag("Keep only the host's name, as for a ticket about one node.", "--keep-host");
    options.valued("--log", "FILE", "Add the lines that decide this log; - for standard input.");
    options.flag("Run `rocvet test` and add its results.", "--test");
    SpeedOption.declare(options, "");
    options.flag("Add whether extensions can be compiled here.", "--build");
    options.subject();
    SnapshotOptions.declare(options);
    options.footer("Example: rocvet report --test -o report.md");
  }

  @Override
  public int run(Invocation call) {
    Optional<String> file = OutputOption.name(call);
    Format format = format(call);
    if (format == Format.JSON) {
      call.refuse(List.of("--log"), "needs markdown or html, since JSON is the snapshot alone");
    }
    OutputOption.requireWritable(call);
    Report report = report(call);
    OutputOption.write(call, (out, _) -> write(call, report, format, out));
    // Scripts and cron jobs take any output for trouble.
    if (file.isPresent() && call.terminal().isTerminal(1)) {
      call.terminal()
          .screen()
          .paragraph(
              "", "Wrote " + file.get() + ". Next: read it, then attach it to your bug report.");
    }
    return OK;
  }

  private static void write(Invocation call, Report report, Format format, PrintWriter out) {
    switch (format) {
      case JSON -> out.print(Snapshots.indented(report.snapshot()) + "\n");
      case HTML -> ReportHtml.write(out, report);
      case MARKDOWN -> {
        if (!ReportMarkdown.write(out, report)) {
          call.terminal()
              .complain(
                  "the snapshot is too large for a report; attach the file of `rocvet report -o"
                      + " snapshot.json`");
        }
      }
    }
  }

  private static Report report(Invocation call) {
    if (call.has(SnapshotOptions.FROM)) {
      call.refuse(List.of("--python"), "cannot be used with --from, as a report is of one machine");
    }
    Optional<LogReading> reading =
        call.value("--log").map(name -> ReportLog.read(new LogOption(call, name)));
    boolean speed = call.has(SpeedOption.NAME);
    if (speed) {
      call.refuse(
          List.of(SnapshotOptions.FROM, "--image", "--gfx"),
          "cannot be used with --speed, which measures this machine's own GPUs");
    }
    Optional<Snapshot> given = SnapshotOptions.from(call);
    if (call.has("--test") && call.has("--gfx")) {
      throw new BadInputException(
          "--test runs on this machine's own GPUs, so it cannot be used with --gfx");
    }
    // Measuring loads the environment's libraries, which needs the same trust as a test.
    Survey.Request request = speed ? call.request().to(Survey.Purpose.TEST) : call.request();
    Snapshot snapshot = given.orElseGet(() -> SnapshotOptions.take(call, call.survey(request)));
    List<String> trial = snapshot.tested() == null ? List.of() : Report.lines(snapshot.tested());
    if (call.has("--test")) {
      ReportTrial run = ReportTrial.run(call, snapshot.facts());
      snapshot = snapshot.with(run.tested());
      trial = run.lines();
    }
    if (speed) {
      Facts facts = snapshot.facts();
      Host host = request.hostToRunOn(call.host());
      snapshot =
          snapshot.with(
              SpeedOption.measure(call, host, facts, SpeedTrial.Request.DEFAULT).addedTo(facts));
    }
    Snapshot machine = snapshot;
    return redacted(call, machine, trial, reading.map(log -> ReportLog.of(log, machine)));
  }

  private static Report redacted(
      Invocation call, Snapshot snapshot, List<String> trial, Optional<ReportLog> log) {
    boolean redact = !call.has("--no-redact");
    boolean keepHost = call.has("--keep-host");
    List<String> shared =
        Stream.concat(
                trial.stream(), log.stream().flatMap(own -> own.quotes().stream()).map(Quote::text))
            .toList();
    Redaction redaction =
        !redact
            ? Redaction.ofSecrets(snapshot)
            : keepHost
                ? Redaction.ofAllButHost(snapshot, shared)
                : Redaction.ofAll(snapshot, shared);
    if (keepHost && snapshot.node() == null) {
      call.terminal()
          .complain(
              "the host's name is not known; run `rocvet report --keep-host` on that machine");
    }
    if (redact && !redaction.snapshot().redacted()) {
      call.terminal()
          .complain(
              "this report is only partly redacted: the snapshot is from an earlier rocvet, which"
                  + " did not record all names of the host and the home folder. Read it before you"
                  + " share it, or run `rocvet report` on that machine");
    }
    return new Report(
        redaction.snapshot(),
        redaction.snapshot().diagnose(IgnoredCauses.NOTHING, Scope.MACHINE),
        trial.stream().map(redaction::text).toList(),
        log.map(own -> own.rewritten(redaction::text))
            .map(own -> redact ? own.rewritten(NamedMachines::withoutAddresses) : own)
            .map(own -> redact && !keepHost ? own.rewritten(NamedMachines::withoutNodeNames) : own)
            .orElse(null));
  }

  private static Format format(Invocation call) {
    boolean json = call.has("--json");
    String name = OutputOption.format(call, ".md, .html or .json").orElse("markdown");
    Format format =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "markdown", "md" -> Format.MARKDOWN;
          case "html", "htm" -> Format.HTML;
          case "json" -> Format.JSON;
          default ->
              throw new BadInputException("--format " + name + ": not markdown, html or json");
        };
    if (json && format != Format.JSON) {
      throw new BadInputException("--json cannot be used with --format " + name);
    }
    return format;
  }
}
