package rocvet.expected;

import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.CardState.healthy;

import java.util.List;
import rocvet.testing.CardState;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;

/** {@code health}. */
final class HealthCases {
  private static final String SICK = "Two MI210, one with errors and a narrow link";

  static final List<Case> ALL =
      List.of(
          new Case(
              "health/text",
              t ->
                  t.on("Healthy", healthy(2, MI210))
                      .run("health", "health --format line", "health --expect-gpus 4")
                      .on(SICK, sick())
                      .run("health", "health --format line")
                      .on("Hot, with memory left behind", hot())
                      .run("health --idle")
                      .on("One card asleep, and one with a file that is empty", unread())
                      .run("health", "health --format line")
                      .on("No GPU", Machine.with())
                      .run("health")),
          new Case(
              "health/speed",
              t ->
                  t.on("Three MI210, one slow and one busy", slow())
                      .run(
                          "health --speed",
                          "test --speed --device 0",
                          "health --speed --format snapshot -o n1.json")
                      .run("fleet n1.json")
                      .on("No ROCm", healthy(1, MI210))
                      .run("health --speed")),
          new Case("health/json", t -> t.on(SICK, sick()).run("health --json")),
          new Case("health/prometheus", t -> t.on(SICK, sick()).run("health --format prometheus")),
          new Case(
              "health/bad-input",
              t ->
                  t.on("Healthy", healthy(1, MI210))
                      .run(
                          "health --expect-gpus eight",
                          "health --format xml",
                          "health --json --format line",
                          "health -o page.html",
                          "health -o nowhere/gpu.prom")));

  private HealthCases() {}

  private static Machine sick() {
    return CardState.of(healthy(2, MI210), 1)
        .errors("umc", 3, 12)
        .badPages("RR")
        .link("16.0", 1)
        .machine();
  }

  private static Machine slow() {
    var machine = Fixtures.withWorkers(Fixtures.withPython(healthy(3, MI210)), 3, "gfx90a", "");
    machine.file("/opt/rocm/lib/libamdhip64.so", "").env("SLOW", "cuda:1");
    return GpuLoad.process(machine, 4242, "python3", 2, 8900);
  }

  private static Machine hot() {
    var machine = CardState.of(healthy(1, MI210), 0).junction(108).machine();
    return GpuLoad.process(GpuLoad.used(machine, 0, 9000), 4242, "python3", 0, 8900);
  }

  private static Machine unread() {
    var machine = healthy(2, RX_7900_XTX);
    CardState.of(machine, 0).file("power/runtime_status", "suspended\n");
    return CardState.of(machine, 1).file("ras/umc_err_count", "").machine();
  }
}
