package rocvet.expected;

import static rocvet.testing.Machine.HOME;

import java.util.List;
import rocvet.testing.Card;
import rocvet.testing.Environments;
import rocvet.testing.Machine;

/** {@code envs}, and the choice of a Python. */
final class EnvironmentCases {
  private static final String MANY = "An RX 7900 XTX, several environments and two kernels";

  static final List<Case> ALL =
      List.of(
          new Case(
              "envs/text",
              t ->
                  t.on(MANY, many())
                      .run("envs", "envs --gfx gfx1031")
                      .on("No environment", Environments.on(Card.RX_7900_XTX).machine())
                      .run("envs")),
          new Case(
              "envs/json",
              t -> t.on("A kernel with a wrong override", kernel().machine()).run("envs --json")),
          new Case(
              "check/other-environments",
              t -> t.on(MANY, many()).run("check", "check --python lab", "check --python old")),
          new Case(
              "fix/nvidia-smi",
              t ->
                  t.on("A healthy machine", withStandIn())
                      .run("fix nvidia-smi-missing --yes", "check")));

  private EnvironmentCases() {}

  private static Environments kernel() {
    var user = Environments.on(Card.RX_7900_XTX);
    user.conda(HOME + "/miniforge3/envs/ml").wheel("2.8.0+rocm6.4", "gfx1030", "gfx1100");
    Fixtures.program(
        user.machine(),
        HOME + "/miniforge3/envs/ml/bin/python",
        Fixtures.resource("worker.sh").replace(Machine.VENV, HOME + "/miniforge3/envs/ml"));
    user.kernel("lab", HOME + "/miniforge3/envs/ml", "\"HSA_OVERRIDE_GFX_VERSION\": \"10.3.0\"");
    return user;
  }

  private static Machine many() {
    var user = kernel();
    user.venv(HOME + "/project/.venv");
    user.venv(HOME + "/code/ComfyUI/venv").wheel("2.8.0+cu128");
    user.kernel("old", HOME + "/gone", "");
    return user.machine();
  }

  private static Machine withStandIn() {
    var machine = Fixtures.healthy().rocvetIn("/opt/rocvet");
    // The machine names rocvet's folder by its real path.
    return Fixtures.program(machine, machine.host().installation() + "/libexec/smi/nvidia-smi", "");
  }
}
