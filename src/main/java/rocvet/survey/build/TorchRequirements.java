package rocvet.survey.build;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.host.Host;

/**
 * What a build against one torch needs of an SDK, read from that torch's own files.
 *
 * @param file its LoadHIP.cmake; null if it has none
 * @param clangFolder the folder under the root in which that file insists on a clang++
 * @param passesInclude whether cpp_extension passes the root's include folder, whichever it is
 * @param needsFindHip whether that file takes no HIP but through FindHIP.cmake in lib/cmake/hip
 */
record TorchRequirements(
    List<String> headers,
    List<String> packages,
    @Nullable Path file,
    @Nullable String clangFolder,
    boolean passesInclude,
    boolean needsFindHip) {
  private static final Pattern CLANG_FOLDER =
      Pattern.compile("set\\(_hip_clang_dir \"\\$\\{ROCM_PATH}/(\\w[\\w/.-]*)\"\\)");

  /** Upstream's line. One that is indented further has been put under a condition. */
  private static final String PASSES_INCLUDE = "\n        paths.append(_join_rocm_home('include'))";

  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^#include <((?:hip|roc)(?:blas|sparse|solver)\\w*/[\\w-]+\\.h)>");
  private static final Pattern PACKAGE =
      Pattern.compile("^find_package(?:_and_print_version)?\\(([\\w-]+) [^)]*\\bREQUIRED\\b");
  private static final Pattern SURE =
      Pattern.compile("\\((?:PYTORCH_FOUND_HIP|HIP_FOUND|UNIX|NOT WIN32)\\)");
  private static final Pattern FROM_VERSION =
      Pattern.compile("\\(ROCM_VERSION_DEV VERSION_GREATER_EQUAL \"([0-9.]+)\"\\)");

  static TorchRequirements read(Host host, Torch torch, Optional<Version> rocm) {
    Set<String> headers = new LinkedHashSet<>(List.of("hip/hip_runtime.h", "thrust/complex.h"));
    for (String name : List.of("HIPContext.h", "HIPContextLight.h")) {
      INCLUDE
          .matcher(host.value(torch.path().resolve("include/ATen/hip/" + name)).orElse(""))
          .results()
          .forEach(match -> headers.add(match.group(1)));
    }
    Path file = torch.path().resolve("share/cmake/Caffe2/public/LoadHIP.cmake");
    Optional<String> text = host.value(file);
    Matcher clang = CLANG_FOLDER.matcher(text.orElse(""));
    return new TorchRequirements(
        List.copyOf(headers),
        packages(text.orElse(""), rocm),
        text.isEmpty() ? null : file,
        clang.find() ? clang.group(1) : null,
        host.value(torch.path().resolve("utils/cpp_extension.py"))
            .map(source -> source.contains(PASSES_INCLUDE))
            .orElse(true),
        text.filter(
                source ->
                    source.contains("(HIP 1.0 MODULE)")
                        && source.contains("${ROCM_PATH}/lib/cmake/hip "))
            .isPresent());
  }

  /** A package counts only in a branch that is sure to be taken. */
  private static List<String> packages(String text, Optional<Version> rocm) {
    Set<String> packages = new LinkedHashSet<>();
    Deque<Boolean> branches = new ArrayDeque<>();
    for (String line : text.lines().map(String::strip).toList()) {
      Matcher required = PACKAGE.matcher(line);
      if (line.startsWith("if(") || line.startsWith("if (")) {
        Matcher from = FROM_VERSION.matcher(line);
        branches.push(
            SURE.matcher(line).find()
                || (from.find()
                    && Version.parse(from.group(1))
                        .flatMap(least -> rocm.filter(has -> !has.before(least)))
                        .isPresent()));
      } else if (line.startsWith("else") || line.startsWith("endif")) {
        branches.poll();
        if (line.startsWith("else")) {
          branches.push(false);
        }
      } else if (required.find() && !branches.contains(false)) {
        packages.add(required.group(1));
      }
    }
    return List.copyOf(packages);
  }
}
