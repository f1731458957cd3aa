package rocvet.commands.scan.rules;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.host.Resources;

/**
 * What a rule has to say. The words are in scan/messages.properties, whose heading explains them.
 *
 * @param variant which of the cause's messages it is; empty for the usual one
 */
public record Message(Catalog cause, String variant, Severity severity, List<String> blanks) {
  private static final Pattern BLANK = Pattern.compile("\\{([1-9])}");
  private static final Properties TEXTS = new Properties();

  static {
    try {
      TEXTS.load(new StringReader(Resources.text("scan/messages.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Message of(Catalog cause, String variant, Severity severity, String... blanks) {
    return new Message(cause, variant, severity, List.of(blanks));
  }

  Finding finding(Language language, Evidence line) {
    Finding.Builder finding =
        cause.finding(severity, text("summary", language)).effect(text("effect", language));
    String seen = text("seen", language);
    if (!seen.isEmpty()) {
      finding.seen(seen, SourceFile.printable(blanks.getFirst()));
    }
    return finding
        .seen(line)
        .fix(Remedy.of(text("fix", language), text("command", language).lines().toList()));
  }

  private String text(String part, Language language) {
    String suffix = "." + language.name().toLowerCase(Locale.ROOT);
    String text = "";
    for (String key : List.of(cause.id() + "." + part, cause.id() + "." + variant + "." + part)) {
      text = TEXTS.getProperty(key + suffix, TEXTS.getProperty(key, text));
    }
    return BLANK.matcher(text).replaceAll(blank -> filling(Integer.parseInt(blank.group(1))));
  }

  private String filling(int number) {
    return Matcher.quoteReplacement(SourceFile.printable(blanks.get(number - 1)));
  }
}
