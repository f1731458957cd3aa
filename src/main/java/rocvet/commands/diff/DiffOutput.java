package rocvet.commands.diff;

import java.util.List;
import java.util.Objects;
import rocvet.output.Json;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Table;
import rocvet.snapshot.Difference;
import rocvet.text.Words;

/** What {@code rocvet diff} prints. */
final class DiffOutput {
  private static final int WIDEST_SUBJECT = 28;

  /** A pair of values that is longer gets a line each. */
  private static final int LONGEST_PAIR = 64;

  private DiffOutput() {}

  static void text(Screen screen, String first, String second, List<Difference> differences) {
    screen.bold("A").line("  " + first);
    screen.bold("B").line("  " + second);
    Table<Difference> table = new Table<>(differences).left(Difference::subject, WIDEST_SUBJECT);
    Difference.Topic topic = null;
    for (Difference difference : differences) {
      if (difference.topic() != topic) {
        topic = difference.topic();
        screen.end();
        screen.bold(topic.title()).end();
      }
      line(screen, difference, "  " + table.row(difference));
    }
    screen.end();
    screen.line(
        differences.isEmpty()
            ? "They are alike."
            : Words.count(differences.size(), "difference") + ".");
  }

  static void json(Json json, List<Difference> differences) {
    json.put("alike", differences.isEmpty())
        .objects(
            "differences",
            differences,
            (each, difference) ->
                each.put("topic", difference.topic())
                    .put("subject", difference.subject())
                    .put("a", difference.first())
                    .put("b", difference.second()));
  }

  private static void line(Screen screen, Difference difference, String subject) {
    String none = difference.subject().startsWith("$") ? "(not set)" : "(none)";
    String first = Objects.toString(difference.first(), none);
    String second = Objects.toString(difference.second(), none);
    screen.text(subject).painted(Mark.NEUTRAL, "A: ").text(first);
    if (first.length() + second.length() > LONGEST_PAIR) {
      screen.end();
      screen.text(" ".repeat(subject.length()));
    } else {
      screen.text("   ");
    }
    screen.painted(Mark.NEUTRAL, "B: ").line(second);
  }
}
