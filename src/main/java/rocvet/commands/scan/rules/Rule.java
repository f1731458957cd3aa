package rocvet.commands.scan.rules;

import java.util.List;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;

/** One kind of fault in a source file. */
public interface Rule {
  /** Words of which a file must hold one to be worth decoding; none for a language not read. */
  List<String> triggers(Language language);

  /** More such words, which count only in what torch builds from: setup.py, .cu and .cuh files. */
  default List<String> extensionTriggers(Language language) {
    return List.of();
  }

  void check(SourceFile file, Hits hits);

  /** The words of a text or a table's cell, which blanks part. */
  static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
