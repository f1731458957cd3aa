package rocvet.expected;

import static rocvet.expected.Fixtures.HERE;
import static rocvet.expected.Fixtures.badAddOns;
import static rocvet.expected.Fixtures.healthy;

import java.util.List;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

/** {@code libs} and {@code locate}. */
final class LibraryCases {
  private static final String ADD_ONS = "Bad add-ons, and two more copies of ROCm's runtime";
  private static final String OPS = Machine.SITE + "/ops/_C.so";

  static final List<Case> ALL =
      List.of(
          new Case(
              "libs/text",
              t ->
                  t.on(ADD_ONS, machine())
                      .run(
                          "libs " + Compiled.TORCH_LIB + "libtorch_hip.so",
                          "libs " + OPS,
                          "libs " + Machine.SITE + "/flash_attn",
                          "libs " + Compiled.TORCH_LIB,
                          "libs -v " + Compiled.TORCH_LIB)),
          new Case("libs/json", t -> t.on(ADD_ONS, machine()).run("libs --json " + OPS)),
          new Case("libs/styles", t -> t.on(ADD_ONS, machine()).inOtherStyles("libs " + OPS)),
          new Case("libs/symbols", LibraryCases::symbols),
          new Case(
              "libs/bad-input",
              t ->
                  t.on("x.so is text", healthy().file(HERE + "x.so", "text"))
                      .run("libs x.so", "libs absent.so")),
          new Case(
              "locate/text",
              t ->
                  t.on(ADD_ONS, machine())
                      .run(
                          "locate amdhip64",
                          "locate libtorch_cuda.so",
                          "locate libnuma.so.1",
                          "locate a/b")),
          new Case(
              "locate/json",
              t ->
                  t.on(ADD_ONS, machine())
                      .run("locate --json libamdhip64.so", "locate --json libtorch_cuda.so")),
          new Case(
              "locate/styles", t -> t.on(ADD_ONS, machine()).inOtherStyles("locate amdhip64")));

  private LibraryCases() {}

  private static Machine machine() {
    return badAddOns()
        .file("/opt/rocm-5.7.0/lib/libamdhip64.so.5", new StandInLibrary("libamdhip64.so.5"))
        .file("/usr/lib/libamdhip64.so.6", new StandInLibrary("libamdhip64.so.6"))
        .env("LD_LIBRARY_PATH", "/opt/rocm-5.7.0/lib");
  }

  /** A stand-in library has no symbols, so these are compiled. */
  private static void symbols(Transcript t) {
    var rocm = Compiled.on(healthy());
    rocm.library(Compiled.TORCH_LIB + "librocfft.so", Compiled.defining("rocfft_setup"));
    var module = rocm.addOn("ops", Compiled.calling("rocfft_setup"), rocm.c10());
    t.on("An add-on calls a library that it does not link", rocm.machine())
        .run("libs " + module, "check");
  }
}
