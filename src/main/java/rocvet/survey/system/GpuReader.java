package rocvet.survey.system;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gap;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.PciAddress;
import rocvet.facts.Sourced;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.Sysfs;
import rocvet.tables.Chip;
import rocvet.tables.GpuProduct;

/**
 * Describes one GPU from its PCI card, its KFD node, or both. It reads nothing that wakes it.
 *
 * @param whole whether to read its firmware and PCIe atomics too
 */
record GpuReader(Host host, Gaps gaps, List<Integer> cpuNodes, boolean whole) {
  private static final long SRAM_ECC_ON = 1L << 26;

  /** Shared says that other nodes have the same card. */
  Gpu read(@Nullable PciCard pci, @Nullable KfdNode kfd, boolean shared) {
    Optional<PciCard> card = Optional.ofNullable(pci);
    Optional<KfdNode> node = Optional.ofNullable(kfd);
    Optional<Long> device =
        card.map(PciCard::device).or(() -> node.flatMap(n -> n.known("device_id")));
    Long revision = card.flatMap(c -> Sysfs.number(host, c.file("revision"))).orElse(null);
    Optional<GpuProduct> listed = device.flatMap(id -> GpuProduct.of(id.intValue(), revision));
    Optional<Sourced<GfxTarget>> gfx = target(card, node, listed);
    Optional<GfxTarget> target = gfx.map(Sourced::value);
    Optional<GpuProduct> product =
        listed.filter(known -> target.equals(Optional.of(known.target())));
    Boolean integrated = integrated(card, node, product, target).orElse(null);
    Integer partition = pci == null || kfd == null ? null : partition(pci, kfd, shared);
    String name =
        card.flatMap(c -> host.value(c.file("product_name")))
            .filter(text -> text.startsWith("AMD Instinct") || product.isEmpty())
            .map(text -> text.startsWith("AMD ") ? text.substring(4) : text)
            .or(() -> product.map(GpuProduct::name))
            .orElse(
                "AMD GPU"
                    + device
                        .map(id -> " " + HexFormat.of().toHexDigits(id.shortValue()))
                        .orElse(""));
    return new Gpu(
        card.map(PciCard::address).or(() -> node.flatMap(KfdNode::location)).orElse(null),
        name,
        gfx.orElse(null),
        integrated,
        kfd != null ? "amdgpu" : card.map(PciCard::driver).orElse(null),
        partition,
        kfd == null ? null : describe(card, kfd),
        memory(card, node, Boolean.TRUE.equals(integrated), partition),
        whole ? firmware(card, node) : Gpu.Firmware.UNKNOWN);
  }

  private Gpu.Firmware firmware(Optional<PciCard> card, Optional<KfdNode> node) {
    return new Gpu.Firmware(
        version(card, "mes").orElse(null),
        version(card, "mec").or(() -> node.flatMap(n -> n.known("fw_version"))).orElse(null),
        node.flatMap(n -> n.known("sdma_fw_version")).or(() -> version(card, "sdma")).orElse(null),
        version(card, "smc").orElse(null),
        card.flatMap(c -> host.value(c.file("vbios_version")))
            .filter(text -> text.matches("[ -~]{1,80}"))
            .orElse(null));
  }

  private Optional<Sourced<GfxTarget>> target(
      Optional<PciCard> card, Optional<KfdNode> node, Optional<GpuProduct> product) {
    Optional<Long> stated = node.flatMap(n -> n.known("gfx_target_version"));
    Optional<GfxTarget> byKernel = stated.flatMap(GfxTarget::fromKfd);
    String properties = node.map(n -> n.folder().resolve("properties").toString()).orElse("/sys");
    if (stated.isPresent() && byKernel.isEmpty()) {
      gaps.add(Gap.minor("the target that the kernel states", "it names no GPU", properties));
    }
    // Kernels have called every Vega APU gfx902; libhsakmt goes by the device id instead.
    boolean vegaApu =
        byKernel.equals(Optional.of(GfxTarget.of("gfx902")))
            && product
                .filter(known -> known.integrated() && known.target().major() == 9)
                .isPresent();
    Optional<Sourced<GfxTarget>> found =
        byKernel.isPresent() && !vegaApu
            ? byKernel.map(target -> new Sourced<>(target, properties))
            : product.map(
                known ->
                    new Sourced<>(
                        known.target(),
                        card.map(c -> c.file("device").toString()).orElse(properties)));
    if (found.isEmpty() && node.isPresent()) {
      gaps.add(
          Gap.decisive(
              "a GPU's gfx target",
              "the kernel states none, and its device id is not known",
              properties));
    }
    return found;
  }

  private Optional<Boolean> integrated(
      Optional<PciCard> card,
      Optional<KfdNode> node,
      Optional<GpuProduct> product,
      Optional<GfxTarget> target) {
    if (node.flatMap(n -> n.known("cpu_cores_count")).isPresent()) {
      return Optional.of(true);
    }
    // For a chip that no table has: only an APU measures the voltage of a north bridge.
    return product
        .map(GpuProduct::integrated)
        .or(() -> target.flatMap(Chip::of).map(Chip::integrated))
        .or(
            () ->
                card.stream()
                    .flatMap(c -> host.children(c.file("hwmon"), _ -> true).stream())
                    .map(
                        sensors ->
                            host.value(sensors.resolve("in1_label")).equals(Optional.of("vddnb")))
                    .findFirst());
  }

  private @Nullable Integer partition(PciCard card, KfdNode node, boolean shared) {
    int offset = node.location().map(PciAddress::function).orElse(0) - card.address().function();
    boolean split =
        shared
            || offset > 0
            || host.value(card.file("current_compute_partition"))
                .filter(mode -> mode.matches("[DTQC]PX"))
                .isPresent();
    return split ? Integer.valueOf(Math.max(0, offset)) : null;
  }

  private Gpu.Node describe(Optional<PciCard> card, KfdNode node) {
    return new Gpu.Node(
        node.index(),
        node.renderMinor().or(() -> card.flatMap(c -> c.renderMinor(host))).orElse(null),
        node.known("unique_id").orElse(0L),
        node.known("capability").map(bits -> (bits & SRAM_ECC_ON) != 0).orElse(null),
        whole ? node.atomics(host, cpuNodes).orElse(null) : null,
        node.properties().containsKey("cwsr_size"));
  }

  private Gpu.Memory memory(
      Optional<PciCard> card,
      Optional<KfdNode> node,
      boolean integrated,
      @Nullable Integer partition) {
    Optional<Long> bank = node.flatMap(n -> n.bankBytes(host));
    // The card's own files speak of all its partitions together.
    Optional<PciCard> own = card.filter(_ -> partition == null || partition == 0);
    Long vram = memoryBytes(own, "mem_info_vram_total");
    Long gtt = integrated ? memoryBytes(own, "mem_info_gtt_total") : null;
    boolean fromGtt = integrated && vram != null && bank.filter(bytes -> bytes > vram).isPresent();
    Long used = memoryBytes(own, fromGtt ? "mem_info_gtt_used" : "mem_info_vram_used");
    if (used == null && partition == null && !fromGtt) {
      used =
          node.flatMap(n -> Sysfs.number(host, n.folder().resolve("mem_banks/0/used_memory")))
              .orElse(null);
    }
    return new Gpu.Memory(bank.orElse(partition == null ? vram : null), used, vram, gtt);
  }

  private @Nullable Long memoryBytes(Optional<PciCard> card, String name) {
    return card.map(c -> gaps.number(host, "a GPU's memory", c.file(name))).orElse(null);
  }

  private Optional<Long> version(Optional<PciCard> card, String engine) {
    return card.flatMap(c -> Sysfs.number(host, c.file("fw_version/" + engine + "_fw_version")))
        .filter(version -> version != 0);
  }
}
