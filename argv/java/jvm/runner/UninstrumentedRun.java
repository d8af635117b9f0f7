package argv.runner;

import argv.runner.hooks.NondetInputs;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputValue;
import argv.shared.RunStatus;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of the classes as javac wrote them, in a new class loader and a new thread with the
 * default stack size. Assertions and class initialization are the JVM's own.
 */
class UninstrumentedRun {
  private static final double RUN_SECONDS = 20;

  /** The threads that earlier runs of this JVM left suspended. */
  static int suspendedThreadCount;

  final Map<String, byte[]> classes;
  Throwable thrown;

  private final List<InputValue> inputs;
  private final boolean assertionsEnabled;

  UninstrumentedRun(
      Map<String, byte[]> classes, List<InputValue> inputs, boolean assertionsEnabled) {
    this.classes = classes;
    this.inputs = inputs;
    this.assertionsEnabled = assertionsEnabled;
  }

  /**
   * Runs the program. A stop, such as a failed assumption, is normally thrown. With `suspendAtStop`
   * it suspends the thread permanently, so that no handler of the program can observe it.
   */
  final RunResult execute(boolean suspendAtStop) {
    Thread supervisor = Thread.currentThread();
    Thread worker = new Thread(this::runMain, "main");
    RunState.stopListener = suspendAtStop ? () -> suspendWorker(worker, supervisor) : null;
    worker.start();
    try {
      if (!Watchdog.awaitTermination(worker, () -> 0, RUN_SECONDS, RUN_SECONDS, () -> {})) {
        RunState.stopListener = null;
        RunState.stopRun(RunStatus.LIMIT, "time");
      }
    } catch (InterruptedException exception) {
      suspendedThreadCount++;
    }
    if (thrown instanceof AssertionError) RunState.assertionError = thrown;
    return new RunResult(thrown, false);
  }

  private static void suspendWorker(Thread worker, Thread supervisor) {
    if (Thread.currentThread() != worker) return;
    supervisor.interrupt();
    for (; ; Thread.interrupted()) LockSupport.park();
  }

  InputValue getInput(int index, InputSite site) {
    if (index < inputs.size() && inputs.get(index).type == site.type) return inputs.get(index);
    throw RunState.stopRun(
        RunStatus.OTHER, "it asks for a " + site.type.javaName + " as input " + (index + 1));
  }

  void runMain() {
    StandardStreams.resetForUninstrumentedRun();
    RunState.beginRun(Long.MAX_VALUE);
    NondetInputs.beginRun(this::getInput);
    ClassLoader loader = new ProgramLoader(classes, false);
    loader.clearAssertionStatus();
    loader.setDefaultAssertionStatus(assertionsEnabled);
    try {
      Method main = Class.forName("Main", true, loader).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[0]);
    } catch (InvocationTargetException wrapper) {
      thrown = wrapper.getCause();
    } catch (Throwable startupFailure) {
      thrown = startupFailure;
    }
  }
}
