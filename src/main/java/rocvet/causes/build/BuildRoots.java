package rocvet.causes.build;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.facts.GfxTarget;
import rocvet.facts.HipSoname;
import rocvet.facts.HipVersions;
import rocvet.facts.Sourced;
import rocvet.facts.Torch;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

/** Which folder each way of building takes for ROCm's root, given the variables. */
public record BuildRoots(CauseContext context, BuildTools tools, Choice extension, Choice cmake) {
  private static final String DEFAULT = "/opt/rocm";

  /**
   * One builder's root.
   *
   * @param why the variable or rule that gave it
   * @param sdk null if the folder could not be examined
   */
  public record Choice(String builder, String root, String why, BuildTools.@Nullable Sdk sdk) {
    Evidence evidence() {
      return new Evidence(builder + " uses " + root, why);
    }
  }

  /** Empty unless builds were asked about and torch is a ROCm build. */
  public static Optional<BuildRoots> of(CauseContext context) {
    BuildTools tools = context.facts().build().tools();
    Torch torch = context.facts().python().torch();
    if (tools == null || tools.sdks().isEmpty() || torch == null || torch.stack() == null) {
      return Optional.empty();
    }
    Variables variables = context.variables();
    boolean knowsWheels = torch.atLeast(2, 13);
    Sourced<String> usual = new Sourced<>(DEFAULT, "the default");
    Sourced<String> extension =
        named(variables, "ROCM_HOME")
            .or(() -> named(variables, "ROCM_PATH"))
            .or(() -> found(knowsWheels ? tools.wheelCore() : null, "TheRock's wheels"))
            .or(() -> found(tools.hipccRoot(), "hipcc on PATH"))
            .orElse(usual);
    Sourced<String> cmake =
        named(variables, "ROCM_PATH")
            .or(() -> found(knowsWheels ? tools.wheelRoot() : null, "rocm-sdk on PATH"))
            .orElse(usual);
    // cpp_extension only runs the root's hipcc, and compilers find what is in /usr unaided.
    boolean linked = tools.systemLinks().contains(extension.value());
    return Optional.of(
        new BuildRoots(
            context,
            tools,
            new Choice(
                "cpp_extension",
                extension.value(),
                extension.source(),
                tools.sdks().get(linked ? BuildTools.USR.toString() : extension.value())),
            new Choice("CMake", cmake.value(), cmake.source(), tools.sdks().get(cmake.value()))));
  }

  /** Judges with the roots, or says why there are none. */
  static Outcome judge(CauseContext context, Function<BuildRoots, Outcome> cause) {
    String why = "only `rocvet check --build` and `rocvet report --build` look at ROCm's compiler";
    return of(context).map(cause).orElseGet(() -> context.ifRocmTorch(Outcome.unknown(why)));
  }

  /** Judges the SDKs with a compiler that builds will take. */
  static Outcome judgeSdks(
      CauseContext context,
      String ifClean,
      BiFunction<BuildRoots, BuildTools.Sdk, Optional<Finding>> cause) {
    return judge(
        context,
        roots -> {
          List<BuildTools.Sdk> sdks =
              roots.taken().stream().filter(sdk -> sdk.hipcc() != null).toList();
          return sdks.isEmpty()
              ? Outcome.unknown("builds find no ROCm compiler")
              : Outcome.of(
                  sdks.stream().flatMap(sdk -> cause.apply(roots, sdk).stream()).limit(1).toList(),
                  ifClean);
        });
  }

  /** The SDK with a compiler that is nearest to torch's ROCm, and has no other HIP SONAME. */
  public Optional<BuildTools.Sdk> best(Predicate<BuildTools.Sdk> wanted) {
    return tools.sdks().values().stream()
        .filter(sdk -> compiles(sdk) && !isLink(sdk) && distance(sdk) < Integer.MAX_VALUE)
        .filter(wanted)
        .min(
            Comparator.comparingInt(
                    (BuildTools.Sdk sdk) ->
                        sdk.missingHeaders().size() + sdk.missingPackages().size())
                .thenComparingInt(this::distance));
  }

  public boolean compiles(BuildTools.Sdk sdk) {
    return sdk.hipcc() != null && (sdk.clang() != null || tools.clangNamed());
  }

  /** The targets to compile for: the GPUs' as the runtime presents them, or else torch's own. */
  public List<String> targets() {
    List<GfxTarget> gpus =
        context.inUse().stream().flatMap(device -> device.target().stream()).toList();
    Stream<GfxTarget> torchs =
        context.facts().kernels().stream()
            .flatMap(code -> code.targets().stream())
            .flatMap(id -> id.gfx().stream());
    return (gpus.isEmpty() ? torchs : gpus.stream())
        .distinct()
        .sorted()
        .map(GfxTarget::toString)
        .toList();
  }

  List<Choice> both() {
    return List.of(extension, cmake);
  }

  /** Sends builds to the best SDK that passes a test; empty if none does. */
  Optional<Remedy> switchTo(Predicate<BuildTools.Sdk> wanted, String text) {
    return best(wanted).map(sdk -> new SdkVariables(this, sdk).remedy(text));
  }

  /** The SDKs that the builders take. */
  List<BuildTools.Sdk> taken() {
    return both().stream().flatMap(choice -> Stream.ofNullable(choice.sdk())).distinct().toList();
  }

  /** Whether this is only a folder with a link to the distribution's hipcc. */
  boolean isLink(BuildTools.Sdk sdk) {
    return tools.systemLinks().contains(sdk.root().toString());
  }

  private int distance(BuildTools.Sdk sdk) {
    Version has = sdk.release().orElse(null);
    Version wanted = context.facts().runtime().orElse(null);
    if (has == null || wanted == null) {
      return Integer.MAX_VALUE - 1;
    }
    return HipSoname.differ(has, wanted)
        ? Integer.MAX_VALUE
        : HipVersions.distance(has, wanted).orElse(Integer.MAX_VALUE - 1);
  }

  private static Optional<Sourced<String>> named(Variables variables, String name) {
    return variables.nonEmpty(name).map(value -> new Sourced<>(value, name));
  }

  private static Optional<Sourced<String>> found(@Nullable Path root, String how) {
    return Optional.ofNullable(root).map(path -> new Sourced<>(path.toString(), how));
  }
}
