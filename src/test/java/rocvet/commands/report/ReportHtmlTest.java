package rocvet.commands.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Lays the page out in a real Chromium, and asks it what it made of it. */
class ReportHtmlTest {
  private static final String HOSTILE =
      "\"><img src=x onerror=alert(1)></script><script>document.title=1</script><!--";

  /** The report forbids scripts, so this page holds it in a frame and looks in. */
  private static final String PROBE =
      """
      <iframe src="report.html" width="360" height="800"></iframe><pre id="answer"></pre>
      <script>
      onload = () => {
        const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
        const top = name => page.querySelector(`[data-layer="${name}"]`).getBoundingClientRect().top;
        answer.textContent = encodeURIComponent(JSON.stringify({
          title: page.title,
          background: frames[0].getComputedStyle(page.body).backgroundColor,
          broken: all('.layer.bad').map(layer => layer.dataset.layer),
          ordered: top('GPU') < top('Driver') && top('Driver') < top('Torch') && top('Torch') < top('Kernels'),
          first: all('pre').filter(pre => pre.getBoundingClientRect().top < top('GPU')).map(pre => pre.innerText),
          red: all('td.bad').map(cell => frames[0].getComputedStyle(cell).backgroundColor),
          cells: all('td[data-has]').slice(0, 4).map(cell => cell.className + ' ' + cell.dataset.has),
          links: all('a').map(link => page.querySelector(link.getAttribute('href')).querySelector('h3').innerText),
          foreign: all('[src], link, script:not([type])').length,
          fetched: frames[0].performance.getEntriesByType('resource').length,
          overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
          text: page.body.innerText}));
      };
      </script>
      """;

  private static ParsedJson seen(Machine machine, int scheme) {
    var files =
        Tree.temporary()
            .write("/report.html", machine.run("report", "--format", "html").out())
            .write("/probe.html", PROBE);
    var dom =
        Run.of(
                Needs.program("chromium"),
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                "--no-first-run",
                "--allow-file-access-from-files",
                "--user-data-dir=" + files.at("/profile"),
                "--blink-settings=preferredColorScheme=" + scheme,
                "--dump-dom",
                files.at("/probe.html").toUri())
            .output();
    var answer = dom.replaceFirst("(?s).*<pre id=\"answer\">(.*?)</pre>.*", "$1");
    return ParsedJson.parse(java.net.URLDecoder.decode(answer, StandardCharsets.UTF_8));
  }

  @Test
  void aBrokenMachineInTheLight() {
    var page =
        seen(
            Machine.with(Card.RX_7900_XTX, Card.RX_6700_XT).rocmTorch().env("HSA_CU_MASK", HOSTILE),
            1);
    assertThat(page.get("background")).isEqualTo("rgb(255, 255, 255)");
    assertThat(page.get("broken")).isEqualTo(List.of("Kernels"));
    assertThat(page.get("ordered")).isEqualTo(true);
    assertThat((String) page.get("first.0")).startsWith("rocvet ");
    assertThat(page.get("red.0")).isEqualTo("rgb(179, 32, 44)");
    assertThat(page.get("cells")).isEqualTo(List.of("good yes", "bad no", "good yes", "bad no"));
    assertThat((String) page.get("links.0"))
        .startsWith(
            "error[torch-kernels-missing]: this PyTorch was not built for your Radeon RX 6700");
    assertThat((String) page.get("text")).contains(HOSTILE).doesNotContain("rocvet_snapshot");
    assertThat(
            List.of(
                page.get("title"), page.get("foreign"), page.get("fetched"), page.get("overflow")))
        .containsExactly("rocvet report", 0L, 0L, false);
  }

  @Test
  void anIntegratedGpuThatComesFirstIsRed() {
    var machine = Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX).rocmTorch();
    assertThat(machine.run("report", "--format", "html").out())
        .contains("<td class=\"bad\" data-has=\"no\">");
  }

  @Test
  void aSoundMachineInTheDark() {
    var page = seen(Machine.with(8, Card.MI300X).rocmTorch(), 0);
    assertThat(page.get("background")).isEqualTo("rgb(14, 17, 22)");
    assertThat(page.get("broken")).isEqualTo(List.of());
    assertThat((String) page.get("text"))
        .contains("PyTorch should work on your 8 GPUs.", "GPUs 0-7");
    assertThat(page.get("first")).isEqualTo(List.of("rocvet test"));
  }
}
