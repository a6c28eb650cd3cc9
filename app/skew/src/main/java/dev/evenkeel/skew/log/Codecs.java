package dev.evenkeel.skew.log;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.evenkeel.model.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;
import org.xerial.snappy.SnappyInputStream;

/** Unpacks an event log by its first bytes, since a copied log often loses its ending. */
final class Codecs {
  private static final int MAGIC_LENGTH = 8;

  /** The seed of Spark's LZ4CompressionCodec. */
  private static final int LZ4_SEED = 0x9747b28c;

  private Codecs() {}

  static InputStream unpack(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw, 1 << 16);
    in.mark(MAGIC_LENGTH);
    String magic = HexFormat.of().formatHex(in.readNBytes(MAGIC_LENGTH));
    in.reset();
    if (magic.startsWith("28b52ffd")) {
      // Continuous: the last frame of a log that is still being written has no end.
      return new ZstdInputStreamNoFinalizer(in).setContinuous(true);
    } else if (magic.startsWith("1f8b")) {
      return new GZIPInputStream(in, 1 << 16);
    } else if (magic.equals("4c5a34426c6f636b")) {
      // The bounds-checked Java decoder, because the log may come from anywhere.
      return new LZ4BlockInputStream(
          in,
          LZ4Factory.safeInstance().fastDecompressor(),
          XXHashFactory.safeInstance().newStreamingHash32(LZ4_SEED).asChecksum(),
          false);
    } else if (magic.startsWith("82534e41505059")) {
      return new SnappyInputStream(in);
    } else if (magic.startsWith("5a5600") || magic.startsWith("5a5601")) {
      throw Failure.input(
          "The event log is compressed with lzf, which is not read. Set"
              + " spark.eventLog.compression.codec to zstd.");
    }
    return in;
  }
}
