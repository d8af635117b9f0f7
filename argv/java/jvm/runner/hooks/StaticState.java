package argv.runner.hooks;

import argv.shared.RunStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The static state of one loaded program. Its classes have no initializers left for the JVM to run:
 * they are initialized here in every run, at the points and in the order of JLS 12.4. Where the
 * JVM's response to a failed initializer is not emulated, the run stops with the status LIMIT.
 */
public abstract class StaticState {
  private static final byte UNINITIALIZED = 0;
  private static final byte INITIALIZED = 1;
  private static final byte FAILED = 2;

  private static StaticState current;
  private static byte[] states;
  private static final List<Throwable> EMULATED_ERRORS = new ArrayList<>();

  /** By class id: the ids of the classes that are initialized before it. */
  public int[][] prerequisites;

  /** By class: its binary name. */
  public String[] classNames;

  public Class<?>[] enums;

  /** The id of each class in `enums`. */
  public int[] enumIds;

  public Object[] lambdas;
  private byte[] ownStates;

  /** By class in the state FAILED: the cause of its NoClassDefFoundErrors, or null. */
  private Throwable[] failureCauses;

  /** Sets the static fields of a class to their defaults. */
  protected abstract void clearFields(int classId);

  /** Runs the original static initializer of a class. */
  protected abstract void runInitializer(int classId);

  public abstract void runMain(String[] arguments);

  public final void reset() {
    current = this;
    if (ownStates == null) {
      ownStates = new byte[prerequisites.length];
      failureCauses = new Throwable[prerequisites.length];
    }
    Arrays.fill(states = ownStates, UNINITIALIZED);
    Arrays.fill(lambdas, null);
    EMULATED_ERRORS.clear();
    for (Class<?> type : enums) JdkInternals.clearEnumCaches(type);
  }

  public static void ensureInitialized(int classId) {
    if (states[classId] != INITIALIZED) initializeClass(classId);
  }

  /**
   * Called on entry to a constructor. Its class may have failed if reflection or a subclass calls
   * it.
   */
  public static void initializeInConstructor(int classId) {
    if (states[classId] == FAILED) throw stopAtFailure();
    ensureInitialized(classId);
  }

  /** Called for each interface with default methods when a lambda that implements it is linked. */
  public static void initializeForLambda(int classId) {
    try {
      ensureInitialized(classId);
    } catch (Error failure) {
      throw RunState.stopIfLimitError(failure) ? RunState.STOP : stopAtFailure();
    }
  }

  /** Called before a call into the JDK that reads the constants of `type`, which may be null. */
  public static void initializeEnum(Class<?> type) {
    for (int i = 0; i < current.enums.length; i++)
      if (current.enums[i] == type) ensureInitialized(current.enumIds[i]);
  }

  /** Called on entry to an enum's `values`. Reflection would wrap or discard an error from here. */
  public static void initializeInValues(int classId) {
    try {
      ensureInitialized(classId);
    } catch (Error failure) {
      if (RunState.stopIfLimitError(failure)) throw RunState.STOP;
      StackTraceElement[] frames = new Throwable().getStackTrace();
      for (StackTraceElement frame : frames)
        if (frame.getClassName().equals("java.lang.reflect.Method")) throw stopAtFailure();
      throw failure;
    }
  }

  private static Error stopAtFailure() {
    return RunState.stopRun(RunStatus.LIMIT, "a failed class initializer");
  }

  private static void initializeClass(int classId) {
    if (states[classId] == FAILED) {
      Error error =
          new NoClassDefFoundError("Could not initialize class " + current.classNames[classId]);
      if (current.failureCauses[classId] != null) error.initCause(current.failureCauses[classId]);
      throw registerError(error);
    }
    states[classId] = INITIALIZED;
    current.clearFields(classId);
    try {
      for (int prerequisite : current.prerequisites[classId]) ensureInitialized(prerequisite);
      current.runInitializer(classId);
    } catch (Throwable thrown) {
      states[classId] = FAILED;
      RunState.needsCrossCheck = true;
      if (RunState.status != null) throw RunState.STOP;
      DeterminismChecks.checkCaughtException(thrown, true);
      current.failureCauses[classId] = JdkInternals.IS_JDK_8 ? null : summarizeFailure(thrown);
      throw thrown instanceof Error
          ? (Error) thrown
          : registerError(new ExceptionInInitializerError(thrown));
    }
  }

  /** The record of a failed initializer that current JVMs keep. */
  private static Error summarizeFailure(Throwable thrown) {
    String message = JdkInternals.getDetailMessage(thrown);
    String summary = thrown.getClass().getName() + (message == null ? "" : ": " + message);
    String thread = Thread.currentThread().getName();
    return registerError(
        new ExceptionInInitializerError(
            "Exception " + summary + " [in thread \"" + thread + "\"]"));
  }

  private static Error registerError(Error error) {
    EMULATED_ERRORS.add(error);
    return error;
  }

  /** Whether `error` emulates one that the JVM throws for the uninstrumented program. */
  static boolean isEmulatedError(Throwable error) {
    for (Throwable emulated : EMULATED_ERRORS) if (emulated == error) return true;
    return false;
  }

  /**
   * The JVM caches a non-capturing lambda per call site. This returns a new instance in each run.
   */
  public static Object getLambdaInstance(Object shared, int site) throws InstantiationException {
    Object[] lambdas = current.lambdas;
    if (lambdas[site] == null) lambdas[site] = JdkInternals.allocateInstance(shared.getClass());
    return lambdas[site];
  }
}
