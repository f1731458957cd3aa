package rocvet.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A TOML value with its place in the text, so that a file can be edited and keep its comments. No
 * library that fits the runtime image tells that place. Numbers, dates and flags stay as spelled.
 *
 * @param start where it starts, or a table's header does; negative for a table that has none
 * @param end after its last character, or after that header
 */
public record Toml(String text, List<Toml> items, Map<String, Toml> entries, int start, int end) {
  private static final Toml ABSENT = new Toml("", List.of(), Map.of(), -1, -1);
  private static final int IMPLIED = -1;
  private static final int DOTTED = -2;
  private static final int DEEPEST = 64;

  /** The text may be UTF-8 that is held with one character to a byte. */
  public static Toml parse(String text) throws IOException {
    return new Parser(text).document();
  }

  /** An empty value if there is none. */
  public Toml at(String... keys) {
    Toml found = this;
    for (String key : keys) {
      found = found.entries.getOrDefault(key, ABSENT);
    }
    return found;
  }

  public boolean exists() {
    return start >= 0 || !entries.isEmpty();
  }

  /** As a string of TOML's. */
  public static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static final class Parser {
    private final String source;
    private int at;

    Parser(String source) {
      this.source = source;
    }

    Toml document() throws IOException {
      Toml root = table(IMPLIED, IMPLIED);
      at = source.startsWith("\uFEFF") ? 1 : source.startsWith("\u00EF\u00BB\u00BF") ? 3 : 0;
      Toml current = root;
      for (skipLines(); at < source.length(); skipLines()) {
        if (peek() == '[') {
          current = header(root);
        } else {
          pair(current, 0);
        }
        skipBlanks();
        require(at == source.length() || "#\r\n".indexOf(peek()) >= 0);
      }
      return root;
    }

    private Toml header(Toml root) throws IOException {
      int start = at;
      boolean array = takes("[[");
      require(array || takes("["));
      List<String> keys = keys();
      require(takes(array ? "]]" : "]"));
      Toml parent = descend(root, keys, IMPLIED);
      Toml old = parent.entries.get(keys.getLast());
      if (array) {
        require(old == null || (old.start == IMPLIED && !old.items.isEmpty()));
        Toml list = old != null ? old : new Toml("", new ArrayList<>(), Map.of(), IMPLIED, IMPLIED);
        parent.entries.put(keys.getLast(), list);
        list.items.add(table(start, at));
        return list.items.getLast();
      }
      require(old == null || (old.start == IMPLIED && old.items.isEmpty()));
      Toml table = old == null ? table(start, at) : new Toml("", List.of(), old.entries, start, at);
      parent.entries.put(keys.getLast(), table);
      return table;
    }

    /** The table that the last key is in. A value that follows an equals sign cannot grow. */
    private Toml descend(Toml from, List<String> keys, int how) throws IOException {
      Toml table = from;
      for (String key : keys.subList(0, keys.size() - 1)) {
        table = table.entries.computeIfAbsent(key, _ -> table(how, how));
        if (table.start == IMPLIED && !table.items.isEmpty()) {
          table = table.items.getLast();
        }
        require(table.entries instanceof LinkedHashMap && !source.startsWith("{", table.start));
      }
      return table;
    }

    private void pair(Toml table, int depth) throws IOException {
      List<String> keys = keys();
      require(takes("="));
      skipBlanks();
      require(descend(table, keys, DOTTED).entries.put(keys.getLast(), value(depth)) == null);
    }

    private List<String> keys() throws IOException {
      List<String> keys = new ArrayList<>();
      do {
        skipBlanks();
        keys.add(peek() == '"' || peek() == '\'' ? string() : bare(" \t.=]#\r\n"));
        skipBlanks();
        require(keys.size() < DEEPEST);
      } while (takes("."));
      return keys;
    }

    private Toml value(int depth) throws IOException {
      require(depth < DEEPEST);
      int start = at;
      boolean array = takes("[");
      if (!array && !takes("{")) {
        String text = peek() == '"' || peek() == '\'' ? string() : bare(",]}#\r\n").strip();
        return new Toml(text, List.of(), Map.of(), start, at);
      }
      List<Toml> items = new ArrayList<>();
      Toml table = table(start, start);
      String close = array ? "]" : "}";
      for (skipLines(); !takes(close); skipLines()) {
        if (array) {
          items.add(value(depth + 1));
        } else {
          pair(table, depth + 1);
        }
        skipLines();
        require(takes(",") || source.startsWith(close, at));
      }
      return new Toml("", items, array ? Map.of() : table.entries, start, at);
    }

    private String bare(String ends) throws IOException {
      int start = at;
      while (at < source.length() && ends.indexOf(peek()) < 0) {
        at++;
      }
      require(at > start);
      return source.substring(start, at);
    }

    /** Of the escapes, those that a name, a version or a URL can hold are undone. */
    private String string() throws IOException {
      char quote = peek();
      String close = String.valueOf(quote).repeat(3);
      close = source.startsWith(close, at) ? close : String.valueOf(quote);
      at += close.length();
      StringBuilder text = new StringBuilder();
      // A long string may end in quotes of its own.
      while (!source.startsWith(close, at)
          || (close.length() > 1 && source.startsWith(close, at + 1))) {
        require(at < source.length() && (close.length() > 1 || peek() != '\n'));
        char next = source.charAt(at++);
        boolean escaped = next == '\\' && quote == '"' && (peek() == '"' || peek() == '\\');
        text.append(escaped ? source.charAt(at++) : next);
      }
      at += close.length();
      return text.toString();
    }

    private void skipBlanks() {
      while (peek() == ' ' || peek() == '\t') {
        at++;
      }
    }

    private void skipLines() {
      for (boolean comment = false; at < source.length(); at++) {
        comment = peek() == '#' || (comment && peek() != '\n');
        if (!comment && " \t\r\n".indexOf(peek()) < 0) {
          return;
        }
      }
    }

    private char peek() {
      return at < source.length() ? source.charAt(at) : '\0';
    }

    private boolean takes(String word) {
      boolean there = source.startsWith(word, at);
      at += there ? word.length() : 0;
      return there;
    }

    private void require(boolean sound) throws IOException {
      if (!sound) {
        long line = source.chars().limit(at).filter(c -> c == '\n').count() + 1;
        throw new IOException("line " + line + " is not valid TOML");
      }
    }

    private static Toml table(int start, int end) {
      return new Toml("", List.of(), new LinkedHashMap<>(), start, end);
    }
  }
}
