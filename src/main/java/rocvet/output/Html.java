package rocvet.output;

import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rocvet.findings.Finding;

/**
 * Writes one page that fetches nothing and runs no script. Tags and attribute names are the
 * program's own; every text and attribute value is escaped here. Attributes are given as names and
 * values in turn.
 *
 * <p>The styles give the colours {@code --good}, {@code --bad}, {@code --doubtful} and {@code
 * --faint}, each with a {@code -wash} for backgrounds. An element with the class {@link #tone} of a
 * mark has them as {@code --tone} and {@code --wash}.
 */
public final class Html {
  private static final String STYLES =
      """
      :root { color-scheme: light dark; --page: #fff; --ink: #1f2328; --line: #d1d9e0;
        --faint: #59636e; --faint-wash: #f4f6f8; --good: #116329; --good-wash: #e2f7e7;
        --bad: #b3202c; --bad-wash: #ffebe9; --doubtful: #7a5200; --doubtful-wash: #fff5cc; }
      @media (prefers-color-scheme: dark) { :root { --page: #0e1116; --ink: #e6edf3; --line: #363e49;
        --faint: #a0aab5; --faint-wash: #181d25; --good: #5fd37a; --good-wash: #12261a;
        --bad: #ff8f87; --bad-wash: #34171a; --doubtful: #ebbf55; --doubtful-wash: #2c2310; } }
      * { box-sizing: border-box; }
      body { margin: 0 auto; max-width: 62rem; padding: 1.5rem 1rem 3rem; overflow-wrap: anywhere;
        background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
      h1 { font-size: 1.6rem; margin: 0; }
      h2 { font-size: 1.15rem; margin: 2rem 0 .6rem; }
      h3 { font-size: 1rem; margin: 0 0 .3rem; }
      p { margin: .4rem 0; }
      a { color: inherit; }
      code, pre { font: 13px/1.45 ui-monospace, monospace; }
      pre { margin: .4rem 0; padding: .6rem .8rem; white-space: pre-wrap; border-radius: 6px;
        background: var(--faint-wash); }
      table { border-collapse: collapse; }
      th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--line); text-align: left;
        vertical-align: top; }
      th { font-weight: 600; overflow-wrap: normal; }
      summary { cursor: pointer; margin: .8rem 0 .4rem; font-weight: 600; }
      .good { --tone: var(--good); --wash: var(--good-wash); }
      .bad { --tone: var(--bad); --wash: var(--bad-wash); }
      .doubtful, .unknown { --tone: var(--doubtful); --wash: var(--doubtful-wash); }
      .neutral { --tone: var(--faint); --wash: var(--faint-wash); }
      .faint { color: var(--faint); }
      .sign { color: var(--tone); font-weight: 700; }
      .scroll { overflow-x: auto; }
      .banner { margin: 1rem 0; padding: .7rem 1rem; border-radius: 6px; font-size: 1.1rem;
        font-weight: 600; color: var(--tone); background: var(--wash); }
      .card { margin: .8rem 0; padding: .8rem 1rem; border: 1px solid var(--line);
        border-left: 4px solid var(--tone, var(--line)); border-radius: 6px; }
      """;

  private final PrintWriter out;
  private final Deque<String> opened = new ArrayDeque<>();

  private Html(PrintWriter out) {
    this.out = out;
  }

  /** A whole page, with further styles of the program's own. */
  public static void page(PrintWriter out, String title, String styles, Consumer<Html> body) {
    out.print(
        """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        """);
    Html html = new Html(out);
    html.element("title", title);
    out.print("\n<style>\n" + STYLES + styles + "</style>\n</head>\n<body>\n");
    body.accept(html);
    out.print("</body>\n</html>\n");
  }

  /** The class that colours an element for a mark. */
  public static String tone(Mark mark) {
    return mark.name().toLowerCase(Locale.ROOT);
  }

  /** Starts an element that holds what is written until it is closed. */
  public Html open(String tag, String... attributes) {
    start(tag, attributes);
    opened.push(tag);
    return this;
  }

  /** Ends open elements, innermost first. */
  public Html close(String... tags) {
    for (String tag : tags) {
      if (!tag.equals(opened.poll())) {
        throw new IllegalStateException(tag + " is not the innermost open element");
      }
      out.print("</" + tag + ">\n");
    }
    return this;
  }

  /** An element that holds text. */
  public Html element(String tag, String text, String... attributes) {
    start(tag, attributes);
    text(text);
    out.print("</" + tag + ">");
    return this;
  }

  public Html text(String text) {
    out.print(escaped(text));
    return this;
  }

  /** Preformatted lines. */
  public Html lines(List<String> lines) {
    open("pre");
    out.print(lines.stream().map(Html::escaped).collect(Collectors.joining("\n")));
    return close("pre");
  }

  /** A finding's fixes, in the order and words of the terminal. */
  public Html fixes(Finding finding) {
    for (FixStep step : FixStep.of(finding)) {
      open("p").element(step.text().isEmpty() ? "span" : "strong", step.label());
      text(" " + step.text()).close("p");
      if (!step.commands().isEmpty()) {
        lines(step.commands());
      }
    }
    return this;
  }

  /** A mark's sign, which says without colour what the colour says. */
  public Html sign(Mark mark) {
    return element("span", mark.sign(Style.document(null)), "class", "sign " + tone(mark));
  }

  /** JSON for programs to find, which a browser neither shows nor runs. */
  public Html data(String json) {
    open("script", "type", "application/json");
    out.print("\n" + json.replace("<", "\\u003C") + "\n");
    return close("script");
  }

  private void start(String tag, String... attributes) {
    out.print("<" + tag);
    for (int at = 0; at < attributes.length; at += 2) {
      out.print(" " + attributes[at] + "=\"" + escaped(attributes[at + 1]) + "\"");
    }
    out.print(">");
  }

  private static String escaped(String text) {
    return Screen.printable(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
