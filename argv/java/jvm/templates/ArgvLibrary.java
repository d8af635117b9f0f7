import java.io.OutputStream;
import java.io.PrintStream;
import org.cprover.CProver;

/**
 * Exact models of JDK methods, for proofs. `Owner_name` models that member, with the receiver, if
 * there is one, as its first parameter. A proof never reads the contents of a string, so all
 * strings are empty here.
 *
 * <p>A method that mentions `_T_` is repeated for each type named by the comment before it, with
 * `_B_` as the type's box.
 */
@SuppressWarnings("cast") // a cast in a template is redundant for one of its types
final class ArgvLibrary {
  /** Fails the unwinding assertion at every depth, so no proof succeeds if this is reachable. */
  static void blockProof() {
    while (true) {}
  }

  static void checkNotNull(Object value) {
    if (value == null) throw new NullPointerException();
  }

  // float double
  static _T_ divide(_T_ a, _T_ b) {
    // JBMC's solver loses bits of a subnormal dividend, so that is scaled up. Its folding of
    // constants
    // ignores the remainder when it rounds, so a nondet choice prevents folding.
    boolean isSubnormal = Math_abs(a) < _B_.MIN_NORMAL & Math_abs(b) < 0x1p60f;
    boolean scaled = CProver.nondetBoolean();
    CProver.assume(scaled == isSubnormal);
    return (scaled ? a * 0x1p60f : a) / (scaled ? b * 0x1p60f : b);
  }

  static Object Objects_requireNonNull(Object value) {
    checkNotNull(value);
    return value;
  }

  static Object Objects_requireNonNull(Object value, String message) {
    checkNotNull(value);
    return value;
  }

  static PrintStream System_out() {
    return new PrintStream((OutputStream) null);
  }

  static PrintStream System_err() {
    return System_out();
  }

  static void PrintStream_println(PrintStream self) {
    checkNotNull(self);
  }

  // boolean char int long float double String Object
  static void PrintStream_println(PrintStream self, _T_ value) {
    checkNotNull(self);
  }

  // boolean char int long float double String Object
  static void PrintStream_print(PrintStream self, _T_ value) {
    checkNotNull(self);
  }

  // boolean char int long float double String Object
  static StringBuilder StringBuilder_append(StringBuilder self, _T_ value) {
    checkNotNull(self);
    return self;
  }

  static String StringBuilder_toString(StringBuilder self) {
    checkNotNull(self);
    return new String();
  }

  // int long
  static _T_ Math_abs(_T_ a) {
    return a < 0 ? -a : a;
  }

  // int long
  static _T_ Math_min(_T_ a, _T_ b) {
    return a <= b ? a : b;
  }

  // int long
  static _T_ Math_max(_T_ a, _T_ b) {
    return a >= b ? a : b;
  }

  // int long
  static _T_ Math_floorDiv(_T_ a, _T_ b) {
    return (a ^ b) < 0 && a % b != 0 ? a / b - 1 : a / b;
  }

  // int long
  static _T_ Math_floorMod(_T_ a, _T_ b) {
    _T_ remainder = a % b;
    return (a ^ b) < 0 && remainder != 0 ? remainder + b : remainder;
  }

  // int long
  static _T_ Math_addExact(_T_ a, _T_ b) {
    _T_ sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) throw new ArithmeticException();
    return sum;
  }

  // int long
  static _T_ Math_subtractExact(_T_ a, _T_ b) {
    _T_ difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) throw new ArithmeticException();
    return difference;
  }

  static int Math_multiplyExact(int a, int b) {
    return Math_toIntExact((long) a * b);
  }

  static int Math_toIntExact(long a) {
    if ((int) a != a) throw new ArithmeticException();
    return (int) a;
  }

  // float double
  static _T_ Math_abs(_T_ a) {
    return a == 0 ? 0 : a < 0 ? -a : a;
  }

  // float double
  static _T_ Math_min(_T_ a, _T_ b) {
    return a != a || b == b && _B__compare(a, b) <= 0 ? a : b;
  }

  // float double
  static _T_ Math_max(_T_ a, _T_ b) {
    return _B__compare(a, b) >= 0 ? a : b;
  }

  // float double
  static _T_ Math_signum(_T_ a) {
    return a > 0 ? 1 : a < 0 ? -1 : a;
  }

  static double Math_floor(double a) {
    if (a == 0 || !(a > -0x1p52 && a < 0x1p52)) return a;
    double truncated = (long) a;
    return truncated > a ? truncated - 1 : truncated;
  }

  static double Math_ceil(double a) {
    return -Math_floor(-a);
  }

  // float double
  static int _B__compare(_T_ a, _T_ b) {
    if (a == 0 && b == 0) return 1 / a == 1 / b ? 0 : 1 / a < 0 ? -1 : 1;
    if (a != a || b != b) return (a != a ? 1 : 0) - (b != b ? 1 : 0);
    return a < b ? -1 : a > b ? 1 : 0;
  }

  // float double
  static boolean _B__isNaN(_T_ a) {
    return a != a;
  }

  // float double
  static boolean _B__isInfinite(_T_ a) {
    return a > _B_.MAX_VALUE || a < -_B_.MAX_VALUE;
  }

  // float double
  static boolean _B__isFinite(_T_ a) {
    return a <= _B_.MAX_VALUE && a >= -_B_.MAX_VALUE;
  }

  // int long
  static int _B__compare(_T_ a, _T_ b) {
    return a < b ? -1 : a > b ? 1 : 0;
  }

  // int long
  static int _B__signum(_T_ a) {
    return _B__compare(a, 0);
  }

  // int long
  static int _B__bitCount(_T_ a) {
    a -= a >>> 1 & (_T_) 0x5555555555555555L;
    a = (a & (_T_) 0x3333333333333333L) + (a >>> 2 & (_T_) 0x3333333333333333L);
    a = a + (a >>> 4) & (_T_) 0x0f0f0f0f0f0f0f0fL;
    return (int) (a * (_T_) 0x0101010101010101L >>> _B_.SIZE - 8);
  }

  // int long
  static _T_ smearBits(_T_ a) {
    a |= a >> 1;
    a |= a >> 2;
    a |= a >> 4;
    a |= a >> 8;
    a |= a >> 16;
    return a | a >> 32;
  }

  // int long
  static int _B__numberOfLeadingZeros(_T_ a) {
    return _B__bitCount(~smearBits(a));
  }

  // int long
  static int _B__numberOfTrailingZeros(_T_ a) {
    return _B__bitCount(~a & a - 1);
  }

  // int long
  static _T_ _B__highestOneBit(_T_ a) {
    return smearBits(a) & ~(smearBits(a) >>> 1);
  }

  // int long
  static _T_ _B__lowestOneBit(_T_ a) {
    return a & -a;
  }

  // int long
  static _T_ _B__rotateLeft(_T_ a, int distance) {
    return a << distance | a >>> -distance;
  }

  // int long
  static _T_ _B__rotateRight(_T_ a, int distance) {
    return a >>> distance | a << -distance;
  }

  // boolean byte char short int long float double
  static void Arrays_fill(_T_[] array, _T_ value) {
    for (int i = 0; i < array.length; i++) array[i] = value;
  }

  // boolean byte char short int long
  static boolean Arrays_equals(_T_[] a, _T_[] b) {
    if (a == null || b == null) return a == null && b == null;
    if (a.length != b.length) return false;
    for (int i = 0; i < a.length; i++) if (a[i] != b[i]) return false;
    return true;
  }

  // boolean byte char short int long float double
  static _T_[] Arrays_copyOf(_T_[] array, int length) {
    if (array == null) blockProof(); // JDKs differ in which exception comes first
    _T_[] copy = new _T_[length];
    for (int i = 0; i < length && i < array.length; i++) copy[i] = array[i];
    return copy;
  }

  // byte char int long double
  static void copyRange(_T_[] from, int start, _T_[] to, int offset, int count) {
    if ((start | offset | count) < 0 || count > from.length - start || count > to.length - offset) {
      throw new ArrayIndexOutOfBoundsException();
    }
    for (int step = 0; step < count; step++) {
      int i = offset <= start ? step : count - 1 - step;
      to[offset + i] = from[start + i];
    }
  }

  static void System_arraycopy(Object a, int start, Object b, int offset, int count) {
    checkNotNull(a);
    checkNotNull(b);
    if (a instanceof byte[] && b instanceof byte[])
      copyRange((byte[]) a, start, (byte[]) b, offset, count);
    else if (a instanceof char[] && b instanceof char[])
      copyRange((char[]) a, start, (char[]) b, offset, count);
    else if (a instanceof int[] && b instanceof int[])
      copyRange((int[]) a, start, (int[]) b, offset, count);
    else if (a instanceof long[] && b instanceof long[])
      copyRange((long[]) a, start, (long[]) b, offset, count);
    else if (a instanceof double[] && b instanceof double[])
      copyRange((double[]) a, start, (double[]) b, offset, count);
    else blockProof();
  }
}
