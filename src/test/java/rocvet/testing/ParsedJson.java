package rocvet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Parsed JSON, which fails on a key that is not there. */
public record ParsedJson(Object value) {

  public static ParsedJson parse(String text) {
    try (var parser = new JsonFactory().createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      var tree = new ParsedJson(read(parser));
      assertThat(parser.nextToken()).as("what follows the object").isNull();
      return tree;
    }
  }

  /**
   * The value at a dotted path such as gpus.0.gfx: a map, list, string, long, double, boolean or
   * null.
   */
  public Object get(String path) {
    var at = value;
    for (var step : path.split("\\.")) {
      if (at instanceof List<?> list) {
        at = list.get(Integer.parseInt(step));
      } else {
        assertThat(((Map<?, ?>) at).containsKey(step)).as("the key %s of %s", step, at).isTrue();
        at = ((Map<?, ?>) at).get(step);
      }
    }
    return at;
  }

  public List<ParsedJson> list(String path) {
    return ((List<?>) get(path)).stream().map(ParsedJson::new).toList();
  }

  /** One key's value in each object of an array. */
  public List<Object> each(String path, String key) {
    return list(path).stream().map(item -> item.get(key)).toList();
  }

  public List<String> keys() {
    return ((Map<?, ?>) value).keySet().stream().map(String::valueOf).toList();
  }

  private static Object read(JsonParser parser) {
    switch (parser.currentToken()) {
      case START_OBJECT -> {
        var map = new LinkedHashMap<String, Object>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          var key = parser.currentName();
          parser.nextToken();
          map.put(key, read(parser));
        }
        return map;
      }
      case START_ARRAY -> {
        var list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(read(parser));
        }
        return list;
      }
      default -> {
        return switch (parser.currentToken()) {
          case VALUE_NUMBER_INT -> (Object) parser.getLongValue();
          case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
          case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
          case VALUE_NULL -> null;
          default -> parser.getString();
        };
      }
    }
  }
}
