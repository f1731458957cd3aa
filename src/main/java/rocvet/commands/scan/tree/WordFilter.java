package rocvet.commands.scan.tree;

import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds many words at once in undecoded bytes, so that most files are never lexed.
 *
 * <p>It hashes three bytes at every second place only. A word of four letters or more cannot slip
 * through, since one of its first two triples starts at such a place.
 */
public final class WordFilter {
  public static final int SHORTEST = 4;

  private static final int HASH_BITS = 14;

  /** A word that starts that many bytes before its triple, in a chain of those with one hash. */
  private record Word(String latin1, int lead, int group, @Nullable Word next) {
    boolean isAt(byte[] text, int start, int length) {
      if (start < 0 || start + latin1.length() > length) {
        return false;
      }
      for (int i = latin1.length() - 1; i >= 0; i--) {
        if (text[start + i] != (byte) latin1.charAt(i)) {
          return false;
        }
      }
      return true;
    }
  }

  private final boolean[] used = new boolean[1 << HASH_BITS];
  private final @Nullable Word[] words = new Word[1 << HASH_BITS];

  public WordFilter(List<List<String>> groups) {
    for (int group = 0; group < groups.size(); group++) {
      for (String word : groups.get(group)) {
        byte[] bytes = word.getBytes(StandardCharsets.UTF_8);
        for (int lead = 0; lead < 2; lead++) {
          int hash = hash(bytes[lead], bytes[lead + 1], bytes[lead + 2]);
          used[hash] = true;
          words[hash] =
              new Word(new String(bytes, StandardCharsets.ISO_8859_1), lead, group, words[hash]);
        }
      }
    }
  }

  public BitSet groupsIn(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return groupsIn(bytes, bytes.length);
  }

  /** The groups that have a word in the bytes. */
  BitSet groupsIn(byte[] bytes, int length) {
    BitSet groups = new BitSet();
    for (int i = candidate(bytes, 0, length); i >= 0; i = candidate(bytes, i + 2, length)) {
      Word word = words[hash(bytes[i], bytes[i + 1], bytes[i + 2])];
      for (; word != null; word = word.next()) {
        if (word.isAt(bytes, i - word.lead(), length)) {
          groups.set(word.group());
        }
      }
    }
    return groups;
  }

  /** The hot loop, kept small for the sake of the quick compiler. */
  private int candidate(byte[] bytes, int from, int length) {
    boolean[] table = used;
    int limit = length - 2;
    for (int i = from; i < limit; i += 2) {
      if (table[hash(bytes[i], bytes[i + 1], bytes[i + 2])]) {
        return i;
      }
    }
    return -1;
  }

  private static int hash(int first, int second, int third) {
    return (first << 9 ^ second << 4 ^ third) & ((1 << HASH_BITS) - 1);
  }
}
