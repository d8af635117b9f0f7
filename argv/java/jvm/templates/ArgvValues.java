/** Reports values as text through the probe, one note per character. */
final class ArgvValues {
  private static final int MAX_LENGTH = 120;

  static void note(int id, String text) {
    if (text.length() > MAX_LENGTH) {
      text = text.substring(0, MAX_LENGTH) + "... (hash " + text.hashCode() + ")";
    }
    for (char character : text.toCharArray()) org.sosy_lab.sv_benchmarks.Probe.note(id, character);
  }

  /** Formats `value` like a Java expression, so that numbers of different types differ. */
  static String format(Object value) {
    if (value instanceof String) return quote((String) value, '"');
    if (value instanceof Character) return quote(value.toString(), '\'');
    if (value instanceof Long) return value + "L";
    if (value instanceof Float) return value + "f";
    if (value == null
        || value instanceof Integer
        || value instanceof Double
        || value instanceof Boolean) {
      return String.valueOf(value);
    }
    if (value instanceof Number) return "(" + value.getClass().getSimpleName() + ") " + value;
    if (!value.getClass().isArray()) return escape(value.toString(), '\\');
    java.util.StringJoiner elements = new java.util.StringJoiner(", ", "{", "}");
    for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
      Object element = java.lang.reflect.Array.get(value, i);
      elements.add(value instanceof byte[] ? element.toString() : format(element));
    }
    return elements.toString();
  }

  private static String quote(String text, char delimiter) {
    return delimiter + escape(text, delimiter) + delimiter;
  }

  private static String escape(String text, char delimiter) {
    java.lang.StringBuilder escaped = new java.lang.StringBuilder();
    for (char character : text.toCharArray()) {
      if (character < ' ' || character > '~') {
        escaped
            .append('\\')
            .append('u')
            .append(Integer.toHexString(0x10000 + character).substring(1));
      } else {
        escaped.append(character == delimiter || character == '\\' ? "\\" : "").append(character);
      }
    }
    return escaped.toString();
  }
}
