package rocvet.commands;

import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Model.ArgSpec;
import rocvet.diagnosis.Catalog;

/** What a shell offers for a parameter or an option's value. */
sealed interface Offer {
  record Words(List<String> words) implements Offer {}

  record Paths() implements Offer {}

  /** Another command, and then its own arguments. */
  record Program() implements Offer {}

  /** Its candidates if it declares any, and otherwise what its label means in every command. */
  static Offer of(ArgSpec argument) {
    Iterable<String> declared = argument.completionCandidates();
    if (declared != null) {
      return new Words(StreamSupport.stream(declared.spliterator(), false).toList());
    }
    return switch (argument.paramLabel()) {
      case "ID", "ID[:PACKAGE]" -> new Words(Stream.of(Catalog.values()).map(Catalog::id).toList());
      case "COMMAND" -> new Program();
      case "FIELDS", "IDS", "MS", "N", "NAME", "PID", "SECONDS", "SIZE", "TARGET", "WORDS" ->
          new Words(List.of());
      default -> new Paths();
    };
  }
}
