package rocvet.trial;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.HipLibraries;
import rocvet.facts.Speed.Figure;
import rocvet.host.Host;
import rocvet.host.Resources;
import rocvet.host.hip.Hip;
import rocvet.host.hip.Hiprtc;
import rocvet.host.hip.Rocblas;
import rocvet.host.process.JavaWorker;
import rocvet.host.process.Worker;
import rocvet.text.Words;

/** The program of the HIP worker. It answers requests as the torch script does. */
final class HipSteps {
  private final JavaWorker parent = JavaWorker.attach();
  private final List<String> files;
  private @Nullable Hip runtime;

  private record Answer(String result, String detail) {
    static Answer pass(String detail) {
      return new Answer("pass", detail);
    }
  }

  private HipSteps(List<String> files) {
    this.files = files;
  }

  public static void main(String[] arguments) throws IOException {
    new HipSteps(List.of(arguments)).serve();
  }

  static Worker start(Host host, HipLibraries libraries) throws IOException {
    List<Map.Entry<String, Path>> files = new ArrayList<>();
    files.add(Map.entry("runtime", libraries.runtime()));
    libraries.preloads().forEach(file -> files.add(Map.entry("preload", file)));
    Optional.ofNullable(libraries.hiprtc()).ifPresent(file -> files.add(Map.entry("hiprtc", file)));
    Optional.ofNullable(libraries.rocblas())
        .ifPresent(file -> files.add(Map.entry("rocblas", file)));
    return JavaWorker.start(host, HipSteps.class, files);
  }

  private void serve() throws IOException {
    for (Optional<List<String>> next = parent.request();
        next.isPresent();
        next = parent.request()) {
      parent.report("start");
      Answer answer;
      try {
        answer = run(next.get());
      } catch (IOException e) {
        String message = String.valueOf(e.getMessage());
        parent.print(message);
        // Some errors stick to the process, and this one is cheap to replace.
        parent.report("spoiled");
        answer = new Answer("fail", message.lines().findFirst().orElse(""));
      }
      parent.report("end", answer.result(), answer.detail());
    }
  }

  private Answer run(List<String> request) throws IOException {
    StepKind kind = StepKind.named(request.getFirst());
    if (kind == StepKind.HIP_RUNTIME) {
      String path = paths("runtime").getFirst();
      runtime = new Hip(path, paths("preload"));
      String version = runtime.version();
      parent.report("fact", "version", version);
      return Answer.pass("HIP " + version + " from " + path);
    }
    Hip hip = Objects.requireNonNull(runtime);
    if (kind == StepKind.HIP_DEVICES) {
      return devices(hip);
    }
    int device = Integer.parseInt(request.get(1).substring("cuda:".length()));
    hip.select(device);
    return switch (kind) {
      case HIP_DEVICE -> describe(hip, device);
      case HIP_COPY -> copy(hip);
      case HIP_KERNEL -> kernel(hip);
      case HIP_SGEMM -> sgemm(hip);
      case HIP_SPEED ->
          speed(hip, Figure.valueOf(request.get(2)), Integer.parseInt(request.get(3)));
      default -> throw new IllegalArgumentException("not a HIP step: " + kind);
    };
  }

  private Answer devices(Hip hip) throws IOException {
    int count = hip.deviceCount();
    parent.report("fact", "count", count);
    if (count <= 0) {
      throw new IOException("no ROCm-capable device is detected");
    }
    for (int device = 0; device < count; device++) {
      parent.report("fact", "device", hip.name(device), hip.pciAddress(device));
    }
    return Answer.pass(Words.count(count, "GPU"));
  }

  private Answer describe(Hip hip, int device) throws IOException {
    Hip.Memory memory = hip.memory();
    parent.report("fact", "memory", memory.total());
    return Answer.pass(
        hip.name(device)
            + " "
            + hip.pciAddress(device)
            + "; "
            + Words.size(memory.free())
            + " of "
            + Words.size(memory.total())
            + " free");
  }

  private static Answer copy(Hip hip) throws IOException {
    float[] values = numbers(1 << 18, 1);
    return compare("a copy there and back", hip.download(hip.upload(values)), values);
  }

  private Answer kernel(Hip hip) throws IOException {
    List<String> path = paths("hiprtc");
    Optional<Hiprtc> compiler =
        path.isEmpty() ? Hiprtc.inside(hip) : Optional.of(Hiprtc.open(path.getFirst()));
    if (compiler.isEmpty()) {
      return new Answer("skipped", "this ROCm has no hiprtc");
    }
    byte[] code = compiler.get().compileFor(hip, Resources.text("hip/kernel.hip"));
    int length = 4099;
    float[] x = numbers(length, 2);
    float[] y = numbers(length, 3);
    Hip.Buffer result = hip.upload(y);
    hip.launch(code, "axpy", length, 2.5f, hip.upload(x), result, length);
    for (int i = 0; i < length; i++) {
      y[i] += 2.5f * x[i];
    }
    return compare("2.5 * x + y", hip.download(result), y);
  }

  private Answer sgemm(Hip hip) throws IOException {
    List<String> path = paths("rocblas");
    if (path.isEmpty()) {
      return new Answer("skipped", "this ROCm has no rocBLAS");
    }
    int m = 64;
    int n = 48;
    int k = 32;
    float[] a = numbers(m * k, 4);
    float[] b = numbers(k * n, 5);
    float[] c = numbers(m * n, 6);
    Hip.Buffer result = hip.upload(c);
    new Rocblas(path.getFirst()).sgemm(m, n, k, hip.upload(a), hip.upload(b), result);
    for (int at = 0; at < c.length; at++) {
      for (int i = 0; i < k; i++) {
        c[at] += a[i * m + at % m] * b[at / m * k + i];
      }
    }
    return compare("sgemm", hip.download(result), c);
  }

  private Answer speed(Hip hip, Figure figure, int side) throws IOException {
    List<String> rocblas = paths("rocblas");
    if (figure == Figure.MATMUL && rocblas.isEmpty()) {
      return new Answer("skipped", "this ROCm has no rocBLAS");
    }
    if (hip.memory().free() < SpeedSteps.FREE_BYTES) {
      return new Answer("skipped", "less than " + Words.size(SpeedSteps.FREE_BYTES) + " is free");
    }
    double rate =
        switch (figure) {
          case MATMUL -> SpeedSteps.matmul(hip, new Rocblas(rocblas.getFirst()), side);
          case MEMORY -> SpeedSteps.memory(hip);
          case TO_GPU, FROM_GPU -> SpeedSteps.link(hip, figure == Figure.TO_GPU);
        };
    parent.report("fact", "rate", Math.round(rate));
    return Answer.pass("");
  }

  /** Sixteenths from -1 to 1: their products and sums are exact in any order. */
  private static float[] numbers(int count, int seed) {
    float[] values = new float[count];
    int state = seed;
    for (int i = 0; i < count; i++) {
      state = state * 1103515245 + 12345;
      values[i] = ((state >>> 16) % 33 - 16) / 16f;
    }
    return values;
  }

  private static Answer compare(String what, float[] got, float[] expected) {
    int count = 0;
    int first = 0;
    for (int i = expected.length - 1; i >= 0; i--) {
      if (Float.isNaN(got[i]) || Math.abs(got[i] - expected[i]) > 1e-4f) {
        count++;
        first = i;
      }
    }
    return count == 0
        ? Answer.pass("")
        : new Answer(
            "wrong",
            what
                + ": "
                + count
                + " of "
                + got.length
                + " values differ; number "
                + first
                + " is "
                + got[first]
                + ", not "
                + expected[first]);
  }

  private List<String> paths(String role) {
    return files.stream()
        .filter(file -> file.startsWith(role + "="))
        .map(file -> file.substring(role.length() + 1))
        .toList();
  }
}
