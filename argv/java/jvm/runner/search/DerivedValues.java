package argv.runner.search;

import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Input values that may make the operands of a comparison equal, derived by inverting common
 * conversions.
 */
final class DerivedValues {
  private static final int[] RADICES = {10, 16, 2, 8, 36};

  private final InputValue input;
  private final InputType type;
  final Set<InputValue> values = new LinkedHashSet<>();

  /** The operands are each a Long, a Double or a String. */
  DerivedValues(InputValue input, Object left, Object right) {
    this.input = input;
    type = input.type;
    deriveFromOperands(left, right);
    deriveFromOperands(right, left);
    values.remove(input);
  }

  private void deriveFromOperands(Object actual, Object expected) {
    if (expected instanceof String) {
      if (type == InputType.STRING) deriveStringFromString((String) actual, (String) expected);
      else deriveNumberFromString((String) expected);
    } else if (type == InputType.STRING) {
      deriveStringFromNumber((Number) actual, (Number) expected);
    } else {
      deriveNumberFromNumber((Number) actual, (Number) expected);
    }
  }

  private void addWithNeighbors(InputValue value) {
    for (int step : new int[] {0, 1, -1}) values.add(InputValue.of(type, value.key + step));
  }

  private void deriveNumberFromNumber(Number actual, Number expected) {
    if (expected instanceof Long) {
      long number = expected.longValue();
      addWithNeighbors(InputValue.fromLong(type, number));
      values.add(InputValue.fromLong(type, -number));
      values.add(InputValue.of(type, type.convertKeyAndBits(number)));
      if (!type.isFloatingPoint())
        values.add(InputValue.of(type, input.key + number - actual.longValue()));
    } else {
      double number = expected.doubleValue();
      addWithNeighbors(InputValue.fromDouble(type, number));
      values.add(InputValue.fromDouble(type, -number));
      values.add(InputValue.fromDouble(type, input.toDouble() + number - actual.doubleValue()));
      if (type == InputType.INT)
        values.add(InputValue.of(type, Float.floatToIntBits((float) number)));
      if (type == InputType.LONG) values.add(InputValue.of(type, Double.doubleToLongBits(number)));
    }
  }

  private void deriveNumberFromString(String expected) {
    if (expected.isEmpty() || expected.length() > 100) return;
    values.add(InputValue.fromLong(type, expected.codePointAt(0)));
    for (int radix : RADICES) {
      boolean isNumeral =
          expected
              .chars()
              .skip(expected.startsWith("-") ? 1 : 0)
              .allMatch(c -> Character.digit(c, radix) >= 0);
      if (isNumeral && !expected.equals("-"))
        values.add(InputValue.fromLong(type, new BigInteger(expected, radix).longValue()));
    }
    try {
      if (type.isFloatingPoint()) values.add(InputValue.parse(type, expected));
    } catch (NumberFormatException exception) {
      // `expected` is not a floating-point literal
    }
  }

  private void addString(String text) {
    if (text.length() <= InputMutator.MAX_STRING_LENGTH) values.add(InputValue.of(text));
  }

  private void deriveStringFromString(String actual, String expected) {
    String text = input.text;
    addString(expected);
    addString(text + expected);
    addString(expected + text);
    addString("");
    int offset = text.toLowerCase(Locale.ROOT).indexOf(actual.toLowerCase(Locale.ROOT));
    if (offset >= 0 && offset + actual.length() <= text.length())
      addString(text.substring(0, offset) + expected + text.substring(offset + actual.length()));
    addString(new StringBuilder(expected).reverse().toString());
    // The input may be a substring of the operand whose prefix and suffix already match.
    int start = actual.indexOf(text);
    int end = expected.length() - (actual.length() - start - text.length());
    if (start >= 0 && start <= end) addString(expected.substring(start, end));
  }

  private void deriveStringFromNumber(Number actual, Number expected) {
    addString(expected.toString());
    if (!(expected instanceof Long)) return;
    long number = expected.longValue();
    for (int radix : RADICES) addString(Long.toString(number, radix));
    addString(Long.toString(number + 1));
    addString(Long.toString(number - 1));
    String text = input.text;
    if (number >= 0 && number < Character.MIN_SURROGATE) {
      int offset = -1;
      for (int count = 0;
          count < 8 && (offset = text.indexOf(actual.intValue(), offset + 1)) >= 0;
          count++) {
        addString(text.substring(0, offset) + (char) number + text.substring(offset + 1));
      }
    }
    long length = text.length() + number - actual.longValue();
    for (long size = length - 1; size <= length + 1; size++) {
      if (size < 0 || size > InputMutator.MAX_STRING_LENGTH) continue;
      StringBuilder resized = new StringBuilder(text);
      while (resized.length() < size) resized.append('a');
      addString(resized.substring(0, (int) size));
    }
  }
}
