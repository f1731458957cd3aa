package rocvet.survey;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rocvet.testing.Bundle;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;

class NodeSurveyTest {
  private static Run.Result check(Machine login, Machine node) {
    login.file("/site/node.json", node.run("report", "--json").out());
    return login.run("check", "--from", "/site/node.json", "--python", Machine.VENV);
  }

  @Test
  void thePythonAndVariablesOfWhoeverTookTheSnapshotDoNotCount() {
    var node = Machine.with(4, Card.MI210).torch("2.8.0+cpu").env("ROCR_VISIBLE_DEVICES", "9");
    var result = check(Machine.with().rocmTorch(), node);
    assertThat(result.out()).contains("MI210", "2.8.0+rocm6.4").doesNotContain("ROCR");
    assertThat(result.status()).isZero();
  }

  @Test
  void thisShellsVariablesAreJudgedOnTheNodesGpus() {
    var login = Machine.with(Card.RX_7900_XTX).rocmTorch().env("HIP_VISIBLE_DEVICES", "3");
    assertThat(check(login, Machine.with(4, Card.MI210)).status()).isZero();
    assertThat(check(login, Machine.with(2, Card.MI210)).out())
        .contains("error[visible-devices-conflict]");
  }

  @Test
  void aSnapshotOfAnImageGivesOnlyItsHardware() {
    var node = Machine.with(Card.MI210);
    new Bundle(node);
    var login =
        Machine.with()
            .torch("2.8.0+cpu")
            .file("/node.json", node.run("report", "--json", "--image", Bundle.FOLDER).out());
    assertThat(login.run("check", "--from", "/node.json", "--python", Machine.VENV).out())
        .contains("error[cpu-wheel]")
        .doesNotContain("recipe");
  }

  @Test
  void theNodesOwnFaultsStay() {
    assertThat(check(Machine.with().rocmTorch(), Machine.with(Card.MI210).withoutDriver()).out())
        .contains("error[driver-not-loaded]");
  }

  @Test
  void aFixMadeHereForTheNodesGpuEndsTheFault() {
    var login = Machine.with().rocmTorch();
    var node = Machine.with(Card.RX_6700_XT);
    assertThat(check(login, node).out())
        .contains("rocvet fix --python " + Machine.VENV + " --gfx gfx1031");
    login.run("fix", "--python", Machine.VENV, "--gfx", "gfx1031", "--yes");
    assertThat(check(login, node).status()).isZero();
  }

  @Test
  void whatOnlyTheNodeHasIsNotCalledMissing() {
    var login = Machine.with().rocmTorch().env("ROCM_PATH", "/opt/rocm");
    login.file(
        Machine.SITE + "/torch/lib/libhsa-runtime64.so",
        new StandInLibrary("libhsa-runtime64.so.1").needs("libdrm_amdgpu.so.1"));
    var node =
        Machine.with(Card.MI210)
            .file("/opt/rocm/.info/version", "6.4.1\n")
            .file("/opt/rocm/lib/libamdhip64.so.6", new StandInLibrary("libamdhip64.so.6"));
    var result = check(login, node);
    assertThat(result.out())
        .contains("libdrm_amdgpu.so.1 is not on this machine", "it names the node's ROCm")
        .doesNotContain("error[", "warning[");
    assertThat(result.status()).isEqualTo(2);
  }
}
