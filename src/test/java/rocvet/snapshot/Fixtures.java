package rocvet.snapshot;

import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RX_580;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7600;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Card.STRIX_HALO;
import static rocvet.testing.Machine.HOME;
import static rocvet.testing.Machine.SITE;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import rocvet.facts.Inventory;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.testing.BuildMachine;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;
import rocvet.testing.Tree;

/** Machines of many kinds, sound and broken, by what is special about each. */
final class Fixtures {
  private Fixtures() {}

  static Map<String, Machine> sound() {
    var all = new LinkedHashMap<String, Machine>();
    all.put("a desktop", radeon().installed("torchvision", "0.23.0+rocm6.4", "torch (==2.8.0)"));
    all.put(
        "an override",
        Machine.with(RX_6700_XT).rocmTorch().env("HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
    all.put(
        "a job",
        Machine.with(2, MI210)
            .rocmTorch()
            .withheld(1)
            .env("SLURM_JOB_ID", "4711")
            .env("ROCR_VISIBLE_DEVICES", "0"));
    all.put(
        "a hidden iGPU",
        Machine.with(RAPHAEL_IGPU, RX_7900_XTX)
            .rocmTorch()
            .env("ROCR_VISIBLE_DEVICES", "GPU-00a1000000000000"));
    all.put("a build machine", BuildMachine.healthy(MI210));
    var theRock = Machine.with(STRIX_HALO);
    theRock.wheels().multiArch("7.13.0", "gfx1151");
    all.put("TheRock", theRock);
    var fixed = Machine.with(RX_6700_XT).rocmTorch();
    fixed.run("fix", "--yes");
    all.put("a hook", fixed);
    return all;
  }

  private static Map<String, Machine> brokenSystems() {
    var all = new LinkedHashMap<String, Machine>();
    all.put("no GPU", Machine.with().rocmTorch());
    all.put("no torch", Machine.with(RX_7600).file(HOME + "/venv/uv.lock", ""));
    all.put(
        "no driver",
        radeon().withoutDriver().file("/etc/modprobe.d/no.conf", "blacklist amdgpu\n"));
    all.put(
        "a failed DKMS build",
        radeon()
            .withoutDriver()
            .file("/usr/src/amdgpu-6.8.5-1/dkms.conf", "")
            .file("/var/lib/dkms/amdgpu/6.8.5-1/build/make.log", "a.c:1: error: no\n"));
    all.put(
        "no permission",
        radeon()
            .groups(44)
            .refusing("/dev/kfd", Permission.DENIED)
            .deviceMode(Machine.RENDER_GID, 0660));
    all.put("a container", radeon().file("/.dockerenv", "").without("/dev/kfd"));
    all.put(
        "WSL",
        Machine.with().rocmTorch().kernel("6.6.87.2-microsoft-standard-WSL2").file("/dev/dxg", ""));
    all.put(
        "conda",
        Machine.with(RX_7900_XTX)
            .torch("2.5.1+cu124")
            .without(Machine.VENV + "/pyvenv.cfg")
            .file(Machine.VENV + "/conda-meta/python-3.12.3-h1_0.json", "{}")
            .file(Machine.VENV + "/conda-meta/pytorch-2.5.1-cuda124_0.json", "{}"));
    all.put("an old GPU", Machine.with(RX_580).rocmTorch());
    all.put(
        "a CUDA wheel",
        Machine.with(RX_9070_XT).torch("2.5.1+cu124").installed("torchaudio", "2.5.1"));
    return all;
  }

  private static Map<String, Machine> brokenEnvironments() {
    var all = new LinkedHashMap<String, Machine>();
    all.put(
        "no kernels",
        Machine.with(RX_6700_XT)
            .rocmTorch()
            .file(HOME + "/project/run.sh", "export HSA_XNACK=1\n"));
    all.put(
        "a wrong override",
        radeon()
            .env("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
            .file(HOME + "/.bashrc", "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n"));
    all.put("an iGPU first", Machine.with(RAPHAEL_IGPU, RX_7900_XTX).rocmTorch());
    all.put(
        "a misspelled name",
        Machine.with(RX_6700_XT).rocmTorch().env("HSA_OVERRIDE_GFX_VERISON", "10.3.0"));
    all.put(
        "a stale path",
        radeon().env("ROCM_PATH", HOME + "/rocm").env("ROCBLAS_TENSILE_LIBPATH", ""));
    all.put(
        "a space",
        Machine.with(RX_7900_XTX).python(HOME + "/my models/venv", "3.12.3").rocmTorch());
    all.put(
        "a space in the home",
        Machine.with(RX_7900_XTX)
            .env("HOME", "/home/Ada King")
            .python("/home/Ada King/venv", "3.12.3")
            .rocmTorch());
    all.put(
        "a UUID's start",
        Machine.with(2, MI210).rocmTorch().env("ROCR_VISIBLE_DEVICES", "GPU-00A1"));
    all.put(
        "an ambiguous UUID",
        Machine.with(2, MI210).rocmTorch().env("ROCR_VISIBLE_DEVICES", "GPU-00a"));
    all.put(
        "a UUID in the wrong case",
        Machine.with(2, MI210).rocmTorch().env("HIP_VISIBLE_DEVICES", "GPU-00A1000000000000"));
    all.put("another machine's UUID", radeon().env("HIP_VISIBLE_DEVICES", "GPU-5f0c2a19d3e8b774"));
    all.put(
        "an old companion", radeon().installed("torchvision", "0.19.0+rocm6.0", "torch (==2.4.0)"));
    all.put(
        "a closed cache",
        radeon().readOnly(HOME).sharedMemory(64 << 20).env("AMD_SERIALIZE_KERNEL", "3"));
    all.put(
        "dead CMake paths",
        BuildMachine.linking(BuildMachine.healthy(MI210), "/opt/rocm/lib/libMIOpen.so")
            .without(BuildMachine.SDK + "/include/thrust"));
    all.put(
        "broken add-ons",
        radeon()
            .file(
                SITE + "/fast/_C.so",
                new StandInLibrary("_C.so").needs("libtorch_hip.so", "libgone.so.1"))
            .file(
                SITE + "/narrow/_C.so",
                new StandInLibrary("_C.so").needs("libamdhip64.so.6").kernels("gfx90a"))
            .file(SITE + "/bitsandbytes/libbitsandbytes_rocm62.so", new StandInLibrary("b")));
    return all;
  }

  static Map<String, Machine> all() {
    var all = sound();
    all.putAll(brokenSystems());
    all.putAll(brokenEnvironments());
    return all;
  }

  static Machine radeon() {
    return Machine.with(RX_7900_XTX).rocmTorch();
  }

  static Snapshot taken(Machine machine) {
    boolean build = machine.host().exists(Path.of(BuildMachine.SDK));
    return Snapshot.of(
        machine.host(),
        build ? BuildMachine.survey(machine) : machine.check().facts(),
        "1.0",
        Inventory.UNKNOWN);
  }

  static Snapshot parse(String text) {
    return Snapshots.parse(text.getBytes(StandardCharsets.UTF_8));
  }

  /** A second report of the machine itself could bear a later time. */
  static String reportOf(String json, String format) {
    return elsewhere(json, "", "report", "--from", "given", "--format", format).out();
  }

  /** Runs a command line on a machine that has nothing but this file, "given". */
  static Run.Result elsewhere(String given, String input, String... arguments) {
    var files = Tree.temporary().write("/given", given);
    return Cli.run(
        new Host(files.root(), Map.of("HOME", "/home/maintainer"), Path.of("/")), input, arguments);
  }
}
