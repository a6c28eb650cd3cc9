package dev.evenkeel.pipeline.publish;

import dev.evenkeel.model.Failure;
import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/**
 * Carries out a {@link Swap}, from its start or from where a dead compaction stopped. Other writers
 * take no lock, so the folder is looked at before each change.
 */
final class Swapping {
  private final Swap swap;
  private final Workspace workspace;
  private final Location folder;
  private final Location remains;
  private final Location mark;

  /** The names of the new files that are in the day's folder, by their numbers. */
  private final Map<Integer, String> placed = new HashMap<>();

  /**
   * For the decision that is stored in {@code remains}.
   *
   * @param mark the file that tells readers that the day is not whole
   */
  Swapping(Swap swap, Workspace workspace, Location output, Location remains, Location mark) {
    this.swap = swap;
    this.workspace = workspace;
    this.remains = remains;
    this.mark = mark;
    folder = output.resolve(swap.folder());
  }

  /** The file for whose sake the day was left as its writer has it, if there is one. */
  Optional<Location> finish() throws IOException {
    findPlaced();
    workspace.write(mark, "");
    for (int i = 0; i < swap.staged().size(); i++) {
      if (!placed.containsKey(i)) {
        workspace.step("replacing " + swap.day());
        Map<String, String> present = present();
        Optional<String> changed = changed(present).or(() -> gone(present));
        if (changed.isPresent() && !hasOverwritten()) {
          return takeBack(changed.get());
        }
        place(i, present);
      }
    }
    workspace.step("removing the old files of " + folder.name());
    Map<String, String> present = present();
    Optional<String> lost =
        placed.values().stream().filter(name -> !present.containsKey(name)).findFirst();
    Optional<String> changed = changed(present).or(() -> lost);
    if (changed.isPresent() && !hasOverwritten() && gone(present).isEmpty()) {
      return takeBack(changed.get());
    }
    List<String> disputed = lost.isPresent() ? List.of(lost.get()) : removeOld(present);
    end();
    if (!disputed.isEmpty()) {
      throw Failure.check(
          "Another writer changed "
              + folder.resolve(disputed.get(0))
              + " when a compaction had already begun to replace that day's files. The change was"
              + " kept, but the day may now hold some rows twice or lack some. Have that writer"
              + " write "
              + swap.day()
              + " again.");
    }
    return Optional.empty();
  }

  private void findPlaced() throws IOException {
    Map<String, String> present = present();
    for (int i = 0; i < swap.staged().size(); i++) {
      String name = present.containsKey(spareName(i)) ? spareName(i) : swap.target(i);
      // On S3 a move is a copy and a deletion, and a kill may have come between the two.
      if (staged(i).status().isEmpty()
          || (present.containsKey(name)
              && !swap.isAsRead(name, present)
              && haveSameBytes(staged(i), folder.resolve(name)))) {
        placed.put(i, name);
      }
    }
  }

  private static boolean haveSameBytes(Location one, Location other) throws IOException {
    try (InputStream a = one.fs().open(one.path());
        InputStream b = other.fs().open(other.path())) {
      return IOUtils.contentEquals(a, b);
    }
  }

  private void place(int number, Map<String, String> present) throws IOException {
    String target = swap.target(number);
    String name =
        present.containsKey(target) && !swap.isAsRead(target, present) ? spareName(number) : target;
    deleteChecksum(name, present);
    staged(number).moveOver(folder.resolve(name));
    placed.put(number, name);
  }

  /** For a new file whose usual name another writer has taken since the decision. */
  private String spareName(int number) {
    return swap.target(number).replace(".parquet", "-" + remains.name() + ".parquet");
  }

  /** Returns those that have changed, which stay. */
  private List<String> removeOld(Map<String, String> present) throws IOException {
    List<String> changed = new ArrayList<>();
    for (String name : old()) {
      if (present.containsKey(name)) {
        workspace.step("removing an old file of " + folder.name());
        Map<String, String> now = Swap.editionsOf(folder.resolve(name).status().stream().toList());
        if (swap.isAsRead(name, now)) {
          deleteChecksum(name, present);
          folder.resolve(name).delete();
        } else if (!now.isEmpty()) {
          changed.add(name);
        }
      }
    }
    return changed;
  }

  /** Hadoop's checksum of an old file would make its readers refuse a new one of that name. */
  private void deleteChecksum(String name, Map<String, String> present) throws IOException {
    if (present.containsKey("." + name + ".crc")) {
      folder.resolve("." + name + ".crc").delete();
    }
  }

  private Optional<Location> takeBack(String changed) throws IOException {
    for (String name : placed.values()) {
      workspace.step("taking back a new file of " + folder.name());
      folder.resolve(name).delete();
    }
    end();
    return Optional.of(folder.resolve(changed));
  }

  private void end() throws IOException {
    mark.delete();
    remains.resolve(Swap.FILE).delete();
  }

  /** The files that were read, and that no new one has taken the place of. */
  private List<String> old() {
    return swap.replaced().stream().filter(name -> !placed.containsValue(name)).toList();
  }

  private boolean hasOverwritten() {
    return placed.values().stream().anyMatch(swap.replaced()::contains);
  }

  private Optional<String> changed(Map<String, String> present) {
    return old().stream()
        .filter(name -> present.containsKey(name) && !swap.isAsRead(name, present))
        .findFirst();
  }

  private Optional<String> gone(Map<String, String> present) {
    return old().stream().filter(name -> !present.containsKey(name)).findFirst();
  }

  private Map<String, String> present() throws IOException {
    return Swap.editionsOf(folder.list());
  }

  private Location staged(int number) {
    return remains.resolve(swap.folder()).resolve(swap.staged().get(number));
  }
}
