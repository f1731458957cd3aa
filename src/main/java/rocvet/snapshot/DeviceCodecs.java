package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.LONG;
import static rocvet.snapshot.Codecs.SIZE;
import static rocvet.snapshot.Codecs.TERM;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.pairs;
import static rocvet.snapshot.Codecs.set;
import static rocvet.snapshot.Codecs.sourced;
import static rocvet.snapshot.Codecs.spelled;
import static rocvet.snapshot.Codecs.termMatching;
import static rocvet.snapshot.RecordFields.record;

import java.util.HexFormat;
import java.util.Map;
import rocvet.facts.DeviceAccess;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Health;
import rocvet.facts.PciAddress;

/** The keys for the GPUs and their device files. */
final class DeviceCodecs {
  /** Eight cards in eight partitions each make 64. */
  private static final int MOST_GPUS = 512;

  /** In hexadecimal, since 64 bits do not survive a JSON reader that has only doubles. */
  private static final Codec<Long> UNIQUE_ID =
      termMatching("[0-9a-fA-F]{16}")
          .<Long>as(HexFormat::fromHexDigitsToLong, HexFormat.of()::toHexDigits)
          .redactedBy(ValueRewriter::gpuId);

  private static final Codec<Gpu.Node> NODE =
      record(
          f ->
              new Gpu.Node(
                  f.need("index", COUNT, Gpu.Node::index),
                  f.orUnknown("render_minor", COUNT, Gpu.Node::renderMinor),
                  f.need("unique_id", UNIQUE_ID, Gpu.Node::uniqueId),
                  f.orUnknown("sram_ecc", FLAG, Gpu.Node::sramEcc),
                  f.orUnknown("atomics", sourced(FLAG), Gpu.Node::atomics),
                  f.need("exports_save_area", FLAG, Gpu.Node::exportsSaveArea)));

  private static final Codec<Gpu.Memory> MEMORY =
      record(
          f ->
              new Gpu.Memory(
                  f.orUnknown("total_bytes", SIZE, Gpu.Memory::total),
                  f.orUnknown("used_bytes", SIZE, Gpu.Memory::used),
                  f.orUnknown("vram_bytes", SIZE, Gpu.Memory::vram),
                  f.orUnknown("gtt_bytes", SIZE, Gpu.Memory::gtt)));

  private static final Codec<Gpu.Firmware> FIRMWARE =
      record(
          f ->
              new Gpu.Firmware(
                  f.orUnknown("mes", LONG, Gpu.Firmware::mes),
                  f.orUnknown("mec", LONG, Gpu.Firmware::mec),
                  f.orUnknown("sdma", LONG, Gpu.Firmware::sdma),
                  f.orUnknown("smc", LONG, Gpu.Firmware::smc),
                  f.orUnknown("vbios", TERM, Gpu.Firmware::vbios)));

  private static final Codec<Gpu> GPU =
      record(
          f ->
              new Gpu(
                  f.orUnknown("pci", spelled(PciAddress::parse), Gpu::pci),
                  f.or("name", TERM, Gpu::name, "AMD GPU"),
                  f.orNone("gfx", sourced(spelled(GfxTarget::parse)), Gpu::gfx),
                  f.orNone("integrated", FLAG, Gpu::integrated),
                  f.orNone("driver", TERM, Gpu::driver),
                  f.orUnknown("partition", COUNT, Gpu::partition),
                  f.orNone("node", NODE, Gpu::node),
                  f.or("memory", MEMORY, Gpu::memory, Gpu.Memory.UNKNOWN),
                  f.or("firmware", FIRMWARE, Gpu::firmware, Gpu.Firmware.UNKNOWN)));

  static final Codec<Hardware> HARDWARE =
      record(
          f ->
              new Hardware(
                  f.need("gpus", list(GPU).where(gpus -> gpus.size() <= MOST_GPUS), Hardware::gpus),
                  f.need("cpu_nodes", list(COUNT), Hardware::cpuNodes),
                  f.need("withheld_nodes", list(COUNT), Hardware::withheldNodes),
                  f.need("kfd", FLAG, Hardware::kfd),
                  f.need("cards_known", FLAG, Hardware::cardsKnown),
                  f.need("nodes_known", FLAG, Hardware::nodesKnown),
                  f.or("nvidia", FLAG, Hardware::nvidia, false),
                  f.added("health", HealthCodecs.HEALTH, Hardware::health, Health.UNKNOWN)));

  private static final Codec<String> ACCOUNT =
      TERM.where(name -> !name.startsWith("-")).redactedBy(ValueRewriter::account);

  private static final Codec<DeviceAccess.Group> GROUP =
      record(
          f ->
              new DeviceAccess.Group(
                  f.need("id", SIZE, DeviceAccess.Group::id),
                  f.orUnknown("name", ACCOUNT, DeviceAccess.Group::name)));

  private static final Codec<DeviceAccess.User> USER =
      record(
          f ->
              new DeviceAccess.User(
                  f.need("uid", SIZE, DeviceAccess.User::uid),
                  f.orUnknown("name", ACCOUNT, DeviceAccess.User::name),
                  f.need("groups", list(GROUP), DeviceAccess.User::groups),
                  f.need("enrolled", set(SIZE), DeviceAccess.User::enrolled)));

  private static final Codec<DeviceAccess.Mode> MODE =
      record(
          f ->
              new DeviceAccess.Mode(
                  f.need("uid", SIZE, DeviceAccess.Mode::uid),
                  f.need("group", GROUP, DeviceAccess.Mode::group),
                  f.need("bits", COUNT, DeviceAccess.Mode::bits)));

  private static final Codec<DeviceAccess.State> STATE =
      choice(
          DeviceAccess.State.values(),
          state ->
              switch (state) {
                case OPEN -> "open";
                case MISSING -> "missing";
                case DENIED -> "denied";
                case BLOCKED -> "blocked";
                case FAILED -> "failed";
              });

  private static final Codec<DeviceAccess.Node> DEVICE =
      record(
          f ->
              new DeviceAccess.Node(
                  f.need("path", FILE, DeviceAccess.Node::path),
                  f.need("state", STATE, DeviceAccess.Node::state),
                  f.orUnknown("mode", MODE, DeviceAccess.Node::mode),
                  f.orUnknown("error", TEXT, DeviceAccess.Node::error)));

  private static final Codec<Map<Integer, DeviceAccess.Node>> RENDER =
      pairs("minor", COUNT, "device", DEVICE);

  static final Codec<DeviceAccess> ACCESS =
      record(
          f ->
              new DeviceAccess(
                  f.orUnknown("user", USER, DeviceAccess::user),
                  f.orUnknown("kfd", DEVICE, DeviceAccess::kfd),
                  f.need("render", RENDER, DeviceAccess::render)));

  private DeviceCodecs() {}
}
