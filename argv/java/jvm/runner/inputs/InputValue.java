package argv.runner.inputs;

/**
 * The result of one nondet call. NaNs are canonicalized, because evidence can represent only one.
 */
public final class InputValue {
  public final InputType type;
  public final long key;
  public final String text;

  private InputValue(InputType type, long key, String text) {
    this.type = type;
    this.key = key;
    this.text = text;
  }

  public static InputValue of(InputType type, long key) {
    InputValue value = new InputValue(type, type.wrapKey(key), null);
    return type.isFloatingPoint() && Double.isNaN(value.toDouble())
        ? fromDouble(type, Double.NaN)
        : value;
  }

  public static InputValue of(String text) {
    return new InputValue(InputType.STRING, text.length(), text);
  }

  public static InputValue fromDouble(InputType type, double number) {
    return new InputValue(type, type.toKey(number), null);
  }

  public static InputValue fromLong(InputType type, long number) {
    return type.isFloatingPoint() ? fromDouble(type, number) : of(type, number);
  }

  public static InputValue createZero(InputType type) {
    return type == InputType.STRING ? of("") : of(type, 0);
  }

  public static InputValue parse(InputType type, String text) {
    if (type == InputType.STRING) return of(text);
    if (type == InputType.FLOAT) return fromDouble(type, Float.parseFloat(text));
    if (type == InputType.DOUBLE) return fromDouble(type, Double.parseDouble(text));
    if (type == InputType.BOOLEAN && text.equalsIgnoreCase("true")) return of(type, 1);
    if (type == InputType.BOOLEAN && text.equalsIgnoreCase("false")) return of(type, 0);
    long key = Long.parseLong(text);
    if (type == InputType.BOOLEAN || type.wrapKey(key) != key)
      throw new NumberFormatException(text);
    return of(type, key);
  }

  /** An ASCII token that preserves every value, including unpaired surrogates. */
  public String encode() {
    StringBuilder token = new StringBuilder(type.javaName);
    if (text == null) return token.append(':').append(this).toString();
    for (char unit : text.toCharArray()) token.append(':').append((int) unit);
    return token.toString();
  }

  public static InputValue decode(String token) {
    String[] parts = token.split(":");
    InputType type = InputType.findByName(parts[0]);
    if (type != InputType.STRING) return parse(type, parts[1]);
    StringBuilder text = new StringBuilder();
    for (int i = 1; i < parts.length; i++) text.append((char) Integer.parseInt(parts[i]));
    return of(text.toString());
  }

  public double toDouble() {
    return type == InputType.FLOAT
        ? InputType.toFloat(key)
        : type == InputType.DOUBLE ? InputType.toDouble(key) : key;
  }

  /** An unpaired surrogate cannot be encoded in UTF-8. */
  public boolean isWritable() {
    return text == null || text.codePoints().noneMatch(c -> c >= 0xD800 && c <= 0xDFFF);
  }

  @Override
  public String toString() {
    if (type == InputType.BOOLEAN) return String.valueOf(key != 0);
    return text != null ? text : type.toStackValue(key).toString();
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof InputValue)) return false;
    InputValue that = (InputValue) other;
    return type == that.type && key == that.key && (text == null || text.equals(that.text));
  }

  @Override
  public int hashCode() {
    return text != null ? text.hashCode() : Long.hashCode(key);
  }
}
