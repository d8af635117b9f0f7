package argv.runner.hooks;

import java.util.HashSet;
import java.util.Set;

/** The edges and the throws that the runs of one exhaustion have covered. It costs no fuel. */
public final class EdgeCoverage {
  private static final Set<Long> THROWS = new HashSet<>();

  private static boolean[] covered;

  private static int lastEdge;
  private static boolean increased;
  private static int maxDepth;
  private static boolean deepened;

  private EdgeCoverage() {}

  public static void start(int edgeCount) {
    covered = new boolean[edgeCount];
    THROWS.clear();
    lastEdge = maxDepth = 0;
    increased = deepened = false;
  }

  public static void recordEdge(int id) {
    lastEdge = id;
    if (!covered[id]) covered[id] = increased = true;
  }

  public static void recordEntry(int id) {
    recordEdge(id);
    if (RunState.depth <= maxDepth) return;
    maxDepth = RunState.depth;
    deepened = true;
  }

  /** Throws differ by their class and by the edge that preceded them. */
  public static void recordThrow(Throwable thrown) {
    recordOutcome(thrown.getClass().getName());
  }

  public static void recordOutcome(String outcome) {
    increased |= THROWS.add(((long) outcome.hashCode() << 32) + lastEdge);
  }

  /** Whether coverage has increased since the previous call. */
  public static boolean pollIncrease() {
    boolean result = increased;
    increased = false;
    return result;
  }

  /** Whether the call stack has reached a new maximum depth since the previous call. */
  public static boolean pollNewMaxDepth() {
    boolean result = deepened;
    deepened = false;
    return result;
  }
}
