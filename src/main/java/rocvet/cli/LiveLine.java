package rocvet.cli;

import rocvet.output.Screen;

/** A line on stderr that says what is running, and is wiped after. Only a terminal gets it. */
public final class LiveLine implements AutoCloseable {
  private final Terminal terminal;
  private final boolean live;
  private int shown;

  public LiveLine(Terminal terminal) {
    this.terminal = terminal;
    live = terminal.isTerminal(2);
  }

  public void show(String doing) {
    close();
    terminal.out().flush();
    if (live) {
      String line = Screen.printable(doing) + " ...";
      shown = line.length();
      terminal.printError(line);
    }
  }

  /** Wipes it. Another can be shown after that. */
  @Override
  public void close() {
    if (shown > 0) {
      terminal.printError("\r" + " ".repeat(shown) + "\r");
      shown = 0;
    }
  }
}
