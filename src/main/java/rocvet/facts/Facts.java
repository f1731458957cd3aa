package rocvet.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that was seen of one machine and one Python environment. Diagnosis reads nothing else.
 *
 * @param assumed GPUs to judge the environment for, in place of the machine's own
 */
public record Facts(
    Platform platform,
    Driver driver,
    Hardware hardware,
    DeviceAccess access,
    Variables variables,
    List<RocmInstall> installs,
    PythonSetup python,
    List<TargetId> assumed,
    List<Gap> gaps,
    BuildSetup build) {
  /** With nothing known of the system, the installs or Python. */
  public static Facts ofDevices(
      Hardware hardware, DeviceAccess access, Variables variables, List<Gap> gaps) {
    return new Facts(
        Platform.UNKNOWN,
        Driver.UNKNOWN,
        hardware,
        access,
        variables,
        List.of(),
        PythonSetup.UNKNOWN,
        List.of(),
        gaps,
        BuildSetup.NONE);
  }

  /** Of a node alone, with Python, the variables and the installs left out on purpose. */
  public static Facts ofNode(
      Platform platform, Driver driver, Hardware hardware, DeviceAccess access, List<Gap> gaps) {
    Hardware alone = hardware.with(hardware.health().ofNodeAlone());
    return ofDevices(alone, access, Variables.of(Map.of()), gaps).on(platform, driver);
  }

  public Facts with(Hardware other) {
    return on(other, access);
  }

  public Facts with(BuildSetup other, List<Gap> allGaps) {
    return new Facts(
        platform, driver, hardware, access, variables, installs, python, assumed, allGaps, other);
  }

  public Facts with(Variables other) {
    return with(other, installs, python);
  }

  /** Under other variables, with what was read again because of them. */
  public Facts with(Variables other, List<RocmInstall> found, PythonSetup setup) {
    return new Facts(platform, driver, hardware, access, other, found, setup, assumed, gaps, build);
  }

  public Facts assuming(List<TargetId> gpus) {
    return new Facts(
        platform, driver, hardware, access, variables, installs, python, gpus, gaps, build);
  }

  public Facts with(Origin other) {
    return on(platform.with(other), driver);
  }

  public Facts on(Platform system, Driver its) {
    return new Facts(
        system, its, hardware, access, variables, installs, python, assumed, gaps, build);
  }

  public Facts on(Hardware gpus, DeviceAccess their) {
    return new Facts(
        platform, driver, gpus, their, variables, installs, python, assumed, gaps, build);
  }

  public Origin origin() {
    return platform.origin();
  }

  /** Each GPU's target, or the assumed ones. */
  public List<TargetId> targets() {
    return assumed.isEmpty()
        ? hardware.gpus().stream()
            .flatMap(gpu -> gpu.target().stream())
            .map(target -> new TargetId(target.toString()))
            .toList()
        : assumed;
  }

  public Facts withoutAssumed() {
    return assuming(List.of());
  }

  public Optional<Torch> torch() {
    return Optional.ofNullable(python.torch());
  }

  /** The ROCm side of torch; empty for any other build. */
  public Optional<RocmStack> stack() {
    return torch().map(Torch::stack);
  }

  /** The GPU code in torch's own library; empty if there is none, or it could not be read. */
  public Optional<DeviceCode> kernels() {
    return stack().map(RocmStack::kernels);
  }

  /**
   * The version of HIP or CUDA that torch was built on, which need not be the one that it loads.
   */
  public Optional<Version> toolkit() {
    return torch().map(Torch::toolkit).flatMap(Version::parse);
  }

  /** The release of the ROCm runtime that torch loads. */
  public Optional<Version> runtime() {
    return stack().map(RocmStack::runtime).map(Sourced::value);
  }

  /** Whether a ROCm release is known to have another HIP SONAME than the one torch loads. */
  public boolean isOtherMajor(Version release) {
    return runtime().filter(own -> HipSoname.differ(own, release)).isPresent();
  }
}
