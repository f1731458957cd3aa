package rocvet.causes.device;

import static rocvet.diagnosis.Catalog.NO_DEVICE_PERMISSION;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.host.Permission;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class NoDevicePermissionTest {

  private final Machine machine = Machine.with(2, MI210).rocmTorch().groups();

  @Test
  void theOwningGroupIsTheOneToJoin() {
    machine.refusing("/dev/kfd", Permission.DENIED);
    assertThatCheck(machine)
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .hasCommands("sudo usermod -aG render ada")
        .hasTorchIndexes(null, null);
    assertThatCheck(machine.deviceMode(44, 0660))
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .hasCommands("sudo usermod -aG video ada");
  }

  @Test
  void aMemberOnlyNeedsToLogInAgain() {
    machine.refusing("/dev/kfd", Permission.DENIED).file("/etc/group", "render:x:992:bob,ada\n");
    assertThatCheck(machine)
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .suggests("log in again", "newgrp render")
        .neverSuggests("usermod");
  }

  @Test
  void oneClosedRenderNodeLosesEveryGpuEvenIfItIsHidden() {
    machine.refusing("/dev/dri/renderD129", Permission.DENIED).env("ROCR_VISIBLE_DEVICES", "0");
    assertThatCheck(machine)
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .shows("renderD129")
        .hasTorchIndexes(null, null);
  }

  @Test
  void accessWithNoGroupsIsHealthy() {
    assertThatCheck(machine.deviceMode(0, 0666)).isHealthy();
  }

  @Test
  void aContainerIsGivenTheHostsNumber() {
    machine.refusing("/dev/kfd", Permission.DENIED).deviceMode(109, 0660).file("/.dockerenv", "");
    assertThatCheck(machine).hasOnlyError(NO_DEVICE_PERMISSION).suggests("--group-add 109");
  }

  @Test
  void nobodyIsToldToJoinRoot() {
    machine.refusing("/dev/kfd", Permission.DENIED).deviceMode(0, 0660);
    assertThatCheck(machine)
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .suggests("udev")
        .neverSuggests("-aG root");
  }

  @Test
  void aJobWithoutGpusMustAskForOne() {
    machine.env("SLURM_JOB_ID", "42").withheld(0);
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.withheld(1))
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .suggests("--gres=gpu:1")
        .neverSuggests("usermod");
  }

  @Test
  void theKernelsAreStillJudged() {
    var closed =
        Machine.with(RX_6700_XT).rocmTorch().groups().refusing("/dev/kfd", Permission.DENIED);
    assertThatCheck(closed).hasOnly("error " + NO_DEVICE_PERMISSION, "error torch-kernels-missing");
  }

  @Test
  void aGroupThatTheContainerDoesNotMapIsLookedUpOnTheHost() {
    var inside =
        Machine.with(Card.RX_7900_XTX)
            .rocmTorch()
            .refusing("/dev/kfd", Permission.DENIED)
            .deviceMode(65534, 0660)
            .file("/.singularity.d/runscript", "");
    assertThatCheck(inside)
        .hasOnlyError(NO_DEVICE_PERMISSION)
        .suggests("stat -c %G /dev/kfd")
        .neverSuggests("65534");
  }
}
