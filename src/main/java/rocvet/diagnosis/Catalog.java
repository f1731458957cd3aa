package rocvet.diagnosis;

import static rocvet.diagnosis.Trait.ABOUT_THE_OVERRIDE;
import static rocvet.diagnosis.Trait.CRASHES_THE_GPU;
import static rocvet.diagnosis.Trait.DELIBERATE;
import static rocvet.diagnosis.Trait.FAILS_ANY_KERNEL;
import static rocvet.diagnosis.Trait.FAILS_TORCH_KERNELS;
import static rocvet.diagnosis.Trait.HEALTH;
import static rocvet.diagnosis.Trait.HIDES_THE_GPU;
import static rocvet.diagnosis.Trait.LACKS_KERNELS;
import static rocvet.diagnosis.Trait.LOAD_FAILURE;
import static rocvet.diagnosis.Trait.MATCHED_BY_NAME;
import static rocvet.diagnosis.Trait.NEEDS_THE_GPU;
import static rocvet.diagnosis.Trait.NEEDS_THE_TARGET;
import static rocvet.diagnosis.Trait.NOT_ROCM;
import static rocvet.diagnosis.Trait.OWN_TO_A_PACKAGE;
import static rocvet.diagnosis.Trait.SHOWN_BY_IMPORT;
import static rocvet.diagnosis.Trait.STOPS_THE_RUNTIME;
import static rocvet.findings.Area.ADD_ONS;
import static rocvet.findings.Area.BUILD;
import static rocvet.findings.Area.DRIVER;
import static rocvet.findings.Area.GPU;
import static rocvet.findings.Area.KERNELS;
import static rocvet.findings.Area.SETTINGS;
import static rocvet.findings.Area.SOURCE;
import static rocvet.findings.Area.TORCH;
import static rocvet.findings.Area.WORKLOAD;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.Cause;
import rocvet.causes.build.CxxHeadersMissing;
import rocvet.causes.build.DeviceLibsNotFound;
import rocvet.causes.build.HardcodedRocmPath;
import rocvet.causes.build.MixedSdk;
import rocvet.causes.build.RocmHeadersMissing;
import rocvet.causes.build.RocmToolchainNotFound;
import rocvet.causes.device.AmdgpuProbeFailed;
import rocvet.causes.device.ContainerNoDevice;
import rocvet.causes.device.DkmsBuildFailed;
import rocvet.causes.device.DriverNotLoaded;
import rocvet.causes.device.FirmwareKnownBad;
import rocvet.causes.device.GpuTooOld;
import rocvet.causes.device.KernelTooOld;
import rocvet.causes.device.MalformedGfxOverride;
import rocvet.causes.device.NoAmdGpu;
import rocvet.causes.device.NoDevicePermission;
import rocvet.causes.device.NoPcieAtomics;
import rocvet.causes.device.SecureBootBlocksDriver;
import rocvet.causes.device.VisibleDevicesConflict;
import rocvet.causes.device.WslMisconfigured;
import rocvet.causes.health.GpuHardwareError;
import rocvet.causes.health.GpuMemoryHeld;
import rocvet.causes.health.GpuMissing;
import rocvet.causes.health.GpuOverheating;
import rocvet.causes.health.GpuSlow;
import rocvet.causes.health.PcieLinkDegraded;
import rocvet.causes.health.XgmiLinkDegraded;
import rocvet.causes.kernels.BuildKnownBad;
import rocvet.causes.kernels.FusedAttentionUnavailable;
import rocvet.causes.kernels.HipblasltKernelsMissing;
import rocvet.causes.kernels.IgpuSelected;
import rocvet.causes.kernels.NeedlessGfxOverride;
import rocvet.causes.kernels.RocblasKernelsMissing;
import rocvet.causes.kernels.SpaceInPath;
import rocvet.causes.kernels.TorchKernelsMissing;
import rocvet.causes.kernels.WrongGfxOverride;
import rocvet.causes.loading.AmdsmiMismatch;
import rocvet.causes.loading.BitsandbytesNoRocmBinary;
import rocvet.causes.loading.CudaOnlyExtension;
import rocvet.causes.loading.Cxx11AbiMismatch;
import rocvet.causes.loading.ExecutableStack;
import rocvet.causes.loading.ExtensionKernelsMissing;
import rocvet.causes.loading.ExtensionTorchMismatch;
import rocvet.causes.loading.GlibcTooOld;
import rocvet.causes.loading.LibraryMissing;
import rocvet.causes.loading.MixedRocmLibraries;
import rocvet.causes.loading.NoexecMount;
import rocvet.causes.loading.OldLibstdcxx;
import rocvet.causes.loading.RocmLibraryMissing;
import rocvet.causes.loading.StaleLibraryLink;
import rocvet.causes.loading.TritonInstallBroken;
import rocvet.causes.loading.UndefinedSymbol;
import rocvet.causes.loading.VllmPlatformUndetected;
import rocvet.causes.wheel.CpuWheel;
import rocvet.causes.wheel.CudaWheel;
import rocvet.causes.wheel.EnvironmentMoved;
import rocvet.causes.wheel.InstallUnfinished;
import rocvet.causes.wheel.LockfileRestoresCuda;
import rocvet.causes.wheel.NoMatchingWheel;
import rocvet.causes.wheel.PipGuardStale;
import rocvet.causes.wheel.RocmSdkWheelMismatch;
import rocvet.causes.wheel.RuntimeTooOld;
import rocvet.causes.wheel.TorchCompanionMismatch;
import rocvet.causes.wheel.TorchMissing;
import rocvet.causes.workload.ApuMemoryLimit;
import rocvet.causes.workload.DebugVariableSet;
import rocvet.causes.workload.MiopenCacheUnwritable;
import rocvet.causes.workload.SmallSharedMemory;
import rocvet.causes.workload.StalePathVariable;
import rocvet.causes.workload.VariableMisspelled;
import rocvet.findings.Area;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.text.BadInputException;
import rocvet.text.Typos;

/**
 * Every cause, those nearest the root first: its area, the class that judges it, and its traits.
 * The constant's name gives the id, which is public and permanent, and the page causes/ID.md.
 */
@SuppressWarnings("ImmutableEnumChecker") // Causes hold no state, and the traits are never changed.
public enum Catalog {
  // causes/device
  WSL_MISCONFIGURED(DRIVER, new WslMisconfigured(), NEEDS_THE_GPU, HIDES_THE_GPU),
  NO_AMD_GPU(GPU, new NoAmdGpu()),
  GPU_TOO_OLD(GPU, new GpuTooOld(), NEEDS_THE_GPU, HIDES_THE_GPU, FAILS_ANY_KERNEL),
  DKMS_BUILD_FAILED(DRIVER, new DkmsBuildFailed(), NEEDS_THE_GPU, HIDES_THE_GPU),
  SECURE_BOOT_BLOCKS_DRIVER(DRIVER, new SecureBootBlocksDriver(), NEEDS_THE_GPU, HIDES_THE_GPU),
  DRIVER_NOT_LOADED(DRIVER, new DriverNotLoaded(), NEEDS_THE_GPU, HIDES_THE_GPU),
  AMDGPU_PROBE_FAILED(DRIVER, new AmdgpuProbeFailed(), NEEDS_THE_GPU, HIDES_THE_GPU),
  KERNEL_TOO_OLD(
      DRIVER, new KernelTooOld(), NEEDS_THE_GPU, HIDES_THE_GPU, CRASHES_THE_GPU, FAILS_ANY_KERNEL),
  CONTAINER_NO_DEVICE(DRIVER, new ContainerNoDevice(), NEEDS_THE_GPU, HIDES_THE_GPU),
  NO_DEVICE_PERMISSION(DRIVER, new NoDevicePermission(), NEEDS_THE_GPU, HIDES_THE_GPU),
  NO_PCIE_ATOMICS(GPU, new NoPcieAtomics(), NEEDS_THE_GPU, HIDES_THE_GPU, FAILS_ANY_KERNEL),
  FIRMWARE_KNOWN_BAD(
      DRIVER, new FirmwareKnownBad(), NEEDS_THE_GPU, CRASHES_THE_GPU, FAILS_ANY_KERNEL),
  MALFORMED_GFX_OVERRIDE(
      SETTINGS, new MalformedGfxOverride(), HIDES_THE_GPU, STOPS_THE_RUNTIME, ABOUT_THE_OVERRIDE),
  VISIBLE_DEVICES_CONFLICT(
      SETTINGS, new VisibleDevicesConflict(), NEEDS_THE_GPU, HIDES_THE_GPU, STOPS_THE_RUNTIME),

  // causes/health
  GPU_MISSING(GPU, new GpuMissing(), HEALTH, NEEDS_THE_GPU, HIDES_THE_GPU),
  GPU_HARDWARE_ERROR(
      GPU, new GpuHardwareError(), HEALTH, NEEDS_THE_GPU, CRASHES_THE_GPU, FAILS_ANY_KERNEL),
  GPU_OVERHEATING(
      GPU, new GpuOverheating(), HEALTH, NEEDS_THE_GPU, CRASHES_THE_GPU, FAILS_ANY_KERNEL),
  PCIE_LINK_DEGRADED(GPU, new PcieLinkDegraded(), HEALTH, NEEDS_THE_GPU),
  XGMI_LINK_DEGRADED(GPU, new XgmiLinkDegraded(), HEALTH, NEEDS_THE_GPU),
  GPU_MEMORY_HELD(GPU, new GpuMemoryHeld(), HEALTH, NEEDS_THE_GPU),
  GPU_SLOW(GPU, new GpuSlow(), HEALTH, NEEDS_THE_GPU),

  // causes/wheel
  INSTALL_UNFINISHED(TORCH, new InstallUnfinished()),
  NO_MATCHING_WHEEL(TORCH, new NoMatchingWheel()),
  TORCH_MISSING(TORCH, new TorchMissing()),
  CUDA_WHEEL(TORCH, new CudaWheel(), NOT_ROCM),
  CPU_WHEEL(TORCH, new CpuWheel(), NOT_ROCM),
  ROCM_SDK_WHEEL_MISMATCH(
      TORCH, new RocmSdkWheelMismatch(), NEEDS_THE_TARGET, STOPS_THE_RUNTIME, FAILS_TORCH_KERNELS),
  RUNTIME_TOO_OLD(TORCH, new RuntimeTooOld(), NEEDS_THE_TARGET, HIDES_THE_GPU, STOPS_THE_RUNTIME),
  TORCH_COMPANION_MISMATCH(ADD_ONS, new TorchCompanionMismatch(), LOAD_FAILURE),
  ENVIRONMENT_MOVED(SETTINGS, new EnvironmentMoved()),
  PIP_GUARD_STALE(SETTINGS, new PipGuardStale()),
  LOCKFILE_RESTORES_CUDA(SETTINGS, new LockfileRestoresCuda()),

  // causes/loading
  STALE_LIBRARY_LINK(TORCH, new StaleLibraryLink()),
  NOEXEC_MOUNT(ADD_ONS, new NoexecMount()),
  CUDA_ONLY_EXTENSION(ADD_ONS, new CudaOnlyExtension(), LOAD_FAILURE),
  GLIBC_TOO_OLD(ADD_ONS, new GlibcTooOld(), LOAD_FAILURE, SHOWN_BY_IMPORT, OWN_TO_A_PACKAGE),
  OLD_LIBSTDCXX(ADD_ONS, new OldLibstdcxx(), LOAD_FAILURE, SHOWN_BY_IMPORT, OWN_TO_A_PACKAGE),
  EXECUTABLE_STACK(ADD_ONS, new ExecutableStack(), LOAD_FAILURE, SHOWN_BY_IMPORT, OWN_TO_A_PACKAGE),
  ROCM_LIBRARY_MISSING(
      ADD_ONS, new RocmLibraryMissing(), LOAD_FAILURE, SHOWN_BY_IMPORT, MATCHED_BY_NAME),
  LIBRARY_MISSING(
      ADD_ONS,
      new LibraryMissing(),
      LOAD_FAILURE,
      SHOWN_BY_IMPORT,
      OWN_TO_A_PACKAGE,
      MATCHED_BY_NAME),
  CXX11_ABI_MISMATCH(
      ADD_ONS, new Cxx11AbiMismatch(), LOAD_FAILURE, SHOWN_BY_IMPORT, OWN_TO_A_PACKAGE),
  EXTENSION_TORCH_MISMATCH(ADD_ONS, new ExtensionTorchMismatch(), LOAD_FAILURE, SHOWN_BY_IMPORT),
  MIXED_ROCM_LIBRARIES(
      ADD_ONS, new MixedSdk(new MixedRocmLibraries()), FAILS_ANY_KERNEL, LOAD_FAILURE),
  UNDEFINED_SYMBOL(
      ADD_ONS,
      new UndefinedSymbol(),
      LOAD_FAILURE,
      SHOWN_BY_IMPORT,
      OWN_TO_A_PACKAGE,
      MATCHED_BY_NAME),
  EXTENSION_KERNELS_MISSING(
      ADD_ONS, new ExtensionKernelsMissing(), NEEDS_THE_TARGET, LACKS_KERNELS),
  AMDSMI_MISMATCH(ADD_ONS, new AmdsmiMismatch()),
  BITSANDBYTES_NO_ROCM_BINARY(ADD_ONS, new BitsandbytesNoRocmBinary()),
  TRITON_INSTALL_BROKEN(ADD_ONS, new TritonInstallBroken()),
  VLLM_PLATFORM_UNDETECTED(ADD_ONS, new VllmPlatformUndetected()),

  // causes/kernels
  IGPU_SELECTED(GPU, new IgpuSelected(), NEEDS_THE_GPU, CRASHES_THE_GPU, FAILS_ANY_KERNEL),
  WRONG_GFX_OVERRIDE(
      KERNELS,
      new WrongGfxOverride(),
      NEEDS_THE_TARGET,
      CRASHES_THE_GPU,
      FAILS_ANY_KERNEL,
      ABOUT_THE_OVERRIDE),
  TORCH_KERNELS_MISSING(
      KERNELS, new TorchKernelsMissing(), NEEDS_THE_TARGET, FAILS_TORCH_KERNELS, LACKS_KERNELS),
  SPACE_IN_PATH(KERNELS, new SpaceInPath(), FAILS_TORCH_KERNELS),
  ROCBLAS_KERNELS_MISSING(KERNELS, new RocblasKernelsMissing(), NEEDS_THE_TARGET, LACKS_KERNELS),
  HIPBLASLT_KERNELS_MISSING(
      KERNELS, new HipblasltKernelsMissing(), NEEDS_THE_TARGET, LACKS_KERNELS),
  FUSED_ATTENTION_UNAVAILABLE(
      KERNELS, new FusedAttentionUnavailable(), NEEDS_THE_TARGET, LACKS_KERNELS),
  BUILD_KNOWN_BAD(TORCH, new BuildKnownBad()),
  NEEDLESS_GFX_OVERRIDE(SETTINGS, new NeedlessGfxOverride(), ABOUT_THE_OVERRIDE),

  // causes/build
  ROCM_TOOLCHAIN_NOT_FOUND(BUILD, new RocmToolchainNotFound()),
  HARDCODED_ROCM_PATH(BUILD, new HardcodedRocmPath()),
  DEVICE_LIBS_NOT_FOUND(BUILD, new DeviceLibsNotFound()),
  CXX_HEADERS_MISSING(BUILD, new CxxHeadersMissing()),
  ROCM_HEADERS_MISSING(BUILD, new RocmHeadersMissing()),

  // causes/workload
  STALE_PATH_VARIABLE(SETTINGS, new StalePathVariable()),
  VARIABLE_MISSPELLED(SETTINGS, new VariableMisspelled()),
  APU_MEMORY_LIMIT(GPU, new ApuMemoryLimit(), NEEDS_THE_GPU),
  MIOPEN_CACHE_UNWRITABLE(SETTINGS, new MiopenCacheUnwritable()),
  SMALL_SHARED_MEMORY(SETTINGS, new SmallSharedMemory(), NEEDS_THE_GPU),
  DEBUG_VARIABLE_SET(SETTINGS, new DebugVariableSet(), DELIBERATE),

  // Only a log, a trial or a source tree can show these.
  NO_GPU_VISIBLE(GPU, NEEDS_THE_GPU),
  GPU_HANG(WORKLOAD, NEEDS_THE_GPU),
  GPU_MEMORY_FAULT(WORKLOAD, NEEDS_THE_GPU),
  GPU_P2P_FAILURE(WORKLOAD, NEEDS_THE_GPU),
  OUT_OF_MEMORY(WORKLOAD, NEEDS_THE_GPU),
  COLLECTIVE_FAILED(WORKLOAD, NEEDS_THE_GPU),
  JOB_LIMIT_REACHED(WORKLOAD),
  DTYPE_UNSUPPORTED(WORKLOAD, NEEDS_THE_TARGET),
  MIOPEN_COMPILE_FAILED(WORKLOAD),
  TRITON_KERNEL_FAILED(WORKLOAD),
  GRAPH_CAPTURE_FAILED(WORKLOAD),
  KERNEL_LAUNCH_REFUSED(WORKLOAD),
  KERNEL_ABORTED(WORKLOAD),
  FEATURE_NOT_ON_ROCM(WORKLOAD),
  ROCM_CALL_FAILED(WORKLOAD),
  WRONG_DEVICE_NAME(WORKLOAD),
  ROCM_PACKAGES_BROKEN(DRIVER),
  AMDGPU_DRIVER_CRASHED(DRIVER, NEEDS_THE_GPU),
  AITER_UNUSABLE(ADD_ONS),
  TORCH_DISTRIBUTED_MISSING(TORCH),
  TORCH_INSTALL_DAMAGED(TORCH),
  WINDOWS_DLL_MISSING(TORCH),
  WINDOWS_HIP_CRASH(TORCH),
  DIRECTML_LIMIT(TORCH),
  ZLUDA_FAILED(TORCH),
  WRONG_RESULTS(WORKLOAD),
  UNEXPLAINED_FAILURE(WORKLOAD),
  NVIDIA_SMI_MISSING(WORKLOAD),
  CUDA_TOOLKIT_EXPECTED(BUILD),
  EXTENSION_GFX_UNSUPPORTED(BUILD),
  PYTHON_HEADERS_MISSING(BUILD),
  HIP_SOURCE_INCOMPATIBLE(BUILD),
  COMPILER_CRASHED(BUILD),
  SOURCE_BUILD_FAILED(BUILD),
  UNDEFINED_SYMBOLS_ALLOWED(SOURCE),
  CUDA_VERSION_ASSUMED(SOURCE),
  CUDA_REQUIREMENT(SOURCE),
  HARDCODED_GFX_OVERRIDE(SOURCE),
  HIPIFY_SOURCE_OMITTED(SOURCE),
  INLINE_PTX(SOURCE),
  WARP_SIZE_ASSUMED(SOURCE),
  NVIDIA_ONLY_HEADER(SOURCE),
  NVIDIA_ONLY_NAME(SOURCE),
  NVCC_ONLY_CODE(SOURCE),
  NVCC_ONLY_FLAG(SOURCE);

  private static final Map<String, Catalog> BY_ID =
      Stream.of(values()).collect(Collectors.toMap(Catalog::id, cause -> cause));

  private final String id = name().toLowerCase(Locale.ROOT).replace('_', '-');
  private final Area area;
  private final @Nullable Cause rule;
  private final Set<Trait> traits;

  Catalog(Area area, @Nullable Cause rule, Trait... traits) {
    this.area = area;
    this.rule = rule;
    this.traits = Set.of(traits);
  }

  Catalog(Area area, Trait... traits) {
    this(area, (Cause) null, traits);
  }

  /** Empty for an id that another release has stored, and that this one does not know. */
  public static Optional<Catalog> find(String id) {
    return Optional.ofNullable(BY_ID.get(id));
  }

  /** For an id that the user or a data file gave. */
  public static Catalog require(String id) {
    return find(id).orElseThrow(() -> unknown(id));
  }

  private static BadInputException unknown(String id) {
    List<String> guesses = Typos.nearest(id, Stream.of(values()).map(Catalog::id).toList());
    return new BadInputException(
        "no cause is called '"
            + id
            + "'"
            + Typos.didYouMean(guesses, "`rocvet causes` lists them"));
  }

  public static Catalog of(Finding finding) {
    return require(finding.id());
  }

  public static Set<Catalog> having(Trait trait) {
    Set<Catalog> causes = EnumSet.allOf(Catalog.class);
    causes.removeIf(cause -> !cause.has(trait));
    return causes;
  }

  public String id() {
    return id;
  }

  public Area area() {
    return area;
  }

  /** Empty for a cause that no survey of a machine can show. */
  public Optional<Cause> rule() {
    return Optional.ofNullable(rule);
  }

  /** Whether it can fail a kernel, and so end a program with nothing but a signal. */
  public boolean failsKernels() {
    return has(Trait.LACKS_KERNELS) || has(Trait.FAILS_ANY_KERNEL);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether the finding is of this cause. */
  public boolean is(Finding finding) {
    return id.equals(finding.id());
  }

  /** Starts a finding of this cause, for a log, a trial or a source tree. */
  public Finding.Builder finding(Severity severity, String summary) {
    return Finding.of(id, severity, summary);
  }

  @Override
  public String toString() {
    return id;
  }
}
