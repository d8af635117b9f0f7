import java.lang.reflect.Array;
import org.sosy_lab.sv_benchmarks.Probe;

/** Reports values to Python as JSON, with one note for each character. */
final class ArgvJson {
  private static final int MAX_LENGTH = 4000;

  static void report(Object... values) {
    StringBuilder json = new StringBuilder();
    append(json, values);
    for (int i = 0; i < json.length() && i < MAX_LENGTH; i++) {
      Probe.note(0, json.charAt(i));
    }
  }

  private static void append(StringBuilder json, Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      json.append(value);
    } else if (value instanceof CharSequence || value instanceof Character) {
      json.append('"').append(value.toString().replace("\\", "\\\\").replace("\"", "\\\""));
      json.append('"');
    } else if (value instanceof java.util.Collection) {
      append(json, ((java.util.Collection<?>) value).toArray());
    } else if (value.getClass().isArray()) {
      json.append('[');
      for (int i = 0; i < Array.getLength(value); i++) {
        append(json.append(i == 0 ? "" : ","), Array.get(value, i));
      }
      json.append(']');
    } else {
      json.append("{}");
    }
  }
}
