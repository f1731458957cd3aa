package rocvet.survey.script;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes random scripts that do nothing but set variables, and then start Python once. */
final class ScriptGenerator {
  static final List<String> NAMES = List.of("VA", "VB", "VC", "VD", "INHERITED");

  private final Random random;
  private int functions;

  ScriptGenerator(long seed) {
    random = new Random(seed);
  }

  String script() {
    return statements(0, 3 + random.nextInt(7)) + "\n" + launch() + "\n";
  }

  private String launch() {
    return fill(
        pick(
            "python a.py",
            "python a.py",
            "@N=@W python a.py",
            "@N=@W @N=@W exec python a.py",
            "env -u @N @N=@W python a.py",
            "(cd ~/sub && @N=@W python a.py)",
            "nice -n 1 python a.py | cat",
            "bash -c '@N=x; python a.py'",
            "go() { local @N=@W; \"$@\"; }; go python a.py",
            "cmd=(python a.py); @N=@W \\\n \"${cmd[@]}\"",
            "eval \"@N=1 python a.py\""),
        0);
  }

  private String statements(int depth, int count) {
    return IntStream.range(0, count)
        .mapToObj(_ -> statement(depth))
        .collect(Collectors.joining("\n"));
  }

  private String statement(int depth) {
    if (depth < 2 && random.nextInt(3) == 0) {
      String name = "f" + functions++;
      return fill(
          pick(
              "if @C; then\n@S\nfi",
              "if @C\nthen\n@S\nelif @C; then\n@S\nelse\n@S\nfi",
              "@C && {\n@S\n}",
              "@C && @N=@W || export @N=@W",
              "(\n@S\n)",
              "{\n@S\n} | cat",
              "case @W in\n a*|1) @S\n;;\n \"b c\") @S\n;&\n [0-9]*) @S\n;;\n *) @S\n;;\nesac",
              "for @N in 1 @W; do\n@S\n@C && continue\n@C && break\n@S\ndone",
              "for i in {1..3}; do @N+=$i; done",
              "for ((i=0; i<2; i++)); do\n@S\ndone",
              "while true; do\n@S\nbreak\ndone",
              "while read -r @N; do\n@S\ndone < lines",
              name + "() {\nlocal @N=@W\n@S\n@C && return\n@N=$1\n}\n" + name + " @W @W",
              "function " + name + " {\n@S\n}\n@N=@W " + name),
          depth + 1);
    }
    return fill(
        pick(
            "@N=@W",
            "@N=@W",
            "export @N=@W",
            "export @N=@W",
            "export @N=@W @N=@W",
            "export @N",
            "@N=@W; export @N # @N=no",
            "unset @N",
            "export -n @N",
            "declare -x @N=@W",
            "@N+=@W",
            "@N=@W true",
            "set -a",
            "set +a",
            ": \"${@N:=d}\"",
            "source \"$HOME/more.sh\"",
            "cd sub 2>/dev/null",
            "cat >/dev/null <<EOF\nexport @N=text\nEOF",
            "set -- @W @W; shift; @N=$1",
            "@N=(a @W)",
            "eval \"export @N=e\"",
            "export \"@N=q r\"",
            "echo \"export @N=1\" >/dev/null"),
        depth);
  }

  private String condition() {
    return pick(
        "true",
        "false",
        "[ -z \"$@N\" ]",
        "[ -n \"${@N+x}\" ]",
        "[[ $@N == a* ]]",
        "[ \"$@N\" != 1 ]",
        "[[ -d sub && ! -f none ]]",
        "test -f more.sh",
        "grep -q one \"$HOME/lines\"",
        "! ls none 2>/dev/null",
        "(( 2 > 1 ))",
        "[[ -v @N || $@N = \"b c\" ]]",
        "command -v python >/dev/null");
  }

  private String word() {
    return pick(
        "a",
        "1",
        "10.3.0",
        "\"b c\"",
        "'$@N'",
        "\"\"",
        "é世",
        "a\\ b",
        "$@N",
        "\"$@N\"",
        "${@N}x",
        "~/x",
        "/p:$@N",
        "\"${@N:-d e}\"",
        "${@N-u}",
        "${@N:+s}",
        "\"${@N#*.}\"",
        "${@N%%.*}",
        "${@N//./-}",
        "${#@N}",
        "${@N:1:2}",
        "${@N^^}",
        "$(echo \"$@N\" z)",
        "`pwd`",
        "\"$(dirname \"$0\")\"",
        "$((2 * (3 + 4) % 5))",
        "$(head -n 1 \"$HOME/lines\")",
        "$'t\\tu'",
        "\"$PWD\"",
        "a#b",
        "\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\"",
        "$(basename /a/b.c)",
        "\"${@N[1]}\"");
  }

  private String fill(String form, int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < form.length(); i++) {
      if (form.charAt(i) == '@'
          && i + 1 < form.length()
          && "NWCS".indexOf(form.charAt(i + 1)) >= 0) {
        text.append(
            switch (form.charAt(++i)) {
              case 'N' -> NAMES.get(random.nextInt(NAMES.size()));
              case 'W' -> fill(word(), depth);
              case 'C' -> fill(condition(), depth);
              default -> statements(depth, 1 + random.nextInt(2));
            });
      } else {
        text.append(form.charAt(i));
      }
    }
    return text.toString();
  }

  private String pick(String... forms) {
    return forms[random.nextInt(forms.length)];
  }
}
