package argv.runner.hooks;

import argv.shared.Perturbation;

/** Replaces the methods of Math whose last bit depends on the JVM. Special cases stay exact. */
public final class LooseMath {
  public static Perturbation perturbation = Perturbation.NONE;
  public static boolean used;

  private LooseMath() {}

  private static double perturbResult(double argument, double result) {
    used = true;
    if (perturbation == Perturbation.NONE
        || argument == 0
        || result == 0
        || !Double.isFinite(result)) return result;
    long hash =
        (Double.doubleToLongBits(argument) ^ Double.doubleToLongBits(result) >>> 7)
            * 0x9E3779B97F4A7C15L;
    boolean roundsUp =
        perturbation == Perturbation.MIXED ? hash < 0 : perturbation == Perturbation.UP;
    return roundsUp ? Math.nextUp(result) : Math.nextDown(result);
  }

  public static double pow(double x, double y) {
    double result = Math.pow(x, y);
    boolean areIntegers = x == Math.rint(x) && y == Math.rint(y);
    boolean representable = y > 0 && Math.abs(result) < 0x1p53 || Math.abs(x) <= 2;
    return y == 0 || y == 1 || areIntegers && representable ? result : perturbResult(x, result);
  }

  public static double log10(double x) {
    double result = Math.log10(x);
    boolean exact = result == Math.rint(result) && x >= 1 && x == StrictMath.pow(10, result);
    return exact ? result : perturbResult(x, result);
  }

  public static double atan2(double y, double x) {
    return perturbResult(y, Math.atan2(y, x));
  }

  public static double hypot(double x, double y) {
    return perturbResult(Math.abs(x) + Math.abs(y), Math.hypot(x, y));
  }

  public static double sin(double x) {
    return perturbResult(x, Math.sin(x));
  }

  public static double cos(double x) {
    return perturbResult(x, Math.cos(x));
  }

  public static double tan(double x) {
    return perturbResult(x, Math.tan(x));
  }

  public static double asin(double x) {
    return perturbResult(x, Math.asin(x));
  }

  public static double acos(double x) {
    return perturbResult(x, Math.acos(x));
  }

  public static double atan(double x) {
    return perturbResult(x, Math.atan(x));
  }

  public static double exp(double x) {
    return perturbResult(x, Math.exp(x));
  }

  public static double expm1(double x) {
    return perturbResult(x, Math.expm1(x));
  }

  public static double log(double x) {
    return perturbResult(x, Math.log(x));
  }

  public static double log1p(double x) {
    return perturbResult(x, Math.log1p(x));
  }

  public static double cbrt(double x) {
    return perturbResult(x, Math.cbrt(x));
  }

  public static double sinh(double x) {
    return perturbResult(x, Math.sinh(x));
  }

  public static double cosh(double x) {
    return perturbResult(x, Math.cosh(x));
  }

  public static double tanh(double x) {
    return perturbResult(x, Math.tanh(x));
  }

  public static double toRadians(double x) {
    return perturbResult(x, Math.toRadians(x));
  }

  public static double toDegrees(double x) {
    return perturbResult(x, Math.toDegrees(x));
  }
}
