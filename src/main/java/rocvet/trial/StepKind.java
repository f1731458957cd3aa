package rocvet.trial;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The kinds of step, in the order in which they run. Their names are part of the JSON. */
public enum StepKind {
  HIP_RUNTIME,
  HIP_DEVICES,
  HIP_DEVICE,
  HIP_COPY,
  HIP_KERNEL,
  HIP_SGEMM,
  /** One figure of --speed, which is not listed among the steps. */
  HIP_SPEED,
  TORCH_IMPORT,
  TORCH_DEVICES,
  TORCH_DEVICE,
  INT64,
  FLOAT32,
  FLOAT16,
  BFLOAT16,
  REDUCTION,
  MATMUL,
  CONVOLUTION,
  ATTENTION,
  BACKWARD,
  PEER_COPY,
  ALL_REDUCE,
  ADD_ON,
  TORCH_EXIT;

  static StepKind named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** The steps from this one to that, both included. */
  Set<StepKind> through(StepKind last) {
    return EnumSet.range(this, last);
  }

  public boolean isHip() {
    return compareTo(TORCH_IMPORT) < 0;
  }

  /** Whether it runs a kernel on one device. */
  boolean computes() {
    return this == HIP_KERNEL || this == HIP_SGEMM || INT64.through(BACKWARD).contains(this);
  }

  boolean joinsGpus() {
    return this == PEER_COPY || this == ALL_REDUCE;
  }

  boolean countsGpus() {
    return this == HIP_DEVICES || this == TORCH_DEVICES;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
