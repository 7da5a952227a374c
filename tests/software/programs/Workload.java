import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

// Compiled code, collections, native memory, a child, and the faults that a JVM takes on purpose.
public class Workload {
  static int descend(int depth) {
    return descend(depth + 1) + 1;
  }

  static int countNulls(String[] words) {
    int nulls = 0;
    for (int turn = 0; turn < 2_000_000; turn++) {
      try {
        words[turn % words.length].length();
      } catch (NullPointerException expected) {
        nulls++;
      }
    }
    return nulls;
  }

  static int compressedSize(int seed) {
    ByteBuffer input = ByteBuffer.allocateDirect(8192);
    while (input.hasRemaining()) input.putInt(seed * input.position() % 97);
    Deflater deflater = new Deflater();
    deflater.setInput(input.flip());
    deflater.finish();
    int size = deflater.deflate(new byte[16384]);
    deflater.end();
    return size;
  }

  public static void main(String[] arguments) throws Exception {
    Map<Integer, String> table = new ConcurrentHashMap<>();
    Thread[] threads = new Thread[8];
    for (int index = 0; index < threads.length; index++) {
      threads[index] = new Thread(() -> {
        for (int key = 0; key < 100_000; key++) table.put(key % 50_000, "value " + key % 50_000);
        try {
          descend(0);
        } catch (StackOverflowError expected) {
          System.out.println("overflowed");
        }
      });
      threads[index].start();
    }
    for (Thread thread : threads) thread.join();
    System.out.println(table.hashCode());

    String[] words = IntStream.range(0, 50_000).mapToObj(table::get).toArray(String[] ::new);
    words[49_999] = null;
    System.out.println(countNulls(words));
    System.out.println(IntStream.range(0, 500).parallel().map(Workload::compressedSize).sum());
    System.gc();
    System.out.println(new ProcessBuilder("sh", "-c", "exit 7").start().waitFor());
  }
}
