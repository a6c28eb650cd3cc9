package dev.evenkeel.plugin.shuffle;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;

/** Java's serialization. The job's own serializer may be a Kryo that refuses unknown classes. */
final class JavaBytes {
  private JavaBytes() {}

  static byte[] write(Serializable value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** Takes the job's classes from the thread's class loader, and the plugin's from its own. */
  static <T> T read(byte[] bytes, Class<T> type) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass wanted)
              throws IOException, ClassNotFoundException {
            String name = wanted.getName();
            return name.matches(".*dev\\.evenkeel\\.plugin\\.(search|shuffle)\\..*")
                    || !name.contains(".")
                ? super.resolveClass(wanted)
                : Class.forName(name, false, Thread.currentThread().getContextClassLoader());
          }
        }) {
      return type.cast(in.readObject());
    }
  }
}
