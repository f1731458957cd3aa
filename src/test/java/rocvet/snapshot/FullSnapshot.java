package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import rocvet.facts.GfxTarget;
import rocvet.facts.PciAddress;
import rocvet.facts.TargetId;
import rocvet.facts.Version;

/** A snapshot with a value in every component of every record, so a new fact is in it unasked. */
final class FullSnapshot {
  /** Over the rounds each enum takes each constant, and no two flags always agree. */
  static final int ROUNDS = 12;

  /** Components whose forms take only certain texts. */
  private static final Map<String, Object> PARTICULAR =
      Map.of(
          "missingHeaders",
          List.of("hip/hip_runtime.h"),
          "conda",
          "mamba",
          "command",
          "apptainer exec --rocm --bind /opt/rocvet 'it'\\''s.sif' /opt/rocvet/bin/rocvet check");

  private int counter;
  private final int round;

  private FullSnapshot(int round) {
    this.round = round;
  }

  static Snapshot of(int round) throws ReflectiveOperationException {
    return (Snapshot) new FullSnapshot(round).value(Snapshot.class, null);
  }

  /** A value that no other component has, and that is nobody's default. */
  private Object value(Type type, Type argument) throws ReflectiveOperationException {
    int number = ++counter;
    if (type instanceof TypeVariable<?>) {
      return value(argument, null);
    }
    if (type instanceof ParameterizedType generic) {
      var raw = generic.getRawType();
      var parts = generic.getActualTypeArguments();
      if (raw == Map.class) {
        return Map.of(value(parts[0], null), value(parts[1], null));
      }
      return raw == List.class
          ? List.of(value(parts[0], null))
          : raw == Set.class ? Set.of(value(parts[0], null)) : value(raw, parts[0]);
    }
    var kind = (Class<?>) type;
    return switch (kind.getSimpleName()) {
      case "String" -> number + "v";
      case "int", "Integer" -> number;
      case "long", "Long" -> (long) number << 32;
      case "boolean", "Boolean" -> round < 2 ? round == 0 : (number >> (round - 2) & 1) == 0;
      case "Path" -> Path.of("/folder/" + number);
      case "Version" -> Version.of("1." + number);
      case "TargetId" -> new TargetId("gfx90a:v" + number);
      case "GfxTarget" -> GfxTarget.of("gfx1151");
      case "PciAddress" -> new PciAddress(number, 3, 2, 1);
      default ->
          kind.isEnum()
              ? kind.getEnumConstants()[round % kind.getEnumConstants().length]
              : record(kind, argument);
    };
  }

  private Object record(Class<?> kind, Type argument) throws ReflectiveOperationException {
    assertThat(kind.isRecord()).as("%s is a record or a plain value", kind).isTrue();
    var values = new ArrayList<>();
    for (var part : kind.getRecordComponents()) {
      values.add(
          PARTICULAR.containsKey(part.getName())
              ? PARTICULAR.get(part.getName())
              : value(part.getGenericType(), argument));
    }
    return kind.getDeclaredConstructor(
            Stream.of(kind.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class[]::new))
        .newInstance(values.toArray());
  }
}
