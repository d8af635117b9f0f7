package argv.runner.search;

import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Random changes to the inputs of an earlier run. */
final class InputMutator {
  static final int MAX_STRING_LENGTH = 2000;

  private final InputGenerator generator;
  private final SplittableRandom random;

  InputMutator(InputGenerator generator) {
    this.generator = generator;
    random = generator.random;
  }

  static List<InputValue> replaceInput(List<InputValue> inputs, int index, InputValue value) {
    List<InputValue> changed = new ArrayList<>(inputs);
    changed.set(index, value);
    return changed;
  }

  List<InputValue> mutateInputs(List<InputValue> inputs, List<InputValue> crossoverInputs) {
    List<InputValue> changed = new ArrayList<>(inputs);
    for (int count = 1 << random.nextInt(random.nextInt(3) + 1);
        count > 0 && !changed.isEmpty();
        count--) {
      applyMutation(changed, random.nextInt(changed.size()), crossoverInputs);
    }
    return changed;
  }

  private void applyMutation(List<InputValue> inputs, int index, List<InputValue> crossoverInputs) {
    InputValue value = inputs.get(index);
    InputValue peer = inputs.get(random.nextInt(inputs.size()));
    int operator = random.nextInt(20);
    if (operator == 0) {
      inputs.subList(index, inputs.size()).clear();
    } else if (operator == 1 && inputs.size() > 4) {
      List<InputValue> block =
          inputs.subList(index, Math.min(inputs.size(), index + 1 + random.nextInt(6)));
      if (random.nextBoolean()) block.clear();
      else block.addAll(new ArrayList<>(block));
    } else if (operator < 4 && index < crossoverInputs.size()) {
      inputs.set(index, crossoverInputs.get(index));
    } else if (operator < 7 && peer.type == value.type) {
      inputs.set(index, random.nextBoolean() ? peer : mutateValue(peer));
    } else {
      inputs.set(index, operator < 12 ? generator.generateValue(value.type) : mutateValue(value));
    }
  }

  InputValue mutateValue(InputValue value) {
    InputType type = value.type;
    if (type == InputType.STRING) return InputValue.of(mutateString(value.text));
    int operator = random.nextInt(6);
    if (operator == 0 || type == InputType.BOOLEAN)
      return InputValue.of(type, value.key + generator.generateSign());
    if (operator == 1)
      return InputValue.of(type, value.key ^ 1L << random.nextInt(type.getBitCount()));
    if (operator == 2) return InputValue.of(type, type.isFloatingPoint() ? ~value.key : -value.key);
    if (operator == 3)
      return InputValue.fromDouble(type, value.toDouble() * random.nextDouble(0, 2));
    if (!type.isFloatingPoint()) return InputValue.of(type, value.key + random.nextInt(-16, 17));
    return InputValue.fromDouble(
        type,
        operator == 4
            ? Math.rint(value.toDouble()) + random.nextInt(-2, 3)
            : value.toDouble() + random.nextDouble(-1, 1));
  }

  private String mutateString(String text) {
    int start =
        random.nextInt(4) == 0
            ? (random.nextBoolean() ? 0 : text.length())
            : random.nextInt(text.length() + 1);
    int end =
        Math.min(
            text.length(),
            start + (random.nextBoolean() ? random.nextInt(2) : random.nextInt(text.length() + 1)));
    String part = text.substring(start, end);
    int operator = random.nextInt(8);
    if (operator < 3) part = String.valueOf(generator.generateCharacter());
    else if (operator == 3 || text.length() > MAX_STRING_LENGTH) part = "";
    else if (operator == 4) part += part;
    else if (operator == 5) part = generator.chooseStringConstant();
    else if (operator == 6) part += generator.generateString();
    else part = swapCase(part);
    return text.substring(0, start) + part + text.substring(end);
  }

  private static String swapCase(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++)
      if (letters[i] < 128 && Character.isLetter(letters[i])) letters[i] ^= ' ';
    return new String(letters);
  }
}
