package rocvet.commands.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rocvet.testing.Captured;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

class LauncherRunTest {
  private final Tree folder = Tree.temporary();

  private String shell(String script) {
    return Run.of("bash", "-c", script, Needs.launcher()).in(folder.root()).output();
  }

  @Test
  void handsOnTheEnvironmentExactly() {
    assertThat(
            shell(
                """
                echo 'export ADDED=1 KEPT=changed' >profile
                odd=(env -i "PATH=$PATH" a.b=1 'x]$(false)=2' PS1=x OLDPWD=/none IFS=q LC_ALL=C JAVA_TOOL_OPTIONS=-bad KEPT=1
                  BASH_ENV=$PWD/profile $'BYTES=\\xff\\n' 'BASH_FUNC_f%%=() { echo  hi; }' SHELLOPTS=errexit:nounset:allexport)
                diff -a <("${odd[@]}" env -0 | sort -z) <("${odd[@]}" "$0" run -- env -0 | sort -z) && echo same
                env SHLVL=7 _=mine "$0" run printenv SHLVL _
                """))
        .isEqualTo("same\n7\nmine\n");
  }

  @Test
  void becomesTheCommand() {
    assertThat(
            shell(
                """
                trap '' HUP
                state='grep -E "^Sig(Blk|Ign)" /proc/self/status; ulimit -n; ls /proc/self/fd'
                [[ $(sh -c "$state") == "$("$0" run sh -c "$state")" ]] && echo state
                "$0" run sh -c 'echo $$ >pid; exit 100' & wait $!
                echo $? $(($! - $(<pid)))
                echo input | "$0" --debug run -- sh -c 'cat; printf %s, "$@" | od -An -c | tr -d " "' sh -- '' -h $'\\xff'
                """))
        .isEqualTo("state\n100 0\ninput\n--,,-h,377,\n");
  }

  @Test
  void exitsAsEnvDoes() {
    assertThat(
            shell(
                """
                printf '#!/bin/sh\\nexit 3\\n' >lr=0.1
                "$0" run no-such-command; echo $?
                "$0" run ./lr=0.1; echo $?
                chmod +x lr=0.1; "$0" run ./lr=0.1; echo $?
                "$0" run; echo $?
                """))
        .isEqualTo("127\n126\n3\n125\n");
  }

  @Test
  void hasTheStandInOnlyOnRequest() {
    assertThat(
            shell(
                """
                HOME=/none "$0" run --smi sh -c 'echo ${PATH#*/libexec/smi:}; nvidia-smi --query-gpu=x' | sed "s#^$PATH\\$#rest#"
                ln -s "$0" nvidia-smi; ./nvidia-smi --query-gpu=y; echo $?
                """))
        .matches("rest\nField \"x\".*\nField \"y\".*\n2\n");
  }

  @Test
  void givesRunsThatStartTogetherDifferentGpusUntilTheyAreKilled() {
    var script =
        """
        for run in {1..8}; do
          "$0" run --gpus 1 sh -c 'echo $HIP_VISIBLE_DEVICES >>taken; exec sleep 200' 2>/dev/null &
        done
        until [[ -f taken && $(wc -l <taken) == 8 ]] || ((SECONDS > 150)); do sleep 0.1; done
        sort taken | xargs
        "$0" run --gpus 1 true 2>&1 | grep -c 'no free GPU'
        kill -9 $(jobs -p); wait
        "$0" run --gpus 1 printenv CUDA_VISIBLE_DEVICES 2>&1 | grep -v -e ': set' -e ': not'
        """;
    assertThat(
            Captured.on("instinct-mi210-x8", "bash", "-c", script, Needs.launcher())
                .in(folder.root())
                .output())
        .isEqualTo("0 1 2 3 4 5 6 7\n1\n5\n");
  }
}
