package rocvet.snapshot;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Secrets;
import rocvet.facts.Variables;

/** Takes what is private out of a snapshot, and out of any text that is shared with it. */
public final class Redaction {
  private final Snapshot snapshot;
  private final ValueRewriter rewrite;

  private Redaction(Snapshot original, ValueRewriter rewrite) {
    this(rewrite, SnapshotCodec.SNAPSHOT.redact(original, rewrite));
  }

  private Redaction(ValueRewriter rewrite, Snapshot snapshot) {
    this.rewrite = rewrite;
    this.snapshot = snapshot;
  }

  /** Cuts credentials, and keeps names. */
  public static Redaction ofSecrets(Snapshot original) {
    return new Redaction(original, secrets(original, List.of())::hide);
  }

  /** Also replaces the GPUs' ids, and the names of people, hosts and private folders. */
  public static Redaction ofAll(Snapshot original) {
    return ofAll(original, List.of());
  }

  /**
   * One that says it is redacted goes through this too, since an earlier version replaced less.
   *
   * @param shared other text that will be shared with it
   */
  public static Redaction ofAll(Snapshot original, List<String> shared) {
    return of(original, shared, NameRedaction.withAliases(original));
  }

  /** The same, but the node keeps its name. */
  public static Redaction ofAllButHost(Snapshot original, List<String> shared) {
    NameRedaction names = NameRedaction.withAliases(original);
    Stream.ofNullable(original.node()).forEach(names::keepHost);
    Redaction rest = of(original, shared, names);
    return new Redaction(rest.rewrite, rest.snapshot.named(original.node()));
  }

  /** A line from an unknown machine, less the people and hosts in its paths and URLs. */
  public static String ofLine(String line) {
    PathRedaction folders = new PathRedaction();
    folders.learn(line);
    folders.keepFolders();
    return folders.hide(line);
  }

  private static Redaction of(Snapshot original, List<String> shared, NameRedaction names) {
    Snapshot anonymous = original.anonymous();
    Redaction wide = new Redaction(anonymous, rewrite(original, shared, names, names::hide));
    // A name can be a word that the facts need, such as a package's.
    return outcome(wide.snapshot).equals(outcome(original))
        ? wide
        : new Redaction(anonymous, rewrite(original, shared, names, names::hideInPaths));
  }

  /** The snapshot that may be shared. It says that it is redacted only if all names were known. */
  public Snapshot snapshot() {
    return snapshot;
  }

  /** Other text about the machine, with the same replacements. */
  public String text(String text) {
    return rewrite.text(text);
  }

  private static ValueRewriter rewrite(
      Snapshot original, List<String> shared, NameRedaction names, UnaryOperator<String> inText) {
    Secrets secrets = secrets(original, shared);
    GpuIdRedaction ids = new GpuIdRedaction(original.facts().hardware().gpus());
    UnaryOperator<String> first = text -> inText.apply(secrets.hide(text));
    PathRedaction folders = new PathRedaction();
    for (Variables.Assignment line : original.facts().variables().scripts()) {
      folders.addScript(first.apply(String.valueOf(line.file().getFileName())));
    }
    forEachText(original, shared, text -> folders.learn(first.apply(text)));
    return new ValueRewriter() {
      @Override
      public String text(String text) {
        return ids.hide(folders.hide(first.apply(text)));
      }

      @Override
      public String account(String name) {
        return folders.account(names.hide(name));
      }

      @Override
      public long gpuId(long id) {
        return ids.hide(id);
      }
    };
  }

  private static Secrets secrets(Snapshot original, List<String> shared) {
    Secrets secrets = new Secrets();
    forEachText(original, shared, secrets::learn);
    return secrets;
  }

  private static void forEachText(Snapshot snapshot, List<String> more, Consumer<String> reader) {
    Snapshot _ =
        SnapshotCodec.SNAPSHOT.redact(
            snapshot,
            text -> {
              reader.accept(text);
              return text;
            });
    more.forEach(reader);
  }

  private static List<String> outcome(Snapshot snapshot) {
    Diagnosis diagnosis = snapshot.diagnose(IgnoredCauses.NOTHING);
    return Stream.concat(
            Stream.of(diagnosis.verdict().toString()),
            diagnosis.findings().stream()
                .map(finding -> finding.id() + finding.severity() + finding.gpus()))
        .toList();
  }
}
