package rocvet.commands.scan.tree;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds many words at once in undecoded bytes, so that most files are never lexed.
 *
 * <p>It takes the bytes four at a time, as one int, and looks each up in a table. No word slips
 * through, since the table has four such runs of each, one for every way that it can lie. Those of
 * a short word reach beyond it, where any byte will do.
 */
public final class WordFilter {
  public static final int SHORTEST = 4;

  /** With this many bytes to spare after the text, it is searched without a copy. */
  static final int SPARE = Integer.BYTES;

  private static final int HASH_BITS = 15;
  private static final int CHUNK = 1024;

  /** The length of four runs together. */
  private static final int PART = 2 * Integer.BYTES - 1;

  /** The hash takes these bits of a run's first and third byte, and the whole of its second. */
  private static final int OUTER_BITS = 0x3f;

  private static final String COMMON = " _acdeilnorstu";

  /** Is told of each place where a word starts, at least once. */
  public interface Listener {
    void found(int group, int start);
  }

  /**
   * A word that starts that many bytes before its run, in a chain of those with one hash.
   *
   * @param fourth the bits that it gives to {@link #fourths}
   */
  private record Word(String latin1, int lead, int fourth, int group, @Nullable Word next) {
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

  /** For each hash, a bit for each fourth byte that can follow, by its lowest five bits. */
  private final int[] fourths = new int[1 << HASH_BITS];

  private final @Nullable Word[] words = new Word[1 << HASH_BITS];

  public WordFilter(List<List<String>> groups) {
    for (int group = 0; group < groups.size(); group++) {
      for (String word : groups.get(group)) {
        byte[] bytes = word.getBytes(StandardCharsets.UTF_8);
        add(bytes, rarestPart(bytes), group);
      }
    }
  }

  public BitSet groupsIn(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    BitSet groups = new BitSet();
    search(bytes, bytes.length, (group, _) -> groups.set(group));
    return groups;
  }

  void search(byte[] bytes, int length, Listener listener) {
    byte[] text = bytes.length >= length + SPARE ? bytes : Arrays.copyOf(bytes, length + SPARE);
    IntBuffer all = ByteBuffer.wrap(text).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int total = Math.ceilDiv(length, Integer.BYTES);
    int[] runs = new int[Math.min(total, CHUNK)];
    for (int done = 0; done < total; done += CHUNK) {
      int count = Math.min(total - done, CHUNK);
      all.get(runs, 0, count);
      for (int i = candidate(runs, 0, count); i >= 0; i = candidate(runs, i + 1, count)) {
        for (Word word = words[hash(runs[i])]; word != null; word = word.next()) {
          int start = (done + i) * Integer.BYTES - word.lead();
          if (((word.fourth() >>> (runs[i] >>> 24)) & 1) != 0 && word.isAt(text, start, length)) {
            listener.found(word.group(), start);
          }
        }
      }
    }
  }

  /** The hot loop, kept small for the sake of the quick compiler. */
  private int candidate(int[] runs, int from, int count) {
    int[] table = fourths;
    for (int i = from; i < count; i++) {
      int run = runs[i];
      if (((table[hash(run)] >>> (run >>> 24)) & 1) != 0) {
        return i;
      }
    }
    return -1;
  }

  /** Where its runs start. Of equal parts it takes the last, since many words start alike. */
  private static int rarestPart(byte[] word) {
    int best = word.length == SHORTEST ? -1 : 0;
    int least = PART;
    int common = 0;
    for (int i = 0; i < word.length; i++) {
      // A bit for each byte of the part that ends here.
      common = ((common << 1) | (COMMON.indexOf(word[i]) < 0 ? 0 : 1)) & ((1 << PART) - 1);
      if (i + 1 >= PART && Integer.bitCount(common) <= least) {
        least = Integer.bitCount(common);
        best = i + 1 - PART;
      }
    }
    return best;
  }

  private void add(byte[] word, int part, int group) {
    String latin1 = new String(word, StandardCharsets.ISO_8859_1);
    for (int lead = part; lead < part + Integer.BYTES; lead++) {
      boolean before = lead < 0;
      boolean beyond = lead + 2 >= word.length;
      for (int any = before || beyond ? OUTER_BITS : 0; any >= 0; any--) {
        int first = before ? any : word[lead] & 0xff;
        int third = beyond ? any : word[lead + 2] & 0xff;
        int hash = hash(first | ((word[lead + 1] & 0xff) << 8) | (third << 16));
        int fourth = lead + 3 < word.length ? 1 << word[lead + 3] : -1;
        fourths[hash] |= fourth;
        words[hash] = new Word(latin1, lead, fourth, group, words[hash]);
      }
    }
  }

  private static int hash(int run) {
    return ((run & (OUTER_BITS << 16 | 0xff00 | OUTER_BITS)) * 0x9e3779b1) >>> (32 - HASH_BITS);
  }
}
