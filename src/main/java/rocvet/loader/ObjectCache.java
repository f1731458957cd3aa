package rocvet.loader;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import rocvet.binary.ElfFile;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.IoErrors;

/** Reads each file once, however many paths lead to it. */
final class ObjectCache {
  private static final Candidate ABSENT = new Candidate.Absent();
  private static final Candidate FOREIGN = new Candidate.Skipped("built for another architecture");

  private final Host host;
  private final int machine;
  private final Mounts mounts;
  private final Map<Path, Candidate> byPath = new HashMap<>();

  ObjectCache(Host host) {
    this.host = host;
    this.machine = Architecture.of(host).machine();
    mounts = new Mounts(host.value(Mounts.FILE).orElse(""));
  }

  Candidate at(Path path) {
    Candidate known = byPath.get(path);
    if (known == null) {
      known = host.exists(path) ? byPath.computeIfAbsent(host.real(path), this::read) : ABSENT;
      byPath.put(path, known);
    }
    return known;
  }

  /** The file as an object, or else a short reason why it is none. */
  SharedObject require(Path path) throws IOException {
    Candidate candidate = at(path);
    if (candidate instanceof SharedObject object) {
      return object;
    }
    throw new IOException(
        switch (candidate) {
          case Candidate.Broken(String reason) -> reason;
          case Candidate.Skipped(String reason) -> reason;
          default -> whyAbsent(path);
        });
  }

  /** Tells a dangling link and a closed folder from a file that is not there. */
  private String whyAbsent(Path path) {
    try {
      host.open(path).close();
      return "it appeared while rocvet was reading";
    } catch (IOException e) {
      return IoErrors.describe(e);
    }
  }

  private Candidate read(Path real) {
    try (BinaryFile file = host.open(real)) {
      ElfFile elf = new ElfFile(file);
      return elf.machine() == machine
          ? new SharedObject(host, real, elf, mounts.noexecAt(real))
          : FOREIGN;
    } catch (ElfFile.ForeignException e) {
      return FOREIGN;
    } catch (AccessDeniedException e) {
      return new Candidate.Skipped(IoErrors.describe(e));
    } catch (IOException e) {
      return new Candidate.Broken(IoErrors.describe(e));
    } catch (java.nio.file.InvalidPathException e) {
      return new Candidate.Broken("corrupt: its loader has an absurd name");
    }
  }
}
