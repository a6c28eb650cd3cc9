package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
  private static final String RUN = "run trips --input in --zones z --output out ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "run > Commands:",
        "downlod > Did you mean: evenkeel download",
        "run trips > Missing required options",
        RUN + "--period January > is not a period",
        RUN + "--period 2024-01 --max-dropped-share 20 > such as 0.2 for 20%",
        RUN + "--period 2024-01 --drop everything > zero_passengers",
        "generate trips --rows 0 --period 2024-01 --out x > --rows is 0"
      })
  void aWrongCallSaysWhatIsWrong(String call, String message) {
    Call.of(call).failed(2, message);
  }

  @Test
  void aMistypedSecretIsNotEchoed() {
    assertThat(Call.of(RUN + "--period 2024-01 --cnf spark.hadoop.fs.s3a.secret.key=hunter2").err())
        .contains("--cnf")
        .doesNotContain("hunter2");
  }

  @Test
  void everyCommandHasHelpWithItsOwnExample() {
    Deque<CommandLine> commands = new ArrayDeque<>(Main.commandLine().getSubcommands().values());
    while (!commands.isEmpty()) {
      CommandLine command = commands.remove();
      commands.addAll(command.getSubcommands().values());
      String name = command.getCommandSpec().qualifiedName();
      assertThat(Call.of(name.substring("evenkeel ".length()) + " --help").succeeded().out())
          .containsPattern("(?s)Examples:.*" + name);
    }
  }
}
