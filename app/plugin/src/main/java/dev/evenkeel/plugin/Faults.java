package dev.evenkeel.plugin;

import dev.evenkeel.plugin.spark.Facade;
import dev.evenkeel.plugin.waits.Cancelled;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the plugin's faults from the job, and logs each once. */
final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger("dev.evenkeel.plugin");

  /** A fault whose text changes each time must not fill the job's log. */
  private static final int MAX_LINES = 20;

  private final Set<String> said = ConcurrentHashMap.newKeySet();

  interface Step {
    void run() throws Exception;
  }

  /** Returns whether the step had no fault. A cancellation is none, and passes. */
  boolean attempt(String what, Step step) {
    try {
      step.run();
      return true;
    } catch (Cancelled cancelled) {
      throw cancelled;
    } catch (InterruptedException e) {
      throw new Cancelled(e);
    } catch (LinkageError e) {
      failed(what, e.toString());
    } catch (Exception | AssertionError | StackOverflowError e) {
      // The message may quote a row or a plan's literal.
      failed(
          what,
          Facade.kind(e)
              + Stream.of(e.getStackTrace()).findFirst().map(place -> " at " + place).orElse(""));
      LOG.debug("The fault in full", e);
    }
    return false;
  }

  void failed(String what, String why) {
    say("Evenkeel's plugin could not " + what + " (" + why + "). The job goes on as it is.");
  }

  void say(String line) {
    if (said.size() < MAX_LINES && said.add(line)) {
      LOG.warn(line);
    }
  }
}
