package rocvet.commands.fleet.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

class HostListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n3 n1 n2 n7            | n[1-3,7]
          n1                     | n1
          n9 n10 n11             | n[9-11]
          gpu010 gpu009 login    | gpu[009-010],login
          r10n1 r2n2 r2n1        | r2n[1-2],r10n1
          n1 n01 n02             | n[1,01-02]
          a1.site a2.site        | a1.site,a2.site
          n12345678901234567890123 | n12345678901234567890123
          """)
  void foldsAndExpands(String names, String list) {
    assertThat(HostList.fold(List.of(names.split(" ")))).isEqualTo(list);
    assertThat(HostList.expand(list)).containsExactlyInAnyOrder(names.split(" "));
  }

  @Test
  void expandsSeveralBracketsInOneName() {
    assertThat(HostList.expand("r[1-2]n[09-10],x"))
        .containsExactly("r1n09", "r1n10", "r2n09", "r2n10", "x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n[1-",
        "n1]",
        "n[3-1]",
        "n[a]",
        "n[]",
        "n[0-99999999999]",
        "a[0-999]b[0-999]",
        "./hosts"
      })
  void refusesWhatIsNoList(String text) {
    assertThat(HostList.expand(text)).isEmpty();
  }

  @Test
  void writesRangesAsSlurmDoes() {
    var scontrol = Needs.program("scontrol");
    var conf =
        Tree.temporary()
            .write("slurm.conf", "ClusterName=t\nSlurmctldHost=localhost\n")
            .at("slurm.conf");
    var prefixes = List.of("n", "gpu-", "r2n", "r10n", "r1n", "node");
    var random = new Random(1);
    for (int round = 0; round < 25; round++) {
      var names = new LinkedHashSet<String>(List.of("login"));
      var widths = random.ints(prefixes.size(), 1, 5).toArray();
      for (int count = 1 + random.nextInt(200); count > 0; count--) {
        int kind = random.nextInt(prefixes.size());
        names.add(
            prefixes.get(kind)
                + ("%0" + widths[kind] + "d")
                    .formatted(random.nextInt(15) + 93 * random.nextInt(2)));
      }
      var slurms =
          Run.of(scontrol, "show", "hostlistsorted", String.join(",", names))
              .env("SLURM_CONF", conf)
              .output()
              .strip();
      assertThat(HostList.fold(names)).isEqualTo(slurms);
      assertThat(HostList.expand(slurms)).isEqualTo(names.stream().sorted(HostList.ORDER).toList());
    }
  }
}
