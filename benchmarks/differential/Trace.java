import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values of a harness's variables in one run: its inputs, receivers and results. */
public final class Trace {
  static final long FUEL = 3_000_000;

  private static final int MAX_DEPTH = 8;
  private static final int MAX_LENGTH = 200_000;
  private static final List<Object> values = new ArrayList<>();
  private static long remainingFuel;

  private final HarnessLoader loader;
  private final HarnessLoader candidate;
  private final StringBuilder text = new StringBuilder();
  private final Map<Object, Integer> objectIds = new IdentityHashMap<>();

  private Trace(HarnessLoader loader, HarnessLoader candidate) {
    this.loader = loader;
    this.candidate = candidate;
  }

  static void reset(long fuel) {
    values.clear();
    remainingFuel = fuel;
  }

  static boolean isExhausted() {
    return remainingFuel < 0;
  }

  public static void consumeFuel() {
    if (--remainingFuel < 0) {
      throw new OutOfMemoryError("the fuel is exhausted");
    }
  }

  public static void recordValue(int value) {
    values.add(value);
  }

  public static void recordValue(long value) {
    values.add(value);
  }

  public static void recordValue(float value) {
    values.add(value);
  }

  public static void recordValue(double value) {
    values.add(value);
  }

  public static void recordValue(Object value) {
    values.add(value);
  }

  /** Formats the final state of each value. Of a project's object, the fields that `candidate` has count. */
  static String formatValues(HarnessLoader loader, HarnessLoader candidate) {
    Trace trace = new Trace(loader, candidate);
    for (Object value : values.toArray()) {
      try {
        trace.appendValue(value, MAX_DEPTH);
      } catch (ReflectiveOperationException | RuntimeException | LinkageError | VirtualMachineError error) {
        trace.text.append(" unreadable: ").append(loader.getCandidateName(error.getClass()));
      }
    }
    return trace.text.toString();
  }

  private void appendValue(Object value, int depth) throws ReflectiveOperationException {
    text.append(' ');
    if (value == null || depth == 0 || text.length() > MAX_LENGTH) {
      text.append(value == null ? "null" : "...");
    } else if (value.getClass().isHidden()) {
      text.append("lambda");
    } else if (value.getClass().isArray()) {
      text.append('[');
      for (int index = 0; index < Array.getLength(value) && text.length() <= MAX_LENGTH; index++) {
        appendValue(Array.get(value, index), depth - 1);
      }
      text.append(']');
    } else if (value.getClass().getClassLoader() == loader) {
      appendObject(value, depth);
    } else {
      switch (value) {
        case Collection<?> collection -> appendValue(collection.toArray(), depth);
        case Map<?, ?> map -> appendValue(map.entrySet(), depth);
        case Map.Entry<?, ?> entry -> appendValue(Arrays.asList(entry.getKey(), entry.getValue()), depth);
        case Optional<?> optional -> appendValue(optional.orElse(null), depth - 1);
        case Class<?> type -> text.append(loader.getCandidateName(type));
        case Comparable<?> comparable -> text.append(comparable);
        case Number number -> text.append(number);
        default -> text.append(value instanceof Appendable || value instanceof java.util.BitSet ? value : "opaque");
      }
    }
  }

  private void appendObject(Object value, int depth) throws ReflectiveOperationException {
    Integer objectId = objectIds.putIfAbsent(value, objectIds.size());
    if (objectId != null) {
      text.append('#').append(objectId);
      return;
    }
    for (Class<?> type = value.getClass(); type.getClassLoader() == loader; type = type.getSuperclass()) {
      String name = loader.getCandidateName(type);
      if (name.matches(".*\\$\\d.*")) { // a candidate numbers its local classes differently
        text.append("local");
        continue;
      }
      text.append(name).append('{');
      for (Field retained : candidate.loadClass(name).getDeclaredFields()) {
        if (!retained.isSynthetic() && !Modifier.isStatic(retained.getModifiers())) {
          Field field = type.getDeclaredField(retained.getName());
          field.setAccessible(true);
          appendValue(field.get(value), depth - 1);
        }
      }
      text.append('}');
    }
    text.append(value instanceof Enum<?> constant ? constant.name() : "");
  }
}
