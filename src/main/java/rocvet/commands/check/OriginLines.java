package rocvet.commands.check;

import rocvet.facts.Origin;
import rocvet.output.Mark;
import rocvet.output.Screen;

/** The lines that open the first screen where what is judged is not simply this machine. */
final class OriginLines {
  private OriginLines() {}

  static void write(Screen screen, Origin origin) {
    Origin.Image image = origin.image();
    if (image != null) {
      screen.status("Image", Mark.NEUTRAL, image.name() + ", with its own Python and variables");
    }
    String node = origin.nodeFile();
    if (node != null) {
      screen.status(
          "Node",
          Mark.NEUTRAL,
          "the GPUs and driver of " + node + ", with the Python and variables from here");
    }
  }
}
