package rocvet.diagnosis;

/** What the commands must know of a cause, beyond its findings. Its row in the catalog says. */
public enum Trait {
  /** Only the machine that has the GPU can show it. */
  NEEDS_THE_GPU,

  /** Judging it needs the GPU's target, which --gfx can give. */
  NEEDS_THE_TARGET,

  /** It can lie behind a message that says only that no GPU was found. */
  HIDES_THE_GPU,

  /** It can lie behind a hang or a memory fault. */
  CRASHES_THE_GPU,

  /** It can fail the count of GPUs, though its area is neither the GPU nor the driver. */
  STOPS_THE_RUNTIME,

  /** It can fail any kernel, and in any way: with a message, a bare signal or a hang. */
  FAILS_ANY_KERNEL,

  /** It fails the kernels that come with torch, and not one that HIP compiles on the spot. */
  FAILS_TORCH_KERNELS,

  /**
   * A fault of the hardware. It may come and go, so neither a kernel that runs nor a card that is
   * healthy now refutes it. {@link Scope} says where it is shown. Only such a cause may read what
   * {@link SharedDiagnoses} leaves out.
   */
  HEALTH,

  /** A library has no code for the GPU. */
  LACKS_KERNELS,

  /** torch is no ROCm build: it imports, and finds no GPU. */
  NOT_ROCM,

  /** It exists only where HSA_OVERRIDE_GFX_VERSION is set. */
  ABOUT_THE_OVERRIDE,

  /** A failure to load. The machine tells these apart better than a message does. */
  LOAD_FAILURE,

  /** An import that succeeds refutes it. */
  SHOWN_BY_IMPORT,

  /** Each package has it by itself, whatever is wrong with torch. */
  OWN_TO_A_PACKAGE,

  /**
   * Any package may have it, so the machine must show the very library or symbol that a log does.
   */
  MATCHED_BY_NAME,

  /** Whoever runs a command with it is likely to want it, so {@code rocvet run} leaves it. */
  DELIBERATE
}
