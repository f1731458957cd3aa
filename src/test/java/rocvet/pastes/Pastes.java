package rocvet.pastes;

import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

/** Texts as the tools print them, and the commands that read them. */
final class Pastes {
  /** The reader's own machine has faults, none of which may show in the answer for a text. */
  private static final Host READER =
      Machine.with(RX_7900_XTX).torch("2.6.0+cpu").withoutDriver().host();

  static final String ROCMINFO =
      """
      ROCk module is loaded
      *******
      Agent 1
      *******
        Name:                    AMD Ryzen 7 7700 8-Core Processor
        Marketing Name:          AMD Ryzen 7 7700 8-Core Processor
        Chip ID:                 0(0x0)
      *******
      Agent 2
      *******
        Name:                    gfx1031
        Marketing Name:          AMD Radeon RX 6700 XT
        Chip ID:                 29663(0x73df)
        ISA Info:
          ISA 1
            Name:                    amdgcn-amd-amdhsa--gfx1031
          ISA 2
            Name:                    amdgcn-amd-amdhsa--gfx10-3-generic
      *******
      Agent 3
      *******
        Name:                    aie2
        Marketing Name:          AIE-ML
      *** Done ***
      """;

  static final String PIP_LIST =
      """
      Package             Version
      ------------------- --------------
      numpy               2.1.2
      pytorch-triton-rocm 3.4.0
      torch               2.8.0+rocm6.4
      torchvision         0.23.0+rocm6.4
      """;

  private Pastes() {}

  static String collectEnv(String torch, String hip, String gpu) {
    return """
    Collecting environment information...
    PyTorch version: %s
    Is debug build: False
    CUDA used to build PyTorch: N/A
    ROCM used to build PyTorch: %s

    OS: Ubuntu 24.04.1 LTS (x86_64)
    Libc version: glibc-2.39

    Python version: 3.12.3 (main, Nov  6 2024, 18:32:19) [GCC 13.2.0] (64-bit runtime)
    Python platform: Linux-6.8.0-51-generic-x86_64-with-glibc2.39
    Is CUDA available: True
    GPU models and configuration: %s
    Nvidia driver version: Could not collect

    CPU:
    Model name:                           AMD Ryzen 7 8700G w/ Radeon 780M Graphics

    Versions of relevant libraries:
    [pip3] torch==%s
    [conda] Could not collect
    """
        .formatted(torch, hip, gpu, torch);
  }

  static String comfy(String torch, String arch, String name) {
    return """
    Total VRAM 12272 MB, total RAM 31999 MB
    pytorch version: %s
    AMD arch: %s
    ROCm version: (6, 4)
    Set vram state to: NORMAL_VRAM
    Device: cuda:0 %s : native
    """
        .formatted(torch, arch, name);
  }

  static Run.Result run(String text, String... arguments) {
    return Cli.run(READER, text, arguments);
  }

  static ParsedJson check(String text) {
    return ParsedJson.parse(run(text, "check", "--from", "-", "--json").out());
  }

  static ParsedJson explain(String text, String... options) {
    var arguments = Stream.concat(Stream.of("explain", "--json"), Stream.of(options));
    return ParsedJson.parse(run(text, arguments.toArray(String[]::new)).out());
  }

  /** The errors and warnings, in order. */
  static List<Object> faults(ParsedJson json) {
    return json.list("findings").stream()
        .filter(each -> !"note".equals(each.get("severity")))
        .map(each -> each.get("id"))
        .toList();
  }

  /** The GPUs and then the torch, as the screen has them. */
  static List<String> read(String text) {
    return Paste.read(text, List.of()).summary().stream().map(PasteSummary.Row::text).toList();
  }
}
