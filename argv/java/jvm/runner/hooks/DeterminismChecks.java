package argv.runner.hooks;

import argv.runner.ProgramLoader;
import argv.runner.hooks.UnstableObjects.Dependency;
import argv.shared.RunStatus;
import java.lang.reflect.Member;
import java.util.Arrays;
import java.util.List;

/** Checks of the values for which a member of the JDK is not deterministic. */
public final class DeterminismChecks {
  /** The fuel below which the optimizing JIT compiler has compiled no method of a run. */
  private static final int MIN_OPTIMIZED_FUEL = 5000;

  private static final List<Class<?>> IMPLICIT_EXCEPTIONS =
      Arrays.asList(
          NullPointerException.class,
          ArithmeticException.class,
          ArrayIndexOutOfBoundsException.class,
          ArrayStoreException.class,
          ClassCastException.class);

  private DeterminismChecks() {}

  /** Called where `thrown` may be caught. `isRead` says whether the program can then use it. */
  static void checkCaughtException(Throwable thrown, boolean isRead) {
    // Optimized code replaces an exception that has occurred before by a shared one without a
    // message.
    if (!IMPLICIT_EXCEPTIONS.contains(thrown.getClass())) return;
    if (RunState.firstImplicitException == null) RunState.firstImplicitException = thrown;
    if (isRead
        && thrown != RunState.firstImplicitException
        && RunState.getFuelUsed() > MIN_OPTIMIZED_FUEL)
      throw RunState.stopRun(RunStatus.OUTSIDE, "an exception that the JIT compiler may share");
  }

  /** Called where the JDK may call toString on `value`. */
  public static void checkText(Object value) {
    Dependency dependency = UnstableObjects.getDependency(value);
    if (dependency.textSource != null) reportDependency(dependency);
  }

  /** Called where the JDK may call toString or hashCode on `value`. */
  public static void checkTextAndHash(Object value) {
    Dependency dependency = UnstableObjects.getDependency(value);
    if (dependency != Dependency.NONE) reportDependency(dependency);
  }

  /** The sandbox has no display, so that dependency stops even a permissive run. */
  private static void reportDependency(Dependency dependency) {
    String source = dependency.textSource != null ? dependency.textSource : dependency.hashSource;
    if (dependency == Dependency.DISPLAY) throw RunState.stopRun(RunStatus.OUTSIDE, source);
    RunState.reportDisallowedUse(source);
  }

  /** Called where the constants of the enum `type` may go into a collection. */
  public static void checkEnumType(Object type) {
    if (type != null && ((Class<?>) type).getClassLoader() == null)
      RunState.reportDisallowedUse(UnstableObjects.IDENTITY_HASH);
  }

  /** The sandbox determines the value of each system property that is set. */
  public static void checkPropertyUnset(Object key) {
    if (key != null && System.getProperties().containsKey(key))
      throw RunState.stopRun(RunStatus.OUTSIDE, "the system property " + key);
  }

  /** A reflective access to the JDK could reach any member that depends on the environment. */
  public static void checkReflectionTarget(Object target) {
    Class<?> owner =
        target instanceof Member ? ((Member) target).getDeclaringClass() : (Class<?>) target;
    if (owner != null && !(owner.getClassLoader() instanceof ProgramLoader))
      throw RunState.stopRun(RunStatus.OUTSIDE, "reflection on " + owner.getName());
  }

  public static void checkSequential(boolean parallel) {
    if (parallel) RunState.reportDisallowedUse("a parallel stream");
  }

  /** The sign and the payload of a NaN depend on the processor and on the JIT compiler. */
  public static void checkNotNaN(double value) {
    if (Double.isNaN(value)) RunState.reportDisallowedUse("the bits of a NaN");
  }
}
