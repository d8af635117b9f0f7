package argv.runner;

import argv.runner.hooks.LooseMath;
import argv.runner.hooks.NondetInputs;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputValue;
import argv.shared.RunStatus;
import java.util.List;
import java.util.Map;

/** The result of a run, copied from the hooks' state as soon as the run ends. */
public final class RunResult {
  private static final int THROW_FUEL = 500;

  public final List<InputValue> inputs = NondetInputs.values;
  public final boolean usedLooseMath = LooseMath.used;
  public final boolean assertionFailed;

  /** Whether anything was thrown, possibly by the condition of an assertion. */
  public final boolean threw;

  public RunStatus status;
  public String detail = RunState.detail;
  public long fuelUsed;

  /** The first disallowed member that a permissive run used, or null. */
  String disallowedMember = RunState.disallowedMember;

  private final Throwable thrown;

  RunResult(Throwable uncaught) {
    this(uncaught, true);
  }

  /** Unless the classes are `instrumented`, the JVM itself reports failed class initializers. */
  RunResult(Throwable uncaught, boolean instrumented) {
    boolean fromInitializer =
        !instrumented
            && (uncaught instanceof ExceptionInInitializerError
                || uncaught instanceof NoClassDefFoundError);
    boolean stopped =
        RunState.status != null
            || uncaught != null && !fromInitializer && RunState.stopIfLimitError(uncaught);
    thrown = stopped ? null : uncaught;
    status = stopped ? RunState.status : classifyThrowable(uncaught);
    detail = thrown == null ? RunState.detail : thrown.getClass().getName();
    assertionFailed = RunState.assertionFailed || thrown instanceof AssertionError;
    threw = thrown != null || RunState.handlerExecuted;
    fuelUsed = RunState.getFuelUsed() + (thrown == null ? 0 : THROW_FUEL);
  }

  private static RunStatus classifyThrowable(Throwable thrown) {
    if (thrown == null) return RunStatus.OK;
    if (thrown == RunState.assertionError) return RunStatus.ASSERTION;
    return thrown instanceof RuntimeException ? RunStatus.EXCEPTION : RunStatus.OTHER;
  }

  /**
   * A PathResult of argv.verdicts.runs. Only instrumented code tells a failed assert statement from
   * another AssertionError, so both have the same ending here.
   */
  Map<Object, Object> summarize() {
    RunStatus comparableStatus = thrown instanceof AssertionError ? RunStatus.ASSERTION : status;
    return Json.createObject(
        "ending", comparableStatus, "detail", detail, "input_count", inputs.size());
  }

  /** The fields of a Run (see argv.verdicts.runs). `sourcePaths` is keyed by class name. */
  Map<Object, Object> describe(Map<String, String> sourcePaths) {
    Map<Object, Object> fields =
        Json.createObject(
            "ending",
            status,
            "inputs",
            inputs,
            "fuel",
            fuelUsed,
            "assertion_failed",
            assertionFailed,
            "detail",
            detail);
    if (disallowedMember != null) fields.put("outside", disallowedMember);
    for (StackTraceElement frame : getStackFrames(thrown)) {
      if (!sourcePaths.containsKey(frame.getClassName()) || frame.getLineNumber() < 0) continue;
      fields.put("file", sourcePaths.get(frame.getClassName()));
      fields.put("line", frame.getLineNumber());
      break;
    }
    return fields;
  }

  /** The program may have overridden getStackTrace. */
  static StackTraceElement[] getStackFrames(Throwable thrown) {
    try {
      if (thrown != null) return thrown.getStackTrace().clone();
    } catch (Throwable exception) {
      // report no frames
    }
    return new StackTraceElement[0];
  }
}
