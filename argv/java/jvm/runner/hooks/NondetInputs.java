package argv.runner.hooks;

import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.util.ArrayList;
import java.util.List;

/** The nondet calls of the run in progress. */
public final class NondetInputs {
  private static final int INPUT_FUEL = 10;
  private static final InputSite[] UNCONSTRAINED_SITES = new InputSite[InputType.values().length];

  public static InputSite[] sites;

  /** The index in `sites` of the next call; -1 for a call through a method reference. */
  public static int nextSiteIndex = -1;

  public static List<InputValue> values;
  private static InputSource source;
  private static Thread runThread;

  private NondetInputs() {}

  public static void beginRun(InputSource inputSource) {
    source = inputSource;
    values = new ArrayList<>();
    runThread = Thread.currentThread();
    nextSiteIndex = -1;
  }

  public static void bindVariable(Object value, int index) {
    InputSite.BOUND_VALUES[index] = value;
  }

  public static Object box(int number) {
    return number;
  }

  public static Object box(long number) {
    return number;
  }

  public static Object box(float number) {
    return number;
  }

  public static Object box(double number) {
    return number;
  }

  public static InputValue nextValue(InputType type) {
    if (Thread.currentThread() != runThread) throw RunState.STOP;
    RunState.fuel -= INPUT_FUEL;
    RunState.consumeFuel();
    InputSite site =
        nextSiteIndex >= 0 && sites[nextSiteIndex].type == type
            ? sites[nextSiteIndex]
            : getUnconstrainedSite(type);
    nextSiteIndex = -1;
    InputValue value = source.nextValue(values.size(), site);
    values.add(value);
    return value;
  }

  private static InputSite getUnconstrainedSite(InputType type) {
    if (UNCONSTRAINED_SITES[type.ordinal()] == null)
      UNCONSTRAINED_SITES[type.ordinal()] = new InputSite(type, "");
    return UNCONSTRAINED_SITES[type.ordinal()];
  }
}
