package rocvet.commands.scan.rules;

import java.util.List;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;

/** Recognises text that is only shown to someone, such as advice that quotes a command. */
final class DisplayOnlyText {
  private static final Pattern PRINTS =
      Pattern.compile(
          "(?i)(?:print\\w*|\\blog\\w*\\.\\w+|warn\\w*|error|exception|info|debug|echo"
              + "|message|skip\\w*|\\.exit|assert\\w*)$");
  private static final Pattern PYTHON =
      Pattern.compile(
          "(?s)(?:raise|assert)\\b.*"
              + "|.*\\b(?i:help|description|epilog|reason"
              + "|\\w*(?:msg|message|hint)) *\\+?= *[(\\s]*f?[\"'][^=]*");
  private static final Pattern SHELL =
      Pattern.compile(
          "(?:^|[;&|({]|\\b(?:then|else|do|RUN))\\s*@?(?:echo|printf|log\\w*|warn\\w*"
              + "|die|error|info)\\b[^;&|(`]*$");

  private DisplayOnlyText() {}

  static boolean holds(SourceFile file, int offset) {
    if (file.language.runsCommands()) {
      return SHELL.matcher(file.bare).region(file.statement(offset).start(), offset).find();
    }
    if (file.language == Language.CMAKE) {
      return file.before(offset).matches("(?is)(?:message|option)\\s*\\(.*");
    }
    List<String> calls = file.calls(offset);
    return (!calls.isEmpty() && PRINTS.matcher(calls.getFirst()).find())
        || (file.language == Language.PYTHON && PYTHON.matcher(file.before(offset)).matches());
  }
}
