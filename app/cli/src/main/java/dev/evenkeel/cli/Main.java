package dev.evenkeel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.evenkeel.exporter.RunLabels;
import dev.evenkeel.jobs.trips.Rule;
import dev.evenkeel.jobs.trips.Service;
import dev.evenkeel.model.Durations;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.FaultLog;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Secrets;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.model.Version;
import dev.evenkeel.pipeline.input.DateOrder;
import dev.evenkeel.pipeline.publish.Format;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;

/** The entry point: parses the call, runs the command, and turns a failure into an exit code. */
@Command(
    name = "evenkeel",
    scope = CommandLine.ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionLine.class,
    usageHelpWidth = 100,
    sortOptions = false,
    abbreviateSynopsis = true,
    synopsisSubcommandLabel = "COMMAND",
    descriptionHeading = "%n",
    parameterListHeading = "%n",
    optionListHeading = "%nOptions:%n",
    commandListHeading = "%nCommands:%n",
    footerHeading = "%nExamples:%n",
    description = "Runs periodic Spark batch jobs and keeps them free of skew.",
    footer = {
      "  evenkeel demo",
      "  evenkeel submit -- job.py",
      "  evenkeel download --service green --period 2025-11 --out tlc",
      "  evenkeel run trips --period 2025-11 --input tlc --zones tlc/taxi_zone_lookup.csv --output"
          + " out",
      "",
      "Exit codes: 0 done, 1 the run or the cluster failed, 2 wrong call,",
      "            3 input missing, unreadable or refused, 4 a check failed"
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          SubmitCommand.class,
          RunCommand.class,
          DownloadCommand.class,
          GenerateCommand.class,
          AnalyzeCommand.class,
          SizeCommand.class,
          CompactCommand.class,
          RollbackCommand.class,
          ExpireCommand.class,
          StatusCommand.class,
          LogsCommand.class,
          ExplainCommand.class,
          RerunCommand.class,
          BackfillCommand.class,
          FixesCommand.class,
          AcceptCommand.class,
          HistoryCommand.class,
          CleanCommand.class,
          DoctorCommand.class,
          RemoveCommand.class,
          ExportCommand.class,
          ScheduleCommand.class,
          MonitorCommand.class);

  @Mixin private ClusterFlags cluster;

  private Main() {}

  ClusterFlags cluster() {
    return cluster;
  }

  public static void main(String[] args) {
    int code =
        execute(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args);
    // Java 17 cannot close an HttpClient, and on exit waits 300 ms for its thread.
    Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().endsWith("-SelectorManager"))
        .forEach(Thread::interrupt);
    System.exit(code);
  }

  /** Runs one call in this process and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    try {
      return commandLine(args).setOut(out).setErr(err).execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Knows only the command that the call begins with, if any: reading all takes 0.15 s. */
  static CommandLine commandLine(String... args) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                command ->
                    args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    CommandLine main = new CommandLine(new Main());
    for (Class<?> command : named.isEmpty() ? COMMANDS : named) {
      main.addSubcommand(command == RunCommand.class ? RunCommand.create() : command);
    }
    return main.setExpandAtFiles(false)
        .registerConverter(Duration.class, converter(Durations::parse))
        .registerConverter(RunLabels.Trigger.class, oneOf(RunLabels.Trigger.values()))
        .registerConverter(Strategy.class, oneOf(Strategy.values()))
        .registerConverter(Format.class, oneOf(Format.values()))
        .registerConverter(Path.class, converter(Main::localPath))
        .registerConverter(Service.class, oneOf(Service.values()))
        .registerConverter(Rule.class, oneOf(Rule.values()))
        .registerConverter(DateOrder.class, oneOf(DateOrder.values()))
        .registerConverter(Period.class, converter(text -> Period.parse(text).inDays()))
        .setParameterExceptionHandler((error, given) -> wrongCall(error))
        .setExecutionExceptionHandler((error, command, parsed) -> failed(error, command));
  }

  private static Path localPath(String text) {
    if (EventLogs.isOnS3(text)) {
      throw Failure.call("it takes a path on a disk, not one on S3");
    }
    return EventLogs.onDisk(text);
  }

  /** Takes a constant in any letter case, and lists the choices as the docs spell them. */
  private static <E extends Enum<E>> CommandLine.ITypeConverter<E> oneOf(E[] choices) {
    return text ->
        Stream.of(choices)
            .filter(choice -> choice.name().equalsIgnoreCase(text))
            .findFirst()
            .orElseThrow(
                () ->
                    new CommandLine.TypeConversionException(
                        "'"
                            + text
                            + "' is not one of "
                            + Arrays.toString(choices).toLowerCase(Locale.ROOT)));
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text);
      } catch (Failure e) {
        CommandLine.TypeConversionException refused =
            new CommandLine.TypeConversionException(e.getMessage());
        refused.initCause(e);
        throw refused;
      }
    };
  }

  private static int wrongCall(ParameterException error) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    if (String.valueOf(error.getMessage()).startsWith("Missing required subcommand")) {
      command.usage(err);
    } else {
      // An unknown argument is echoed, and may be a mistyped setting that holds a secret.
      complain(Secrets.redact(String.valueOf(error.getMessage())), err);
      CommandLine.UnmatchedArgumentException.printSuggestions(error, err);
      err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
    }
    return Failure.Kind.CALL.exitCode();
  }

  private static int failed(Exception error, CommandLine command) {
    Failure failure =
        Failure.within(error).orElseGet(() -> Failure.run("The command failed", error));
    if (System.getenv("EVENKEEL_DEBUG") != null) {
      error.printStackTrace(command.getErr());
    }
    complain(failure.getMessage(), command.getErr());
    return failure.kind().exitCode();
  }

  /** Ends the process at once, for a failure outside the command's own thread. */
  static void abort(Failure failure, PrintWriter err) {
    try {
      complain(failure.getMessage(), err);
    } finally {
      Runtime.getRuntime().halt(failure.kind().exitCode());
    }
  }

  /** In a pod the message also goes to the termination log, from where status shows it. */
  private static void complain(String message, PrintWriter err) {
    String line = "evenkeel: " + Figures.shorten(message, 2000);
    err.println(line);
    String file = System.getenv("EVENKEEL_ERROR_FILE");
    if (file != null) {
      new FaultLog(err::println)
          .attempt("write " + file, () -> Files.writeString(Path.of(file), line + "\n"));
    }
  }

  /** For the commands about runs, which also know hours and weeks. The others take whole days. */
  static final class AnyPeriod implements CommandLine.ITypeConverter<Period> {
    @Override
    public Period convert(String text) throws Exception {
      return converter(Period::parse).convert(text);
    }
  }

  static final class VersionLine implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"evenkeel " + Version.CURRENT};
    }
  }
}
