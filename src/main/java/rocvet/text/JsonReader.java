package rocvet.text;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.jr.ob.JSON;

/** Reads JSON as a tree of maps, lists, strings, longs, other numbers, booleans and nulls. */
public final class JsonReader {
  /** For other programs' files, with room for a notebook and its pictures. */
  public static final JsonReader FILES = new JsonReader("the file", 500, 10_000_000, 100_000_000);

  private final String subject;
  private final StreamReadConstraints limits;
  private final JSON json;

  /** Complaints begin with the subject, such as "the snapshot". */
  public JsonReader(String subject, int deepest, int mostTokens, int longestString) {
    this.subject = subject;
    limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(deepest)
            .maxTokenCount(mostTokens)
            .maxStringLength(longestString)
            .maxNameLength(longestString)
            .build();
    json =
        JSON.builder(JsonFactory.builder().streamReadConstraints(limits).build())
            .disable(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS, JSON.Feature.USE_DEFERRED_MAPS)
            .build();
  }

  /** The first value in the text, or a BadInputException. Of two equal keys, the last counts. */
  public @Nullable Object read(String text) {
    try {
      return withLongs(json.anyFrom(text));
    } catch (JacksonException e) {
      throw new BadInputException(subject + " " + fault(e, text.stripTrailing()));
    }
  }

  /** Nothing if the text is damaged, for a file that may as well be missing. */
  public Optional<Object> tryRead(String text) {
    try {
      return Optional.ofNullable(read(text));
    } catch (BadInputException e) {
      return Optional.empty();
    }
  }

  /** The value that the keys lead to, if there is one of that type. */
  public static <T> Optional<T> at(@Nullable Object tree, Class<T> type, String... keys) {
    Object value = tree;
    for (String key : keys) {
      value = value instanceof Map<?, ?> object ? object.get(key) : null;
    }
    return Optional.ofNullable(value).filter(type::isInstance).map(type::cast);
  }

  /** Gives whole numbers one type. A tool that has only doubles writes 1 as 1.0. */
  @SuppressWarnings("unchecked") // Jackson's maps and lists hold any value.
  private static @Nullable Object withLongs(@Nullable Object tree) {
    if (tree instanceof Map<?, ?> object && !object.isEmpty()) {
      ((Map<String, @Nullable Object>) object).replaceAll((_, value) -> withLongs(value));
    } else if (tree instanceof List<?> items && !items.isEmpty()) {
      ((List<@Nullable Object>) items).replaceAll(JsonReader::withLongs);
    } else if (tree instanceof Integer
        || (tree instanceof Double real && real == Math.rint(real) && Math.abs(real) <= 0x1p53)) {
      return ((Number) tree).longValue();
    }
    return tree;
  }

  private String fault(JacksonException e, String text) {
    if (e instanceof StreamConstraintsException) {
      // Jackson has one exception for all its limits.
      return String.valueOf(e.getMessage()).contains("nesting depth")
          ? "is nested more than " + limits.getMaxNestingDepth() + " deep"
          : "is too large: it has more than "
              + limits.getMaxTokenCount()
              + " JSON tokens, or a value that is too long";
    }
    long at = e.getLocation() == null ? -1 : e.getLocation().getCharOffset();
    // A word that is cut, such as fals, is reported at its start.
    return e instanceof UnexpectedEndOfInputException
            || (!text.endsWith("}") && at >= text.length() - "false".length())
        ? "is cut short; copy it again, to its end"
        : "is damaged: it is not valid JSON" + (at < 0 ? "" : " at its character " + (at + 1));
  }
}
