package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.text.Shell;

/** The real launcher under tight limits, with closed streams, odd bytes and no /proc. */
class HardStartTest {
  private static final String ODD_FOLDER =
      "odd=$PWD/$'caf\\xe9'; mkdir -p \"$odd\"/.venv/lib/python3.12/site-packages;"
          + " : >\"$odd\"/.venv/pyvenv.cfg; ";

  private final Tree folder = Tree.temporary();

  private Run.Result shell(String script) {
    return Run.of("bash", "-c", script, Needs.launcher())
        .bare()
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", folder.root())
        .in(folder.root())
        .finish();
  }

  private static void assertRefused(Run.Result result, String cause) {
    assertThat(result.err()).startsWith("rocvet: ").contains(cause).hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-v 500000", "-v 800000", "-d 60000", "-n 12"})
  void aTightLimitIsNamed(String limit) {
    assertRefused(shell("ulimit " + limit + "; \"$0\""), "`ulimit " + limit + "`");
    assertThat(folder.root()).isEmptyDirectory();
  }

  @Test
  void theLeastLimitsThatItAsksForAreEnough() {
    var free = shell("\"$0\"");
    assertThat(shell("ulimit -v 900000 -d 120000 -n 32; \"$0\"")).isEqualTo(free);
  }

  @ParameterizedTest
  @CsvSource({"12, 0", "16, 0", "24, 16"})
  void tooFewProcessesAreNamed(int limit, int others) {
    assertRefused(asNewUser(limit, others), "`ulimit -u");
  }

  @Test
  void proseWrapsOnlyAtATerminalsWidthOrAtColumns() {
    var inTerminal =
        """
        import pty, sys
        pty.spawn(['bash', '-c', 'stty rows 24 cols 44; NO_COLOR=1 "$0" "$@"', *sys.argv[1:]])
        """;
    var example = Path.of("examples/no-kernels-rx6700xt.json").toAbsolutePath();
    folder.write("terminal.py", inTerminal);
    var check = " \"$0\" --from " + Shell.quote(example);
    assertThat(widestProse(shell("python3 terminal.py" + check + " </dev/null"))).isBetween(36, 44);
    assertThat(widestProse(shell("COLUMNS=60" + check))).isBetween(50, 60);
    assertThat(widestProse(shell(check))).isGreaterThan(80);
  }

  private static int widestProse(Run.Result result) {
    return result
        .out()
        .lines()
        .filter(line -> !line.contains("rocvet "))
        .mapToInt(String::length)
        .max()
        .orElseThrow();
  }

  @Test
  void enoughProcessesAreNoFault() {
    var result = asNewUser(48, 2);
    assertThat(result.err()).isEmpty();
    assertThat(result.out()).contains("Python");
  }

  /** The limit does not bind root. The mount lets another user reach an image under /root. */
  private Run.Result asNewUser(int limit, int others) {
    Needs.privileges();
    folder.write(
        "script",
        """
        mount --bind "${1%%/bin/*}" /mnt && cd / || exit 99
        exec setpriv --reuid $((70000 + $$)) --regid 70000 --clear-groups env HOME=/none bash -c '
          for ((n = 0; n < %d; n++)); do sleep 60 >/dev/null 2>&1 & done
          (ulimit -u %d; exec /mnt/bin/rocvet); status=$?
          kill $(jobs -p) 2>/dev/null; exit $status'
        """
            .formatted(others, limit));
    return shell("unshare --mount bash script \"$0\"");
  }

  @ParameterizedTest
  @CsvSource({
    "explain <&-, standard input: it is closed",
    "check --from - <&-, standard input",
    "causes >&-, the output could not be written"
  })
  void aClosedStreamIsNamed(String command, String cause) {
    assertRefused(shell("\"$0\" " + command), cause);
  }

  @Test
  void aClosedStreamThatIsNotNeededDoesNoHarmAndStaysClosedForACommand() {
    assertThat(shell("\"$0\" causes <&- 2>&-")).isEqualTo(shell("\"$0\" causes"));
    shell("\"$0\" run -- sh -c 'test -e /dev/fd/0 || test -e /dev/fd/1 || : >closed' <&- >&- 2>&-");
    assertThat(folder.at("closed")).exists();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"$0\" --python \"$odd/.venv\"",
        "\"$0\" explain \"$odd/log\"",
        "\"$0\" report --output=\"$odd/r.md\"",
        "VIRTUAL_ENV=$odd/.venv \"$0\"",
        "HOME=$odd \"$0\" fix --yes",
        "PATH=$odd:$PATH \"$0\"",
        "LD_LIBRARY_PATH=/lib:$odd \"$0\" libs /bin/sh",
        "cd \"$odd\"; \"$0\""
      })
  void aPathThatIsNotUtf8IsNamedAsSuch(String command) {
    assertRefused(shell(ODD_FOLDER + command), "not valid UTF-8");
  }

  @Test
  void whatDoesNotNeedSuchAPathWorks() {
    var result =
        shell(
            ODD_FOLDER
                + """
                ln -s "$odd/.venv" plain; cd "$odd"
                echo 'RuntimeError: HIP error: invalid device function' >log
                echo 'import os; os.system("nvidia-smi")' >train.py
                : >$'caf\\xe9.py'
                "$0" explain --log-only log; "$0" scan .
                OTHER=$odd PATH=$PATH:$odd "$0" --python ~/plain
                LD_LIBRARY_PATH=$odd "$0" run sh -c 'test "$LD_LIBRARY_PATH" = "$0" && echo kept' "$odd"
                """);
    assertThat(result.out())
        .containsSubsequence("torch-kernels-missing", "train.py", "torch-missing", "kept")
        .contains(".py: its name is not valid UTF-8");
    assertThat(result.err()).contains("not checked: LD_LIBRARY_PATH").hasLineCount(1);
  }

  @Test
  void itStartsWithoutProc() {
    Needs.privileges();
    var result =
        shell(
            """
            unshare --mount bash -c 'mount -t tmpfs none /proc &&
              "$0" run -- printenv LD_LIBRARY_PATH; "$0" --gfx gfx90a' "$0"
            """);
    assertThat(result.out()).startsWith("GPU").contains("Python");
    assertThat(result.err()).doesNotContain("libjli", "internal error");
  }

  @Test
  void theLauncherRunsNoProgramOfTheCurrentFolder() {
    var result =
        shell(
            """
            ln -s "$0" link
            for name in bash readlink; do printf '#!/bin/sh\\n: >ran\\n' >$name; chmod +x $name; done
            PATH=:$PATH ./link --version
            """);
    assertThat(result.out()).startsWith("rocvet ");
    assertThat(folder.at("ran")).doesNotExist();
  }
}
