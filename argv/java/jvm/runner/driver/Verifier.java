package org.sosy_lab.sv_benchmarks;

import argv.runner.hooks.NondetInputs;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputType;
import argv.shared.RunStatus;

/** The runner's implementation of Verifier, which returns the values that the engine chooses. */
public final class Verifier {
  public static void assume(boolean condition) {
    if (!condition) throw RunState.stopRun(RunStatus.ASSUME, "");
  }

  public static boolean nondetBoolean() {
    return NondetInputs.nextValue(InputType.BOOLEAN).key != 0;
  }

  public static byte nondetByte() {
    return (byte) NondetInputs.nextValue(InputType.BYTE).key;
  }

  public static char nondetChar() {
    return (char) NondetInputs.nextValue(InputType.CHAR).key;
  }

  public static short nondetShort() {
    return (short) NondetInputs.nextValue(InputType.SHORT).key;
  }

  public static int nondetInt() {
    return (int) NondetInputs.nextValue(InputType.INT).key;
  }

  public static long nondetLong() {
    return NondetInputs.nextValue(InputType.LONG).key;
  }

  public static float nondetFloat() {
    return InputType.toFloat(NondetInputs.nextValue(InputType.FLOAT).key);
  }

  public static double nondetDouble() {
    return InputType.toDouble(NondetInputs.nextValue(InputType.DOUBLE).key);
  }

  public static String nondetString() {
    return new String(
        NondetInputs.nextValue(InputType.STRING).text); // never the same object as a literal
  }

  public static <T> T nondetObject(Class<T> type, ObjectFactory<T> factory) {
    return factory.createObject();
  }
}
