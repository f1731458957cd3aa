package rocvet.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShebangTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#!/bin/bash -l~python a.py`                    | true  |
          `#! /usr/bin/env -S zsh -e`                     | true  |
          `#!/opt/python/bin/bash`                        | true  |
          `#!/usr/bin/tcsh`                               | false |
          `python a.py`                                   | false |
          `#!/home/sh/venv/bin/python3.12 -u`             | false | /home/sh/venv/bin/python3.12
          `#!/usr/bin/env python3`                        | false | python3
          `#!/usr/bin/env /v/bin/python`                  | false | /v/bin/python
          `#!/bin/sh~'''exec' "/my env/bin/python" "$0"`  | false | /my env/bin/python
          """)
  void theInterpreterIsFound(String script, boolean shell, String python) {
    var text = script.replace("~", "\n") + "\n";
    assertThat(Shebang.namesShell(text)).isEqualTo(shell);
    assertThat(Shebang.python(text).orElse(null)).isEqualTo(python);
  }
}
