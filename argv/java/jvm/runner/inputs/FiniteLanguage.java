package argv.runner.inputs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A finite set of strings: one literal, or a sequence of ASCII character classes with bounded
 * repetition.
 */
final class FiniteLanguage {
  private static final String ESCAPE = "\\\\[dws\\p{Punct}]";
  private static final Pattern ATOM =
      Pattern.compile(
          ("(\\[(?!\\^)(?:" + ESCAPE + "|[ -~&&[^\\[\\]\\\\]])+\\]")
              + ("|" + ESCAPE + "|[\\w !\"#%&',/:;<=>@`~-])")
              + "(?:(\\?)|\\{(\\d{1,2})(?:,(\\d{1,2}))?\\})?");

  private static final class Repeat {
    String alphabet;
    int minCount;
    int maxCount;

    double countStrings() {
      double count = 0;
      for (int n = minCount; n <= maxCount; n++) count += StrictMath.pow(alphabet.length(), n);
      return count;
    }

    void appendString(long index, StringBuilder text) {
      int length = minCount;
      for (double n;
          length < maxCount && index >= (n = StrictMath.pow(alphabet.length(), length)); ) {
        index -= (long) n;
        length++;
      }
      for (; length > 0; length--, index /= alphabet.length()) {
        text.append(alphabet.charAt((int) (index % alphabet.length())));
      }
    }
  }

  final String source;
  private final Pattern pattern;
  private final List<Repeat> repeats = new ArrayList<>();
  double size = 1;

  private FiniteLanguage(String source, Pattern pattern) {
    this.source = source;
    this.pattern = pattern;
  }

  static FiniteLanguage fromLiteral(String text) {
    return new FiniteLanguage(text, null);
  }

  /** The strings that match, or null if the expression has another form or is not valid. */
  static FiniteLanguage fromRegex(String regex) {
    try {
      FiniteLanguage language = new FiniteLanguage(regex, Pattern.compile(regex));
      Matcher atom = ATOM.matcher(regex);
      for (int offset = 0; offset < regex.length(); offset = atom.end()) {
        if (!atom.region(offset, regex.length()).lookingAt() || atom.group().contains("&&"))
          return null;
        Repeat repeat = parseRepeat(atom);
        language.repeats.add(repeat);
        language.size *= repeat.countStrings();
      }
      return language;
    } catch (PatternSyntaxException exception) {
      return null;
    }
  }

  private static Repeat parseRepeat(Matcher atom) {
    Repeat repeat = new Repeat();
    Pattern characterClass = Pattern.compile(atom.group(1));
    StringBuilder alphabet = new StringBuilder();
    for (char c = 0; c < 128; c++)
      if (characterClass.matcher(String.valueOf(c)).matches()) alphabet.append(c);
    repeat.alphabet = alphabet.toString();
    int repeatCount = atom.group(3) == null ? 1 : Integer.parseInt(atom.group(3));
    repeat.minCount = atom.group(2) == null ? repeatCount : 0;
    repeat.maxCount = atom.group(4) == null ? repeatCount : Integer.parseInt(atom.group(4));
    return repeat;
  }

  boolean isSame(FiniteLanguage other) {
    return source.equals(other.source) && (pattern == null) == (other.pattern == null);
  }

  boolean contains(String text) {
    return pattern == null ? source.equals(text) : pattern.matcher(text).matches();
  }

  String getString(long index) {
    if (pattern == null) return source;
    StringBuilder text = new StringBuilder();
    for (Repeat repeat : repeats) {
      long count = (long) repeat.countStrings();
      repeat.appendString(index % count, text);
      index /= count;
    }
    return text.toString();
  }
}
