package dev.evenkeel.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** PostgreSQL on loopback. The user "open" needs no password, and "guarded" needs one. */
public final class Postgres implements AutoCloseable {
  public static final String PASSWORD = "only-for-tests";

  private final Path programs = requireNonNull(Programs.find("initdb").toRealPath().getParent());
  private final int port = Programs.freePort();
  private final Path data;

  public Postgres(Path dir) throws IOException {
    data = dir.resolve("postgres");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    run(
        "initdb",
        "--no-sync",
        "--username=open",
        "--auth=trust",
        "--encoding=UTF8",
        "--locale=C",
        "-D",
        data.toString());
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all open 127.0.0.1/32 trust\nhost all guarded 127.0.0.1/32 scram-sha-256\n");
    start();
    query("CREATE ROLE guarded LOGIN SUPERUSER PASSWORD '" + PASSWORD + "'");
  }

  public String url(String user) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + user;
  }

  /** The statement's rows, each as its values joined by "|". */
  public List<String> query(String sql) {
    return Duck.query(url("open"), new Properties(), sql);
  }

  public void start() {
    run(
        "pg_ctl",
        "start",
        "-D",
        data.toString(),
        "-l",
        data.resolve("log").toString(),
        "-o",
        "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off");
  }

  /** Ends it at once, as a crash would. */
  @Override
  public void close() {
    run("pg_ctl", "stop", "-D", data.toString(), "--mode=immediate");
  }

  private void run(String program, String... args) {
    // The server refuses to run as root.
    List<String> command =
        new ArrayList<>(
            System.getProperty("user.name").equals("root")
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(args));
    Programs.failureOf(command)
        .ifPresent(
            output -> {
              throw new AssertionError(program + ": " + output);
            });
  }
}
