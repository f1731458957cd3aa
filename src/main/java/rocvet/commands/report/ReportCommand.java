package rocvet.commands.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.OutputName;
import rocvet.cli.SnapshotOptions;
import rocvet.cli.Terminal;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.IoErrors;
import rocvet.host.OutputFiles;
import rocvet.host.Permission;
import rocvet.snapshot.Redaction;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.text.BadInputException;

public final class ReportCommand implements Command {
  private enum Format {
    MARKDOWN,
    HTML,
    JSON
  }

  @Override
  public String name() {
    return "report";
  }

  @Override
  public String summary() {
    return "Write a report to share, or a snapshot that can be diagnosed elsewhere.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        Options.valued(
            "--format",
            "FORMAT",
            "markdown, html or json. By default, as FILE's name ends, or else markdown."));
    spec.addOption(Options.flag("The same as --format json.", "--json"));
    spec.addOption(
        OptionSpec.builder("-o", "--output")
            .type(String.class)
            .paramLabel("FILE")
            .description("Replace this file, whole or not at all.")
            .build());
    spec.addOption(Options.flag("Keep user and host names, paths and GPU ids.", "--no-redact"));
    spec.addOption(Options.flag("Run `rocvet test` and add its results.", "--test"));
    Options.addBuild(spec, "Add whether extensions can be compiled here.");
    Options.addSubject(spec);
    SnapshotOptions.addFrom(spec);
    spec.usageMessage().footer("%nExample: rocvet report --test -o report.md");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    Optional<String> file = Options.value(arguments, "-o").filter(name -> !name.equals("-"));
    Format format = format(arguments, file.orElse(""));
    Report report = report(arguments, terminal);
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    switch (format) {
      case JSON -> out.print(Snapshots.indented(report.snapshot()) + "\n");
      case HTML -> ReportHtml.write(out, report);
      case MARKDOWN -> {
        if (!ReportMarkdown.write(out, report)) {
          terminal.complain(
              "the snapshot has no room in a report; attach that of `rocvet report -o"
                  + " snapshot.json`");
        }
      }
    }
    if (file.isEmpty()) {
      terminal.out().print(text);
      return OK;
    }
    try {
      OutputFiles.replace(
          terminal.host(), Path.of(file.get()), text.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new BadInputException(
          file.get()
              + " was not written: "
              + (Permission.of(e) == Permission.MISSING
                  ? "its folder does not exist"
                  : IoErrors.describe(e)));
    }
    return OK;
  }

  private static Report report(ParseResult arguments, Terminal terminal) {
    Optional<Snapshot> given = SnapshotOptions.from(arguments, terminal);
    if (arguments.hasMatchedOption("--test") && arguments.hasMatchedOption("--gfx")) {
      throw new BadInputException(
          "--test runs on this machine's own GPUs, so it cannot be used with --gfx");
    }
    Snapshot snapshot =
        given.orElseGet(() -> SnapshotOptions.take(terminal, Options.survey(arguments, terminal)));
    List<String> trial = snapshot.tested() == null ? List.of() : Report.lines(snapshot.tested());
    if (arguments.hasMatchedOption("--test")) {
      ReportTrial run = ReportTrial.run(arguments, terminal, snapshot.facts());
      snapshot = snapshot.with(run.tested());
      trial = run.lines();
    }
    boolean redact = !arguments.hasMatchedOption("--no-redact");
    Redaction redaction = redact ? Redaction.ofAll(snapshot, trial) : Redaction.ofSecrets(snapshot);
    if (redact && !redaction.snapshot().redacted()) {
      terminal.complain(
          "this report is only partly redacted: the snapshot is from an earlier rocvet, which did"
              + " not record all names of the host and the home folder. Read it before you share"
              + " it, or run `rocvet report` on that machine");
    }
    return new Report(
        redaction.snapshot(),
        redaction.snapshot().diagnose(IgnoredCauses.NOTHING),
        trial.stream().map(redaction::text).toList());
  }

  private static Format format(ParseResult arguments, String file) {
    boolean json = arguments.hasMatchedOption("--json");
    String name =
        Options.value(arguments, "--format")
            .or(() -> json ? Optional.of("json") : OutputName.format(file, ".md, .html or .json"))
            .orElse("markdown");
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
