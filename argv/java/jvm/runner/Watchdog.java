package argv.runner;

import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;

/** Waits for a thread that runs a program. Fuel cannot stop a run that hangs inside the JDK. */
final class Watchdog {
  private static final long POLL_MILLIS = 500;
  private static final int MAX_BLOCKED_POLLS = 4;
  private static final int MAX_POLLS = 240;

  private Watchdog() {}

  /**
   * Returns whether `worker` terminated. The wait ends if `progress` does not change while `worker`
   * is blocked or uses `runTimeoutSeconds` of CPU time. After `totalTimeoutSeconds` of CPU time,
   * `onTotalTimeout` is called.
   */
  static boolean awaitTermination(
      Thread worker,
      LongSupplier progress,
      double runTimeoutSeconds,
      double totalTimeoutSeconds,
      Runnable onTotalTimeout)
      throws InterruptedException {
    long lastProgress = -1;
    double lastProgressSeconds = 0;
    for (int pollCount = 0, blockedPollCount = 0; ; pollCount++) {
      worker.join(POLL_MILLIS);
      if (!worker.isAlive()) return true;
      double cpuSeconds =
          ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId()) / 1e9;
      if (cpuSeconds > totalTimeoutSeconds) onTotalTimeout.run();
      if (progress.getAsLong() != lastProgress) {
        lastProgress = progress.getAsLong();
        lastProgressSeconds = cpuSeconds;
        pollCount = blockedPollCount = 0;
      }
      if (worker.getState() != Thread.State.RUNNABLE) blockedPollCount++;
      if (cpuSeconds - lastProgressSeconds > runTimeoutSeconds
          || blockedPollCount > MAX_BLOCKED_POLLS
          || pollCount > MAX_POLLS) return !worker.isAlive();
    }
  }
}
