package rocvet.testing;

import java.util.List;
import java.util.stream.Stream;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.TargetId;
import rocvet.survey.Survey;

/** Machines on which extensions are built. */
public final class BuildMachine {
  public static final String SDK = "/opt/rocm-6.0.0";
  public static final String TORCH = Machine.SITE + "/torch";
  public static final String TARGETS = TORCH + "/share/cmake/Caffe2/Caffe2Targets.cmake";

  private BuildMachine() {}

  /** torch 2.4 with sound CMake files, a whole SDK that ROCM_PATH names, and a GCC. */
  public static Machine healthy(Card... cards) {
    return equipped(Machine.with(cards).torch("2.4.0+rocm6.0", "gfx90a", "gfx1030", "gfx1100"));
  }

  /** Gives the machine's torch those CMake files, and adds that SDK and GCC. */
  public static Machine equipped(Machine machine) {
    machine.file(
        TORCH + "/share/cmake/Caffe2/public/LoadHIP.cmake",
        """
        if(NOT DEFINED ENV{ROCM_PATH})
          set(ROCM_PATH /opt/rocm)
        endif()
        if(HIP_FOUND)
          find_package_and_print_version(hip REQUIRED)
          if(ROCM_VERSION_DEV VERSION_GREATER_EQUAL "5.7.0")
            find_package_and_print_version(hipblaslt REQUIRED)
          else()
            find_package_and_print_version(rocfft REQUIRED)
          endif()
          find_package_and_print_version(rccl)
        endif()
        """);
    machine.file(
        TORCH + "/include/ATen/hip/HIPContextLight.h", "#include <hipsparse/hipsparse.h>\n");
    return gcc(sdk(linking(machine, "c10;hip::amdhip64"), "6.0.0"), 12, true)
        .env("ROCM_PATH", SDK)
        .env("PYTORCH_ROCM_ARCH", "gfx90a");
  }

  /** Gives c10_hip these link libraries. */
  public static Machine linking(Machine machine, String libraries) {
    return machine.file(
        TARGETS,
        "set_target_properties(c10_hip PROPERTIES\n  INTERFACE_LINK_LIBRARIES \""
            + libraries
            + "\"\n)\n");
  }

  /** Adds a whole SDK in /opt/rocm-VERSION. */
  public static Machine sdk(Machine machine, String version) {
    var root = "/opt/rocm-" + version + "/";
    for (var file :
        List.of(
            "bin/hipcc",
            "llvm/bin/clang++",
            "amdgcn/bitcode/ocml.bc",
            "include/hip/hip_runtime.h",
            "include/thrust/complex.h",
            "include/hipsparse/hipsparse.h",
            "lib/cmake/hip/hip-config.cmake",
            "lib/cmake/hipblaslt/hipblaslt-config.cmake",
            "lib/libMIOpen.so")) {
      machine.file(root + file, "");
    }
    return machine.file(root + ".info/version", version + "-91\n");
  }

  public static Machine gcc(Machine machine, int version, boolean headers) {
    machine.file("/usr/lib/gcc/x86_64-linux-gnu/" + version + "/crtbegin.o", "");
    return headers ? machine.file("/usr/include/c++/" + version + "/cmath", "") : machine;
  }

  public static Facts survey(Machine machine, String... assumed) {
    var request =
        new Survey.Request(null, null, Stream.of(assumed).map(TargetId::new).toList(), true);
    return Survey.take(
        machine.host(),
        request,
        failure -> {
          throw new AssertionError(failure);
        });
  }

  public static Checked checkBuild(Machine machine, String... assumed) {
    return Checked.assertThatDiagnosis(
        Diagnosis.of(survey(machine, assumed), IgnoredCauses.NOTHING));
  }
}
