package dev.evenkeel.plugin.ui;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.util.kvstore.KVStore;
import org.apache.spark.util.kvstore.KVStoreIterator;

/**
 * The tab's notes in the store of Spark's UI, which a History Server keeps instead of replaying.
 */
public final class Notes {
  private static final int MAX_STAGES = 500;

  private final KVStore store;

  /** The recoverable time of each note that this has written. */
  private final Map<String, Long> written = new LinkedHashMap<>();

  public Notes(KVStore store) {
    this.store = store;
  }

  /** Keeps a stage that has something to show. Past the limit, the cheapest and oldest goes. */
  void update(StageNote note) {
    try {
      if (note.lostMs > 0 || !note.hotValues.isEmpty() || !note.auto.isEmpty()) {
        store.write(note);
        written.put(note.key, note.recoverableMs);
      } else {
        forget(note.key);
      }
      if (written.size() > MAX_STAGES) {
        forget(Collections.min(written.entrySet(), Map.Entry.comparingByValue()).getKey());
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private void forget(String key) throws Exception {
    if (written.remove(key) != null) {
      store.delete(StageNote.class, key);
    }
  }

  /** Takes what goes before the path of any of the application's pages. */
  public String page(String base) {
    List<StageNote> stages = new ArrayList<>();
    try (KVStoreIterator<StageNote> notes = store.view(StageNote.class).closeableIterator()) {
      notes.forEachRemaining(stages::add);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return new TabPage(base).of(stages);
  }
}
