package rocvet.causes;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.build.BuildCauses;
import rocvet.causes.device.DeviceCauses;
import rocvet.causes.kernels.KernelCauses;
import rocvet.causes.loading.LoadingCauses;
import rocvet.causes.wheel.WheelCauses;
import rocvet.causes.workload.WorkloadCauses;
import rocvet.text.BadInputException;

/** Every cause, those nearest the root first. Each layer keeps its own explicit list. */
public final class Catalog {
  public static final List<Entry> ALL =
      Stream.of(
              DeviceCauses.ALL,
              WheelCauses.ALL,
              LoadingCauses.ALL,
              KernelCauses.ALL,
              BuildCauses.ALL,
              WorkloadCauses.ALL,
              PageOnlyCauses.ALL)
          .flatMap(List::stream)
          .toList();

  private Catalog() {}

  public static Optional<Entry> find(String id) {
    return ALL.stream().filter(entry -> entry.id().equals(id)).findFirst();
  }

  /** For an id that the user gave. */
  public static Entry require(String id) {
    return find(id)
        .orElseThrow(
            () ->
                new BadInputException(
                    "no cause is called '" + id + "'; `rocvet causes` lists them"));
  }
}
