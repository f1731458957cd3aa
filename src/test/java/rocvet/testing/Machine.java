package rocvet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rocvet.causes.Outcome;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.TargetId;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.survey.Survey;

/**
 * A machine in a folder: Ubuntu on a current kernel, with a user and an active venv. It starts out
 * healthy, and each call changes it in place.
 */
public final class Machine {
  public static final String HOME = "/home/ada";
  public static final String VENV = HOME + "/venv";
  public static final String SITE = VENV + "/lib/python3.12/site-packages";
  public static final String NODES = "/sys/class/kfd/kfd/topology/nodes/";
  public static final int RENDER_GID = 992;

  private final Tree files = Tree.temporary();
  private final Map<String, String> variables =
      new HashMap<>(Map.of("HOME", HOME, "VIRTUAL_ENV", VENV, "PATH", "/usr/bin"));
  private final FaultyHost.Faults faults = new FaultyHost.Faults();
  private String site = SITE;

  private Machine() {}

  /** Card n is KFD node n + 1, with renderD(128 + n). */
  public static Machine with(Card... cards) {
    var machine = new Machine();
    machine
        .files
        .folder("/sys/bus/pci/devices")
        .folder("/sys/class")
        .folder("/dev/shm")
        .folder("/tmp")
        .folder(HOME + "/project");
    machine
        .kernel("6.19.0")
        .python("3.12.3")
        .groups(RENDER_GID)
        .file("/proc/meminfo", "MemTotal:       33554432 kB\n")
        .file("/etc/os-release", "PRETTY_NAME=\"Ubuntu 24.04.3 LTS\"\nID=ubuntu\nID_LIKE=debian\n")
        .file("/etc/passwd", "ada:x:1000:1000::/home/ada:/bin/bash\n")
        .file("/etc/group", "ada:x:1000:\nvideo:x:44:\nrender:x:992:\n");
    if (cards.length > 0) {
      machine.file("/dev/kfd", "").file("/sys/module/amdgpu/initstate", "live\n");
      machine
          .file(NODES + "0/properties", "cpu_cores_count 16\nsimd_count 0\n")
          .file(NODES + "0/gpu_id", "0\n");
    }
    IntStream.range(0, cards.length).forEach(number -> machine.add(number, cards[number]));
    return machine;
  }

  public static Machine with(int count, Card card) {
    return with(Collections.nCopies(count, card).toArray(Card[]::new));
  }

  /** A card's folder in sysfs. */
  public static String pci(int card) {
    return "/sys/bus/pci/devices/0000:%02x:00.0".formatted(3 + card);
  }

  public Machine torch(String version, String... targets) {
    wheels().wheel(version, targets);
    return this;
  }

  /** A current ROCm torch with kernels for the usual GPUs. */
  public Machine rocmTorch() {
    return torch(
        "2.8.0+rocm6.4", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1201");
  }

  public Machine installed(String name, String version, String... requires) {
    wheels().dist(name, version, requires);
    return this;
  }

  public StandInTorch wheels() {
    return new StandInTorch(files, site);
  }

  /** Replaces the venv with an empty one. */
  public Machine python(String version) {
    return python(VENV, version);
  }

  public Machine python(String prefix, String version) {
    site = prefix + "/lib/python" + Version.of(version).series() + "/site-packages";
    files.remove(prefix).folder(site).write(prefix + "/pyvenv.cfg", "version = " + version + "\n");
    return installed("pip", "25.3").env("VIRTUAL_ENV", prefix);
  }

  /** Sets a variable, or unsets it if the value is null. */
  public Machine env(String name, String value) {
    variables.compute(name, (_, _) -> value);
    return this;
  }

  public Machine kernel(String release) {
    return file("/proc/sys/kernel/osrelease", release + "\n");
  }

  /** The process's supplementary groups. */
  public Machine groups(int... ids) {
    return file(
        "/proc/self/status",
        "Uid:\t1000\t1000\t1000\t1000\nGid:\t1000\t1000\t1000\t1000\nGroups:\t"
            + IntStream.of(ids).mapToObj(id -> id + " ").collect(Collectors.joining())
            + "\n");
  }

  public Machine file(String path, String text) {
    files.write(path, text);
    return this;
  }

  public Machine file(String path, StandInLibrary library) {
    files.write(path, library.bytes());
    return this;
  }

  public Machine without(String... paths) {
    Stream.of(paths).forEach(files::remove);
    return this;
  }

  /** Sets a property of a card's KFD node. */
  public Machine property(int card, String name, long value) {
    var path = NODES + (card + 1) + "/properties";
    return file(
        path,
        files.read(path).replaceAll("(?m)^" + name + " .*\n", "") + name + " " + value + "\n");
  }

  /** Leaves a card with no KFD node, bound to that driver or, for null, to none. */
  public Machine withoutNode(int card, String driver) {
    without(NODES + (card + 1), pci(card) + "/driver");
    if (driver != null) {
      files.link(pci(card) + "/driver", "/sys/bus/pci/drivers/" + driver);
    }
    return this;
  }

  /** As a machine with one card is before amdgpu is loaded. */
  public Machine withoutDriver() {
    return withoutNode(0, null)
        .without("/sys/module/amdgpu", "/sys/class/kfd", "/sys/class/drm", "/dev/kfd", "/dev/dri");
  }

  /** As a device cgroup hides a card. */
  public Machine withheld(int card) {
    return refusing(NODES + (card + 1) + "/properties", Permission.BLOCKED)
        .refusing(NODES + (card + 1) + "/gpu_id", Permission.BLOCKED)
        .refusing("/dev/dri/renderD" + (128 + card), Permission.BLOCKED);
  }

  /** Makes the kernel give that answer to every use of a file. */
  public Machine refusing(String path, Permission answer) {
    faults.answers.put(Path.of(path), answer);
    return this;
  }

  /** Makes a folder and all in it read-only. */
  public Machine readOnly(String folder) {
    faults.readOnly.add(Path.of(folder));
    return this;
  }

  /** The group and mode that root's device files have. */
  public Machine deviceMode(int gid, int mode) {
    faults.devices = new Host.Ownership(0, gid, mode);
    return this;
  }

  public Machine sharedMemory(long bytes) {
    faults.sharedMemory = bytes;
    return this;
  }

  public Machine architecture(String name) {
    faults.architecture = name;
    return this;
  }

  /** Has rocvet run from a folder of this machine, and not from the tests' JDK. */
  public Machine rocvetIn(String folder) {
    faults.installation = files.at(folder);
    return this;
  }

  public String site() {
    return site;
  }

  public Tree files() {
    return files;
  }

  public Host host() {
    return new FaultyHost(files.root(), variables, Path.of(HOME, "project"), faults);
  }

  /** Diagnoses it, for its own GPUs or for assumed ones. */
  public Diagnosis check(String... assumed) {
    var request =
        new Survey.Request(null, null, Stream.of(assumed).map(TargetId::new).toList(), false);
    var diagnosis =
        Diagnosis.of(
            Survey.take(
                host(),
                request,
                failure -> {
                  throw new AssertionError(failure);
                }),
            IgnoredCauses.NOTHING);
    assertThat(diagnosis.outcomes().values())
        .noneMatch(outcome -> outcome instanceof Outcome.Unknown unknown && unknown.crashed());
    return diagnosis;
  }

  /** Runs a command line on it, in this process. */
  public Run.Result run(String... arguments) {
    return Cli.run(host(), "", arguments);
  }

  private void add(int number, Card card) {
    var device = pci(number);
    var node = NODES + (number + 1);
    file(device + "/vendor", "0x1002\n")
        .file(device + "/class", "0x030000\n")
        .file(device + "/device", "0x%04x\n".formatted(card.device));
    if (card.revision != null) {
      file(device + "/revision", "0x%02x\n".formatted(card.revision));
    }
    file(device + "/mem_info_vram_total", card.bytes + "\n")
        .file(device + "/mem_info_vram_used", (1 << 24) + "\n");
    files
        .link(device + "/driver", "/sys/bus/pci/drivers/amdgpu")
        .folder(device + "/drm/renderD" + (128 + number));
    files
        .link("/sys/class/drm/renderD" + (128 + number) + "/device", device)
        .write("/dev/dri/renderD" + (128 + number), "");
    file(node + "/gpu_id", (1000 + number) + "\n");
    file(node + "/mem_banks/0/properties", "heap_type 1\nsize_in_bytes " + card.bytes + "\n");
    file(node + "/io_links/0/properties", "type 2\nnode_to 0\nflags 1\n");
    file(
        node + "/properties",
        "cpu_cores_count 0\nsimd_count 80\ngfx_target_version %d\ndevice_id %d\nlocation_id %d\ndomain 0\ndrm_render_minor %d\nunique_id %d\n"
            .formatted(
                card.targetVersion,
                card.device,
                (3 + number) << 8,
                128 + number,
                (0xa0L + number) << 48));
  }
}
