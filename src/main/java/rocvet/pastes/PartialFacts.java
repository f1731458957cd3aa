package rocvet.pastes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceAccess;
import rocvet.facts.Facts;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Sourced;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.runtime.Device;
import rocvet.runtime.Prediction;

/** Turns what a text says into the facts that the catalog judges. */
final class PartialFacts {
  /** A text does not tell where torch lies. */
  static final Path TORCH = Path.of("torch");

  /** Commands are written for a pip that may be any, and this one needs the most care. */
  private static final String ANY_PIP = "23.0";

  /** A version that no table has, and that therefore goes with any torch. */
  private static final String NO_RELEASE = "0.dev0";

  private PartialFacts() {}

  static Facts of(Paste paste) {
    List<Gpu> gpus = new ArrayList<>();
    paste.gpus().forEach(gpu -> gpus.add(gpu(gpu, gpus.size())));
    Hardware hardware =
        new Hardware(gpus, List.of(), List.of(), false, false, false, paste.namesNvidia());
    Variables variables = Variables.of(PastedVariables.in(paste.text(), paste.gpus()));
    Facts bare = Facts.ofDevices(hardware, DeviceAccess.UNKNOWN, variables, List.of());
    Facts machine =
        new Facts(
            platform(paste.system()),
            bare.driver(),
            hardware,
            bare.access(),
            variables,
            bare.installs(),
            bare.python(),
            paste.assumed(),
            bare.gaps(),
            bare.build());
    Torch torch = paste.torch().map(own -> torch(own, machine, paste.system())).orElse(null);
    return machine.with(
        variables,
        List.of(),
        new PythonSetup(environment(paste), packages(paste), torch, false, List.of(), null));
  }

  /** Without the environment that was assumed for the sake of the commands. */
  static Facts asSeen(Facts facts) {
    PythonSetup python = facts.python();
    return facts.with(
        facts.variables(),
        facts.installs(),
        new PythonSetup(null, Map.of(), python.torch(), false, List.of(), null));
  }

  /** Without the nodes and the order that were assumed for the sake of the prediction. */
  static Prediction asSeen(Prediction assumed, Paste paste) {
    List<Device> devices = new ArrayList<>();
    for (Device device : assumed.devices()) {
      Integer number = device.number();
      if (number == null) {
        return assumed;
      }
      GpuSighting seen = paste.gpus().get(number);
      Integer index = seen.witness() == GpuSighting.Witness.TORCH ? device.index() : null;
      devices.add(
          new Device(number, gpu(seen, null), device.fate(), null, device.override(), null, index));
    }
    return new Prediction(devices, assumed.blocker(), null, null);
  }

  private static Gpu gpu(GpuSighting gpu, @Nullable Integer node) {
    return new Gpu(
        null,
        gpu.name(),
        gpu.target().map(target -> new Sourced<>(target, gpu.line().source())).orElse(null),
        gpu.target().isEmpty() ? null : gpu.isIntegrated(),
        "amdgpu",
        null,
        node == null ? null : new Gpu.Node(node, null, 0, null, null, false),
        Gpu.Memory.UNKNOWN,
        Gpu.Firmware.UNKNOWN);
  }

  /** A kernel's release says nothing of the driver, which may be AMD's own, so it is left out. */
  private static Platform platform(PastedSystem system) {
    Platform.Wsl wsl = system.wslKernel() == null ? null : new Platform.Wsl(true, null, null);
    return new Platform(
        system.wslKernel(),
        "",
        null,
        null,
        system.glibc(),
        null,
        wsl,
        null,
        null,
        null,
        null,
        Platform.UNKNOWN.origin());
  }

  /** The one in which the reporter will type the commands. With no site, `fix` is not offered. */
  private static PythonEnvironment environment(Paste paste) {
    return new PythonEnvironment(
        Path.of("python3"),
        Path.of(""),
        "the text",
        PythonEnvironment.Kind.VENV,
        paste.system().python(),
        List.of(),
        null,
        true,
        false,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        false);
  }

  /** A list that has another torch than the one that ran is another environment's. */
  private static Map<String, PythonPackage> packages(Paste paste) {
    Map<String, PythonPackage> packages = new TreeMap<>();
    packages.put("pip", new PythonPackage("pip", ANY_PIP, TORCH, null, List.of()));
    PackageListReader.Listed listed = paste.packages().get("torch");
    String ran = paste.torch().map(PastedTorch::version).orElse("");
    if (listed != null && ran.startsWith(listed.version())) {
      paste
          .packages()
          .forEach(
              (name, own) ->
                  packages.put(
                      name,
                      new PythonPackage(
                          name, own.version(), Path.of(own.line().source()), null, List.of())));
    } else {
      // They may be installed, and a new torch would break them, so the commands bring them too.
      PythonSetup.COMPANIONS.forEach(
          name -> packages.put(name, new PythonPackage(name, NO_RELEASE, TORCH, null, List.of())));
    }
    return packages;
  }

  private static @Nullable Torch torch(PastedTorch torch, Facts machine, PastedSystem system) {
    Torch.Backend backend = torch.backend();
    if (backend == null) {
      return null;
    }
    return new Torch(
        TORCH,
        TORCH,
        torch.version(),
        backend,
        backend == Torch.Backend.CUDA && torch.toolkit() == null ? "a version" : torch.toolkit(),
        torch.flavour(),
        Torch.Placement.ENVIRONMENT,
        true,
        List.of(),
        List.of(),
        backend == Torch.Backend.ROCM
            ? WheelTables.stack(torch, machine, system.isWindows())
            : null,
        List.of());
  }
}
