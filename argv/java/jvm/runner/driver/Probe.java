package org.sosy_lab.sv_benchmarks;

import argv.runner.hooks.ProbeLog;

/** The reporting interface for instrumented copies of a task (see argv.verdicts.session). */
public final class Probe {
  public static long setting(int index) {
    return index < ProbeLog.settings.length ? ProbeLog.settings[index] : 0;
  }

  public static void note(int id, double value) {
    ProbeLog.recordNote(id, value);
  }

  public static void check(int id, boolean holds) {
    ProbeLog.recordCheck(id, holds);
  }
}
