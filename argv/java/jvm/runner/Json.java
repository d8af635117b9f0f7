package argv.runner;

import argv.runner.inputs.InputValue;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Serializes replies. The JDK has no JSON library. */
final class Json {
  private Json() {}

  /** Builds a map from alternating keys and values. */
  static Map<Object, Object> createObject(Object... keysAndValues) {
    Map<Object, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2)
      object.put(keysAndValues[i], keysAndValues[i + 1]);
    return object;
  }

  static StringBuilder write(Object value, StringBuilder out) {
    if (value == null || value instanceof Number || value instanceof Boolean)
      return out.append(value);
    if (value instanceof byte[])
      return writeString(Base64.getEncoder().encodeToString((byte[]) value), out);
    if (value instanceof InputValue) {
      out.append("{\"type\":\"").append(((InputValue) value).type.javaName).append("\",\"value\":");
      return writeString(value.toString(), out).append('}');
    }
    String separator = "";
    if (value instanceof Map) {
      out.append('{');
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        write(
            member.getValue(),
            writeString(formatName(member.getKey()), out.append(separator)).append(':'));
        separator = ",";
      }
      return out.append('}');
    }
    if (!(value instanceof Iterable)) return writeString(formatName(value), out);
    out.append('[');
    for (Object element : (Iterable<?>) value) {
      write(element, out.append(separator));
      separator = ",";
    }
    return out.append(']');
  }

  private static String formatName(Object value) {
    if (!(value instanceof Enum)) return value.toString();
    return value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** An unpaired surrogate becomes a question mark when the reply is encoded. */
  private static StringBuilder writeString(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ') out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
      else out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
    }
    return out.append('"');
  }
}
