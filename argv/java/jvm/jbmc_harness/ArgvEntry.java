/**
 * JBMC reports every uncaught throwable, so each entry point rethrows only its property's
 * violations.
 */
public final class ArgvEntry {
  public static void validAssert() {
    try {
      Main.main(new String[0]);
    } catch (AssertionError violation) {
      throw violation;
    } catch (Throwable allowed) {
      return;
    }
  }

  public static void noRuntimeException() {
    try {
      Main.main(new String[0]);
    } catch (RuntimeException violation) {
      throw violation;
    } catch (Throwable allowed) {
      return;
    }
  }
}

/** A stub for compilation; its class file is discarded. */
class Main {
  static void main(String[] args) {}
}
