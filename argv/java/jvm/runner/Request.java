package argv.runner;

import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import argv.shared.Property;
import argv.wire.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the fields of a request in order. */
final class Request {
  private final Iterator<byte[]> fields;

  Request(List<byte[]> fields) {
    this.fields = fields.iterator();
  }

  boolean hasMore() {
    return fields.hasNext();
  }

  String readText() {
    return Wire.decodeText(fields.next());
  }

  /** Reads UTF-16 text. Unlike a charset's decoder, this preserves unpaired surrogates. */
  private String readCodeUnits() {
    return ByteBuffer.wrap(fields.next()).asCharBuffer().toString();
  }

  long readNumber() {
    return Long.parseLong(readText());
  }

  boolean readFlag() {
    return readNumber() != 0;
  }

  <T extends Enum<T>> T readEnum(Class<T> type) {
    return parseEnum(type, readText());
  }

  Set<Property> readProperties() {
    Set<Property> properties = EnumSet.noneOf(Property.class);
    for (String name : readText().split(",")) {
      if (!name.isEmpty()) properties.add(parseEnum(Property.class, name));
    }
    return properties;
  }

  private static <T extends Enum<T>> T parseEnum(Class<T> type, String name) {
    return Enum.valueOf(type, name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  long[] readNumbers() {
    String text = readText();
    String[] tokens = text.isEmpty() ? new String[0] : text.split(" ");
    long[] numbers = new long[tokens.length];
    for (int i = 0; i < tokens.length; i++) numbers[i] = Long.parseLong(tokens[i]);
    return numbers;
  }

  List<InputValue> readInputs() {
    List<InputValue> inputs = new ArrayList<>();
    for (long count = readNumber(); count > 0; count--)
      inputs.add(InputValue.parse(InputType.findByName(readText()), readCodeUnits()));
    return inputs;
  }

  /** One field of values in the format of Value.encode, separated by spaces. */
  List<InputValue> readEncodedInputs() {
    List<InputValue> inputs = new ArrayList<>();
    for (String token : readText().split(" "))
      if (!token.isEmpty()) inputs.add(InputValue.decode(token));
    return inputs;
  }

  /** Reads the remaining fields as alternating class names and class files. */
  Map<String, byte[]> readClasses() {
    Map<String, byte[]> classes = new LinkedHashMap<>();
    while (hasMore()) classes.put(readText(), fields.next());
    return classes;
  }
}
