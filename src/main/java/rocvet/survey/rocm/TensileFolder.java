package rocvet.survey.rocm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.KernelFiles;
import rocvet.facts.KernelFiles.Flaw;
import rocvet.facts.TargetId;
import rocvet.host.BinaryFile;
import rocvet.host.Host;

/** Tells which targets a folder of Tensile's files can serve, as rocBLAS and hipBLASLt read it. */
final class TensileFolder {
  private static final Pattern TARGET =
      Pattern.compile("gfx[0-9]{1,2}(?:-[0-9])?-generic|gfx[0-9]{1,2}[0-9a-f]{2}(?![0-9a-z])");
  private static final Pattern INDEX =
      Pattern.compile("TensileLibrary(?:(?:_lazy)?_gfx[^_.]+)?\\.(?:dat|yaml)(?:\\.zlib)?");

  private static final int ELF_HEADER = 64;
  private static final int ELF_MAGIC = 0x464c457f;

  private final Host host;
  private final Set<TargetId> served = new TreeSet<>();
  private final Map<TargetId, Flaw> flaws = new TreeMap<>();

  private TensileFolder(Host host) {
    this.host = host;
  }

  static KernelFiles.Folder read(Host host, Path folder) throws IOException {
    List<String> files =
        host.isAbsent(folder) && !host.isLink(folder) ? List.of() : host.list(folder);
    TensileFolder all = new TensileFolder(host);
    all.add(folder, files);
    for (String name : files) {
      if (name.startsWith("gfx") && host.isDirectory(folder.resolve(name))) {
        all.addSubfolder(folder.resolve(name), new TargetId(name));
      }
    }
    all.flaws.keySet().removeAll(all.served);
    if (all.served.isEmpty()
        && all.flaws.isEmpty()
        && files.stream().anyMatch(file -> file.startsWith("TensileLibrary."))) {
      throw new IOException("its files do not name their targets");
    }
    return new KernelFiles.Folder(folder, List.copyOf(all.served), List.copyOf(all.flaws.values()));
  }

  /** A folder with just the target's name replaces the files beside it. */
  private void addSubfolder(Path folder, TargetId name) throws IOException {
    boolean hidesFiles = served.remove(name);
    add(folder, host.list(folder));
    if (hidesFiles && !served.contains(name)) {
      flaws.put(name, new Flaw(name, Flaw.Kind.EMPTY_SUBFOLDER, folder));
    }
  }

  /** A target needs code files that name it, and an index: its own, or the common one. */
  private void add(Path folder, List<String> files) throws IOException {
    Map<TargetId, String> indexes = new HashMap<>();
    Map<TargetId, String> code = new HashMap<>();
    String common = null;
    for (String file : files) {
      boolean index = isIndex(file);
      if (index && file.startsWith("TensileLibrary.")) {
        common = file;
      } else if (index || file.contains(".co") || file.contains(".hsaco")) {
        // The file that is loaded first stands for all, which are thousands.
        targetIn(file)
            .ifPresent(
                target ->
                    (index ? indexes : code)
                        .merge(target, file, (one, other) -> isFirst(other) ? other : one));
      }
    }
    if (common != null) {
      for (TargetId target : code.keySet()) {
        indexes.putIfAbsent(target, common);
      }
    }
    boolean generic = code.keySet().stream().anyMatch(target -> target.gfx().isEmpty());
    for (Map.Entry<TargetId, String> entry : indexes.entrySet()) {
      TargetId target = entry.getKey();
      Path index = folder.resolve(entry.getValue());
      Path first = code.containsKey(target) ? folder.resolve(code.get(target)) : null;
      if (isEmpty(index)) {
        flaws.put(target, new Flaw(target, Flaw.Kind.EMPTY_FILE, index));
      } else if (first == null && !generic) {
        flaws.put(target, new Flaw(target, Flaw.Kind.NO_CODE, index));
      } else if (first != null && isEmpty(first)) {
        flaws.put(target, new Flaw(target, Flaw.Kind.EMPTY_FILE, first));
      } else {
        served.add(target);
      }
    }
  }

  private static boolean isIndex(String file) {
    return !file.startsWith("TensileLibrary_Type") && INDEX.matcher(file).matches();
  }

  private static boolean isFirst(String file) {
    return file.startsWith("Kernels.so") || file.startsWith("TensileLibrary_lazy_");
  }

  private static Optional<TargetId> targetIn(String file) {
    int start = file.indexOf("gfx");
    Matcher target = TARGET.matcher(file);
    return start >= 0 && target.find(start)
        ? Optional.of(new TargetId(target.group()))
        : Optional.empty();
  }

  /** A link that leads nowhere is as good as empty. A file that is closed to us is unknown. */
  private boolean isEmpty(Path file) throws IOException {
    if (host.isLink(file) && !host.exists(file)) {
      return true;
    }
    try (BinaryFile opened = host.open(file)) {
      if (opened.size() < ELF_HEADER) {
        return opened.size() == 0;
      }
      // A code object ends in its section table, so one that was cut short points past its end.
      ByteBuffer header = opened.read(0, ELF_HEADER);
      return header.getInt(0) == ELF_MAGIC && header.getLong(40) > opened.size();
    }
  }
}
