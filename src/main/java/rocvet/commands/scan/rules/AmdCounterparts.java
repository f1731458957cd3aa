package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;

/** Knows the files that have a counterpart for AMD, as gpu_cuda.h has in gpu_rocm.h. */
public final class AmdCounterparts {
  private static final Pattern VENDOR =
      Pattern.compile(
          "(?i)(?<![a-z])(?:cuda|cu(?=\\d)|nvidia|nv|gpu|rocm|hip|amd)[\\d.]*(?![a-z])"
              + "|[-_./]");
  private static final Pattern NVIDIA =
      Pattern.compile("(?i)(?<![a-z])(?:cuda|cu\\d+|nvidia|nv|tensorrt)(?![a-z])");

  /** One back end among several, such as backends/nvidia/. The group is the folder of them all. */
  private static final Pattern NVIDIA_FOLDER = Pattern.compile("((?:.*?/)?)nvidia/.*");

  private static final Pattern AMD_FOLDER = Pattern.compile("((?:.*?/)?)(?:amd|rocm)/.*");

  private final SourceTree tree;
  private final Set<String> withAmdFolder = new HashSet<>();
  private final Map<String, List<SourceTree.Entry>> amdFiles = new HashMap<>();

  private final List<SourceTree.Entry> amdRequirements = new ArrayList<>();
  private boolean indexed;

  public AmdCounterparts(SourceTree tree) {
    this.tree = tree;
  }

  /** Not before it is needed, since it waits for the tree to be listed. */
  private synchronized void index() {
    if (indexed) {
      return;
    }
    indexed = true;
    for (SourceTree.Entry entry : tree.entries()) {
      if (Condition.namesAmd(entry.path())) {
        amdFiles.computeIfAbsent(neutral(entry.path()), _ -> new ArrayList<>()).add(entry);
        Matcher folder = AMD_FOLDER.matcher(entry.path());
        if (folder.matches()) {
          withAmdFolder.add(folder.group(1));
        }
        if (entry.language() == Language.REQUIREMENTS) {
          amdRequirements.add(entry);
        }
      }
    }
  }

  /** Whether the path says that the file is meant for NVIDIA. */
  static boolean namesNvidia(String path) {
    return NVIDIA.matcher(path).find();
  }

  public boolean hasAmdCounterpart(SourceFile file) {
    index();
    Matcher folder = NVIDIA_FOLDER.matcher(file.path);
    if (!withAmdFolder.isEmpty() && folder.matches() && withAmdFolder.contains(folder.group(1))) {
      return true;
    }
    // A module's rocm_utils.py does not stand in for its utils.py.
    boolean module =
        file.language == Language.C
            || (file.language == Language.PYTHON && !file.name().equals("setup.py"));
    if (Condition.namesAmd(file.path) || (module && !namesNvidia(file.path))) {
      return false;
    }
    // Among several variants of the requirements, the one for ROCm stands in for all the others.
    boolean variant =
        file.language == Language.REQUIREMENTS
            && !file.name().matches("(?:requirements|common|base)\\.\\w+");
    List<SourceTree.Entry> candidates =
        variant ? amdRequirements : amdFiles.getOrDefault(neutral(file.path), List.of());
    return candidates.stream().anyMatch(counterpart -> standsIn(counterpart, file));
  }

  /** It does not if hipify wrote it, or if it is a list of requirements that takes in the other. */
  private boolean standsIn(SourceTree.Entry counterpart, SourceFile file) {
    SourceTree.Content content = tree.read(counterpart);
    return content != null
        && !(file.language == Language.REQUIREMENTS
            && content.lex().code.contains(" " + file.name()));
  }

  private static String neutral(String path) {
    return VENDOR.matcher(path).replaceAll("");
  }
}
