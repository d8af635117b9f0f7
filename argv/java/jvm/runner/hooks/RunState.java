package argv.runner.hooks;

import argv.shared.RunStatus;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;

/** The state of the run in progress, and the limits that instrumented code checks against it. */
public final class RunState {
  private static final int MAX_DEPTH = 4000;
  private static final int CATCH_FUEL = 300;
  private static final int UNWIND_FUEL = 100;
  private static final String HEADLESS_EXCEPTION = "java.awt.HeadlessException";

  /** Ends a run. The program cannot catch it, and `status` remains set even if the JDK does. */
  public static final class StopError extends Error {
    private static final long serialVersionUID = 1;

    private StopError() {
      super(null, null, false, false);
    }
  }

  public static final StopError STOP = new StopError();

  public static long fuel;
  public static int depth;
  public static boolean assertionsOff;

  /** Whether the run may continue after it uses a member that is not on the allow-list. */
  public static boolean permissive;

  /** The members whose results depend on the environment. They stop even a permissive run. */
  public static Set<String> environmentMembers;

  /** Called at each stop before it is thrown, or null. */
  public static Runnable stopListener;

  public static boolean assertionFailed;

  /** The error of the assert statement that failed last. */
  public static Throwable assertionError;

  /** Whether a handler of the program ran, or one of the JDK may have. */
  public static boolean handlerExecuted;

  /**
   * Whether the run could observe what instrumentation does not preserve: the message of a
   * NullPointerException, or the state of classes after a failed initializer.
   */
  public static boolean needsCrossCheck;

  /**
   * The first exception that the program caught and that the JVM itself may have thrown, or null.
   */
  static Throwable firstImplicitException;

  public static RunStatus status;
  public static String detail;

  /** The first member off the allow-list that the run used, or null. */
  public static String disallowedMember;

  /** Whether this JVM's state could affect later programs. */
  public static boolean restartRequired;

  private static long initialFuel;
  private static long fuelUsedAtStop;
  private static int maxDepth;

  private RunState() {}

  public static void beginRun(long fuelLimit) {
    fuel = initialFuel = fuelLimit;
    depth = 0;
    maxDepth = (int) Math.min(MAX_DEPTH, 64 + fuelLimit / 64);
    assertionFailed = handlerExecuted = needsCrossCheck = false;
    assertionError = firstImplicitException = null;
    status = null;
    detail = "";
    disallowedMember = null;
  }

  /** The fuel that the current run has used. */
  public static long getFuelUsed() {
    return status == null ? initialFuel - fuel : fuelUsedAtStop;
  }

  public static StopError stopRun(RunStatus stopStatus, String reason) {
    if (status == null) {
      fuelUsedAtStop = initialFuel - fuel + (long) UNWIND_FUEL * depth;
      status = stopStatus;
      detail = reason;
    }
    fuel = -1;
    if (stopListener != null) stopListener.run();
    return STOP;
  }

  public static void consumeFuel() {
    if (--fuel < 0) throw stopRun(RunStatus.LIMIT, "fuel");
  }

  /** Returns the depth that the method restores when it returns. */
  public static int enterMethod() {
    if (--fuel < 0 || depth >= maxDepth) throw stopAtLimit();
    return depth++;
  }

  private static StopError stopAtLimit() {
    return stopRun(RunStatus.LIMIT, fuel < 0 ? "fuel" : "stack");
  }

  /** Called before each handler of the program. */
  public static void enterHandler(Throwable thrown, int outerDepth, boolean isRead) {
    if (status != null || stopIfLimitError(thrown)) throw STOP;
    depth = outerDepth + 1;
    handlerExecuted = true;
    fuel -= CATCH_FUEL;
    DeterminismChecks.checkCaughtException(thrown, isRead);
  }

  /** Called when `thrown` leaves a method that the JDK may have called. */
  public static void recordThrow(Throwable thrown) {
    if (status != null) return;
    handlerExecuted = true;
    DeterminismChecks.checkCaughtException(thrown, false);
  }

  /**
   * Stops the run and returns true if `thrown` reports a resource limit, a linkage failure or a
   * missing display.
   */
  public static boolean stopIfLimitError(Throwable thrown) {
    Throwable unwrapped =
        thrown.getClass() == InvocationTargetException.class ? thrown.getCause() : thrown;
    if (unwrapped != null && unwrapped.getClass().getName().equals(HEADLESS_EXCEPTION)) {
      stopRun(RunStatus.OUTSIDE, "a display");
      return true;
    }
    boolean isLinkageFailure =
        thrown instanceof LinkageError && !StaticState.isEmulatedError(thrown);
    if (!isLinkageFailure && !(thrown instanceof VirtualMachineError)) return false;
    restartRequired |= isLinkageFailure;
    String limitName = thrown instanceof StackOverflowError ? "stack" : "memory";
    stopRun(RunStatus.LIMIT, isLinkageFailure ? thrown.getClass().getName() : limitName);
    return true;
  }

  public static void chargeAllocation(int length) {
    chargeFuel(length / 8, "memory");
  }

  /** Called with the product of the dimensions so far, and the next one. */
  public static long chargeAllocation(long elementCount, int length) {
    long product = Math.min(elementCount * Math.max(length, 0), Integer.MAX_VALUE);
    chargeFuel(product / 4, "memory");
    return product;
  }

  /**
   * Called with an exponent, shift or scale of a big number, whose cost is superlinear in `amount`.
   */
  public static void chargeQuadratic(int amount) {
    chargeFuel((long) amount * amount / 512, "fuel");
  }

  /** Charges for a `result` of the JDK according to its size. */
  public static void chargeResult(Object result) {
    Class<?> type = result == null ? null : result.getClass(); // a subclass would run its overrides
    if (type == String.class) {
      fuel -= ((String) result).length() / 4;
    } else if (type == BigInteger.class) {
      chargeQuadratic(((BigInteger) result).bitLength() / 8);
    } else if (type == BigDecimal.class) {
      chargeQuadratic(((BigDecimal) result).precision() / 2);
      chargeQuadratic(((BigDecimal) result).scale() / 2);
    }
  }

  private static void chargeFuel(long amount, String limitName) {
    if (amount > fuel) throw stopRun(RunStatus.LIMIT, limitName);
    fuel -= Math.max(amount, 0);
  }

  public static void reportDisallowedUse(String member) {
    if (!permissive || environmentMembers.contains(member))
      throw stopRun(RunStatus.OUTSIDE, member);
    if (disallowedMember == null) disallowedMember = member;
  }

  public static void stopAtExit() {
    throw stopRun(RunStatus.OTHER, "exit");
  }
}
