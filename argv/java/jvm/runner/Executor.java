package argv.runner;

import argv.runner.hooks.BranchTrace;
import argv.runner.hooks.LooseMath;
import argv.runner.hooks.NondetInputs;
import argv.runner.hooks.ProbeLog;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputValue;
import argv.runner.instrument.CompiledProgram;
import argv.runner.instrument.InstrumentedProgram;
import argv.shared.Perturbation;
import argv.shared.RunStatus;
import java.util.List;

/**
 * Runs an instrumented program with the settings in its fields, each time from fresh static state.
 */
public final class Executor {
  public static final int RUN_FUEL = 100;

  private static final int MAX_THREADS = 32;
  private static final String IDENTITY_HASH = "an identity hash";

  public final CompiledProgram program;
  public final InstrumentedProgram instrumented;
  public boolean permissive;
  public boolean assertionsEnabled;
  public Perturbation perturbation;
  public long fuelPerRun;

  /** The fuel of all runs so far, with RUN_FUEL for each. */
  public long fuelSpent;

  /** Why no more runs should be made, or null. */
  public volatile String haltReason;

  /** Read by the watchdog without synchronization; a stale value is harmless. */
  long startedRunCount;

  private int lastHash;
  private boolean identityHashDetected;

  Executor(CompiledProgram program, InstrumentedProgram instrumented) {
    this.program = program;
    this.instrumented = instrumented;
    NondetInputs.sites = instrumented.sites;
    RunState.environmentMembers = program.environmentMembers;
    BranchTrace.setBranches(instrumented.branches);
  }

  /** Returns a source of `inputs`. A missing input becomes the allowed value nearest zero. */
  public static InputSource createReplaySource(List<InputValue> inputs) {
    return (index, site) -> {
      boolean isProvided = index < inputs.size() && inputs.get(index).type == site.type;
      return isProvided
          ? inputs.get(index)
          : site.getDomain().findNearest(InputValue.createZero(site.type));
    };
  }

  /**
   * Runs the program once. The JDK generates identity hashes when it first links code, so a run is
   * reported for one only if every repetition generates one too.
   */
  public RunResult run(InputSource source) {
    RunResult result = runOnce(source);
    for (int repeatCount = 0; needsHashCheck(result) && pollIdentityHashUse(); repeatCount++) {
      if (result.status == RunStatus.LIMIT || result.disallowedMember != null) break;
      if (repeatCount == 3) {
        reportIdentityHash(result);
        break;
      }
      InputSource replaySource = createReplaySource(result.inputs);
      pollIdentityHashUse();
      result = runOnce(replaySource);
    }
    fuelSpent += result.fuelUsed + RUN_FUEL;
    if (result.disallowedMember != null && Thread.activeCount() > MAX_THREADS)
      haltReason = "too many threads";
    return result;
  }

  /** After one report, only a failure needs the check, which decides how it is confirmed. */
  private boolean needsHashCheck(RunResult result) {
    boolean isFailure =
        result.status == RunStatus.ASSERTION || result.status == RunStatus.EXCEPTION;
    return isFailure || !permissive || !identityHashDetected;
  }

  private void reportIdentityHash(RunResult result) {
    identityHashDetected = true;
    result.disallowedMember = IDENTITY_HASH;
    if (permissive) return;
    result.status = RunStatus.OUTSIDE;
    result.detail = IDENTITY_HASH;
    result.fuelUsed = 4 * (result.fuelUsed + RUN_FUEL);
  }

  /**
   * Whether an identity hash was generated since the last call. In this JVM they are sequential.
   */
  private boolean pollIdentityHashUse() {
    int previousHash = lastHash;
    lastHash = System.identityHashCode(new Object());
    return lastHash != previousHash + 1;
  }

  private RunResult runOnce(InputSource source) {
    startedRunCount++;
    RunState.permissive = permissive;
    RunState.assertionsOff = !assertionsEnabled;
    LooseMath.perturbation = perturbation;
    LooseMath.used = false;
    StandardStreams.reset();
    RunState.beginRun(fuelPerRun);
    NondetInputs.beginRun(source);
    ProbeLog.beginRun();
    BranchTrace.beginRun();
    instrumented.staticState.reset();
    try {
      instrumented.staticState.runMain(new String[0]);
    } catch (Throwable thrown) {
      return new RunResult(thrown);
    }
    return new RunResult(null);
  }
}
