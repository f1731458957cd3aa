package rocvet.expected;

import static rocvet.expected.Fixtures.HERE;
import static rocvet.expected.Fixtures.badAddOns;
import static rocvet.expected.Fixtures.deadRocmPath;
import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.noKernels;
import static rocvet.expected.Fixtures.withExamples;
import static rocvet.expected.Fixtures.withPython;
import static rocvet.expected.Fixtures.withWorkers;

import java.util.List;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code report}, {@code diff} and {@code fleet}. */
final class SnapshotCases {
  private static final String EXAMPLES = "The snapshots of examples/";
  private static final String HEALTHY = "diff healthy-rx7900xtx.json ";
  private static final String CLUSTER = "Snapshots of nine nodes, and an empty file";

  static final List<Case> ALL =
      List.of(
          new Case("report/text", t -> t.on("No kernels for the GPU", noKernels()).run("report")),
          new Case(
              "report/build-and-test",
              t ->
                  t.on("A dead /opt/rocm, and wrong numbers", wrongNumbers(deadRocmPath(), 1))
                      .run("report --build --test")),
          new Case(
              "report/html",
              t ->
                  t.on(EXAMPLES, withExamples())
                      .run("report --from igpu-first-rx7900xtx.json --format html")),
          new Case("report/json", t -> t.on("Bad add-ons", badAddOns()).run("report --json")),
          new Case(
              "report/json-not-redacted",
              t ->
                  t.on("A dead /opt/rocm", deadRocmPath())
                      .run("report --json --build --no-redact")),
          new Case(
              "report/to-a-file",
              t ->
                  t.on("Healthy", healthy())
                      .run(
                          "report -o r.html",
                          "check --from r.html",
                          "report -o r.pdf",
                          "report -o absent/r.md")),
          new Case("diff/text", SnapshotCases::differences),
          new Case(
              "diff/json",
              t -> t.on(EXAMPLES, withExamples()).run(HEALTHY + "no-kernels-rx6700xt.json --json")),
          new Case(
              "diff/styles",
              t ->
                  t.on(EXAMPLES, withExamples())
                      .inOtherStyles(HEALTHY + "cuda-wheel-rx9070xt.json")),
          new Case(
              "fleet/text",
              t ->
                  t.on(CLUSTER, cluster())
                      .run(
                          "fleet out",
                          "fleet out/n1.json out/n2.json",
                          "fleet out --format exclude",
                          "fleet out --format exclude --strict")),
          new Case(
              "fleet/verbose",
              t -> t.on(CLUSTER, cluster()).run("fleet -v out/n1.json out/n6.json")),
          new Case("fleet/json", t -> t.on(CLUSTER, cluster()).run("fleet out --json")),
          new Case("fleet/html", t -> t.on(CLUSTER, cluster()).run("fleet out --format html")),
          new Case(
              "fleet/styles",
              t ->
                  t.on(CLUSTER, cluster())
                      .inOtherStyles("fleet out/n1.json out/n5.json out/n10.json")),
          new Case(
              "fleet/bad-input",
              t -> t.run("fleet", "fleet --slurm", "fleet .", "fleet --format pdf n1.json")));

  private static Machine cluster;

  private SnapshotCases() {}

  private static void differences(Transcript t) {
    t.on(EXAMPLES, withExamples())
        .run(
            HEALTHY + "no-kernels-rx6700xt.json",
            HEALTHY + "cuda-wheel-rx9070xt.json",
            HEALTHY + "igpu-first-rx7900xtx.json",
            HEALTHY + "healthy-rx7900xtx.json",
            HEALTHY + "absent.json");
    var machine = withPython(BuildMachine.healthy(Card.MI210));
    machine.run("report", "--build", "-o", "before.json");
    BuildMachine.sdk(machine, "6.4.1")
        .kernel("6.20.1")
        .env("ROCM_PATH", "/opt/rocm-6.4.1")
        .env("HSA_XNACK", "1")
        .installed("torchvision", "0.19.0+rocm6.0");
    t.on("A machine that was updated since its snapshot", machine).run("diff before.json");
  }

  /** Made once, since no case changes it. */
  private static Machine cluster() {
    if (cluster == null) {
      cluster = Machine.with().file(HERE + "out/n10.json", "");
      gather(node(), List.of("n1", "n2", "n3", "n4"));
      gather(node().kernel("6.20.1").property(0, "fw_version", 78), List.of("n5"));
      gather(node().env("HIP_VISIBLE_DEVICE", "0"), List.of("n6"));
      gather(
          withPython(Machine.with(Card.MI210)).torch("2.7.0+rocm6.3", "gfx1100"),
          List.of("n7", "n8"));
      gather(wrongNumbers(node(), 2), List.of("n9"), "--test");
    }
    return cluster;
  }

  private static void gather(Machine machine, List<String> nodes, String... options) {
    var line = "report --json --no-redact " + String.join(" ", options);
    for (var node : nodes) {
      cluster.file(
          HERE + "out/" + node + ".json",
          machine.env("SLURMD_NODENAME", node).run(line.strip().split(" ", -1)).out());
    }
  }

  private static Machine node() {
    return withPython(Machine.with(2, Card.MI210)).rocmTorch();
  }

  private static Machine wrongNumbers(Machine machine, int gpus) {
    return withWorkers(machine, gpus, "gfx90a", "matmul@cuda:0=wrong");
  }
}
