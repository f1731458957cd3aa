package rocvet.logs;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.logs.Signature.Kind;

/**
 * Finds the signatures' literal text in raw bytes, without looking at each byte.
 *
 * <p>It hashes six bytes at every fourth position. Any nine bytes hold one such sample, so four
 * entries for each literal are enough to find it at any alignment.
 */
final class LiteralPrefilter {
  /** The shortest literal that is sure to be found. */
  static final int SHORTEST = 9;

  private static final int SAMPLE = 6;
  private static final int STRIDE = 4;
  private static final int SHIFT = 47;
  private static final long LOWER_CASE = 0x2020202020202020L;
  // The shift pushes the two bytes above a sample out of the product.
  private static final long MIX = 0x9e3779b97f4bL << 16;
  private static final long SAMPLE_BITS = (1L << (SAMPLE * Byte.SIZE)) - 1;
  private static final int SURVEYED = 1 << 14;
  private static final int CONTEXT = 48;
  private static final int FIRST_ALLOWANCE = 100;
  private static final int ROUNDS_PER_ALLOWANCE = 16;

  private final List<Literal> literals = new ArrayList<>();
  private final Predicate<Signature> settled;
  private final boolean[] used = new boolean[1 << (Long.SIZE - SHIFT)];
  private final @Nullable Entry[] entries = new Entry[used.length];
  private final RecentLines recent = new RecentLines();
  private int rounds;
  private boolean stale;

  private static final class Literal {
    final Signature signature;
    final byte[] text;
    final Set<Integer> contexts = new HashSet<>();
    int firstSample;

    Literal(Signature signature, String text) {
      this.signature = signature;
      this.text = text.getBytes(StandardCharsets.UTF_8);
      for (int i = 0; i < this.text.length; i++) {
        this.text[i] |= 0x20;
      }
    }
  }

  private record Entry(Literal literal, int offset, long sample, @Nullable Entry next) {}

  /** Stops looking for a signature once it is settled, so that repeats of it cost nothing. */
  LiteralPrefilter(Predicate<Signature> settled) {
    this.settled = settled;
    for (Signature signature : SignatureTable.shipped().signatures()) {
      // A subject is too common a word to look for, and counts only near an error, which is found.
      for (MessagePattern message :
          signature.kind() == Kind.SUBJECT ? List.<MessagePattern>of() : signature.patterns()) {
        String text = message.literal();
        // A terminal's wrapping breaks only one half of a long literal.
        if (text.length() >= 4 * SHORTEST) {
          literals.add(new Literal(signature, text.substring(0, text.length() / 2)));
          literals.add(new Literal(signature, text.substring(text.length() / 2)));
        } else if (text.length() >= SHORTEST) {
          literals.add(new Literal(signature, text));
        }
      }
    }
  }

  /** Reports hits in a range, which is aligned to words and has a margin on each side. */
  void sift(byte[] bytes, long[] words, int from, int to, IntConsumer hits) {
    rounds++;
    if (rounds == 1) {
      literals.removeIf(literal -> settled.test(literal.signature));
      fitTo(bytes, from, Math.min(to, from + SURVEYED));
      index();
    } else if (stale && literals.removeIf(literal -> settled.test(literal.signature))) {
      index();
    }
    stale = false;
    int end = to / Long.BYTES;
    for (int i = skip(words, from / Long.BYTES, end); i < end; i = skip(words, i, end)) {
      int at = i * Long.BYTES;
      int repeatEnd = verify(bytes, at, words[i], hits);
      if (repeatEnd < 0) {
        repeatEnd = verify(bytes, at + STRIDE, words[i] >>> 32 | words[i + 1] << 32, hits);
      }
      i = Math.max(i + 1, repeatEnd / Long.BYTES);
    }
  }

  /** The hot loop, alone in a method so that the quick compiler keeps it in registers. */
  private int skip(long[] words, int from, int end) {
    boolean[] slots = used;
    long word = words[from];
    for (int i = from; i < end; i++) {
      long next = words[i + 1];
      if (slots[slot(word)] || slots[slot(word >>> 32 | next << 32)]) {
        return i;
      }
      word = next;
    }
    return end;
  }

  private static int slot(long sample) {
    return (int) (((sample | LOWER_CASE) * MIX) >>> SHIFT);
  }

  /** Returns where the line ends if it repeats a recent one and can be skipped, or else -1. */
  private int verify(byte[] bytes, int at, long word, IntConsumer hits) {
    long sample = (word | LOWER_CASE) & SAMPLE_BITS;
    boolean asked = false;
    for (Entry entry = entries[slot(word)]; entry != null; entry = entry.next()) {
      int start = at - entry.offset();
      if (entry.sample() == sample && occurs(entry.literal().text, bytes, start)) {
        int repeatEnd = asked ? -1 : recent.endIfRepeated(bytes, start);
        if (repeatEnd >= 0) {
          return repeatEnd;
        }
        asked = true;
        if (isNews(entry.literal(), bytes, start)) {
          hits.accept(start);
          stale = true;
        }
      }
    }
    return -1;
  }

  private static boolean occurs(byte[] text, byte[] bytes, int start) {
    for (int i = text.length - 1; i >= 0; i--) {
      if ((bytes[start + i] | 0x20) != text[i]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether the words around a hit are new, apart from numbers and addresses. The allowance bounds
   * the work on a log that is full of look-alikes, each one different.
   */
  private boolean isNews(Literal literal, byte[] bytes, int start) {
    if (literal.contexts.size() >= FIRST_ALLOWANCE + rounds / ROUNDS_PER_ALLOWANCE) {
      return false;
    }
    int before = letters(bytes, start - 1, -1);
    return literal.contexts.add(31 * before + letters(bytes, start + literal.text.length, 1));
  }

  /** Hashes the nearest letters in the line that are no hexadecimal digits. */
  private static int letters(byte[] bytes, int from, int step) {
    int hash = 0;
    int wanted = CONTEXT / 4;
    for (int i = from, end = from + step * CONTEXT; i != end && bytes[i] != '\n'; i += step) {
      if (bytes[i] > 'f') {
        hash = 31 * hash + bytes[i];
        if (--wanted == 0) {
          break;
        }
      }
    }
    return hash;
  }

  private void index() {
    Arrays.fill(used, false);
    Arrays.fill(entries, null);
    for (Literal literal : literals) {
      int first = literal.firstSample;
      for (int offset = first; offset < first + STRIDE; offset++) {
        long sample = sample(literal.text, offset);
        int slot = slot(sample);
        used[slot] = true;
        entries[slot] = new Entry(literal, offset, sample, entries[slot]);
      }
    }
  }

  private static long sample(byte[] text, int offset) {
    long sample = 0;
    for (int i = SAMPLE - 1; i >= 0; i--) {
      sample = sample << 8 | (text[offset + i] & 0xff);
    }
    return sample;
  }

  /** A long log repeats itself, so a stretch of it shows which samples would hit in vain. */
  private void fitTo(byte[] bytes, int from, int to) {
    short[] seen = new short[used.length];
    for (int i = from; i < to; i++) {
      seen[slot(sample(bytes, i))]++;
    }
    for (Literal literal : literals) {
      literal.firstSample = rarest(literal.text, seen);
    }
  }

  /** The nine bytes that were seen least, and of those the ones with the fewest common letters. */
  private static int rarest(byte[] text, short[] seen) {
    int best = 0;
    int bestScore = Integer.MIN_VALUE;
    for (int start = 0; start + SHORTEST <= text.length; start++) {
      int score = 0;
      for (int i = start + 2; i < start + SHORTEST - 2; i++) {
        score += "etaoinsrlcd".indexOf(text[i]) < 0 ? 1 : 0;
      }
      for (int i = start; i < start + STRIDE; i++) {
        score -= SHORTEST * seen[slot(sample(text, i))];
      }
      if (score > bestScore) {
        best = start;
        bestScore = score;
      }
    }
    return best;
  }
}
