package rocvet.expected;

import rocvet.testing.Bundle;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code check} for an image, and from a login node. */
final class ClusterCases {
  private static final String IMAGE = "check --image " + Bundle.FOLDER;

  private ClusterCases() {}

  static void image(Transcript t) {
    var machine = Machine.with(Card.RX_6700_XT);
    var image = new Bundle(machine).torch("2.8.0+cu128");
    t.on("A CUDA torch in the image", machine).run(IMAGE);
    image.files().remove(Bundle.SITE);
    image.torch("2.8.0+rocm6.4", "gfx1030", "gfx1100").wheels().dist("pip", "25.3");
    t.on("No kernels for the GPU", machine).run(IMAGE);
    image.env("HSA_OVERRIDE_GFX_VERSION=11.0.0");
    t.on("A wrong override in the image", machine)
        .run(
            IMAGE,
            "check --image missing.sif",
            "check --image rocm/pytorch",
            "check --image /home");
  }

  static void loginNode(Transcript t) {
    var node = Machine.with(2, Card.MI300X).rocmTorch().run("report", "--json").out();
    var login =
        Machine.with()
            .torch("2.8.0+rocm6.4", "gfx90a")
            .env("CRAY_ACCEL_TARGET", "amd_gfx90a")
            .file("/site/mi300x.json", node);
    t.on("A login node", login)
        .run(
            "check",
            "check --from /site/mi300x.json --python " + Machine.VENV,
            "check --gfx MI300Y");
  }
}
