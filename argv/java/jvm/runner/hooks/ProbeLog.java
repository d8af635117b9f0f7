package argv.runner.hooks;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The notes and checks that the current run has reported through Probe. */
public final class ProbeLog {
  public static final int ID_COUNT = 1 << 16;
  public static final byte PASSED = 1;
  public static final byte FAILED = 2;

  private static final byte[] NO_NOTES = {};
  private static final ByteBuffer NOTES =
      ByteBuffer.allocate(4096 * 16).order(ByteOrder.LITTLE_ENDIAN);

  public static long[] settings = {};

  /** By id: 0, PASSED or FAILED. */
  public static final byte[] CHECK_RESULTS = new byte[ID_COUNT];

  /** The ids that were checked are the first `checkedCount` of these. */
  public static final int[] CHECKED_IDS = new int[ID_COUNT];

  public static int checkedCount;
  private static int noteBytes;

  private ProbeLog() {}

  public static void beginRun() {
    while (checkedCount > 0) CHECK_RESULTS[CHECKED_IDS[--checkedCount]] = 0;
    noteBytes = 0;
  }

  public static void recordNote(int id, double value) {
    if (noteBytes == NOTES.capacity()) return;
    NOTES.putDouble(noteBytes, id).putDouble(noteBytes + 8, value);
    noteBytes += 16;
  }

  public static void recordCheck(int id, boolean holds) {
    if (id < 0 || id >= ID_COUNT) return;
    if (CHECK_RESULTS[id] == 0) CHECKED_IDS[checkedCount++] = id;
    if (CHECK_RESULTS[id] != FAILED) CHECK_RESULTS[id] = holds ? PASSED : FAILED;
  }

  public static byte[] copyNotes() {
    return noteBytes == 0 ? NO_NOTES : Arrays.copyOf(NOTES.array(), noteBytes);
  }
}
