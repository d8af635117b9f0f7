package argv.runner.search;

import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputType;
import argv.runner.inputs.InputValue;
import java.util.SplittableRandom;

/** Values that the name of a variable suggests. Each row begins with a substring of such a name. */
final class NameHeuristics {
  private static final String[][] STRINGS_BY_KEYWORD = {
    {"url", "http://a.org/b?c=d#e", "https://u@a.org:80/", "file:/a"},
    {"uri", "a:b", "//a/b/../c", "a%20b"},
    {"path", "/a/b.c", "a/../b", "C:\\a\\b", "./a/"},
    {"file", "a.txt", ".a", "a.tar.gz"},
    {"mail", "a@b.org", "a.b+c@d"},
    {"date", "2024-02-29", "12/31/1999"},
    {"time", "23:59:59", "0:00"},
    {"version", "1.2.3", "1.0-rc1"},
    {"addr", "127.0.0.1", "::1", "a.org:80"},
    {"hex", "0xFF", "00ff", "#a0b1c2"},
    {"json", "{\"a\":[1,null]}", "[]"},
    {"xml", "<a b=\"c\">&amp;</a>", "<a/>"},
    {"flag", "true", "false", "TRUE", "null"},
    {"text", "a b  c", " a ", "a,b,,c", "a=b;c=d", "a\r\nb", "\u00df\u0130", "\ud83d\ude00"},
    {"num", "-0", "+1", "1e3", "0.5", "2147483648", "NaN"},
  };
  private static final Object[][] RANGES_BY_KEYWORD = {
    {"year", 1580, 2101}, {"month", 0, 13}, {"day", 0, 32}, {"hour", 0, 24}, {"minute", 0, 60},
    {"second", 0, 60}, {"radix", 2, 36}, {"base", 2, 36}, {"percent", 0, 100}, {"angle", -360, 360},
    {"deg", -360, 360}, {"lat", -90, 90}, {"lon", -180, 180}, {"port", 0, 65536}, {"alpha", 0, 255},
    {"codepoint", 0, 0x110000}, {"shift", 0, 64}, {"bit", 0, 64}, {"index", -1, 8}, {"len", 0, 16},
    {"size", 0, 16}, {"count", 0, 16},
  };

  private NameHeuristics() {}

  /** A value for the variable of `site`, or null if its name contains no keyword. */
  static InputValue suggestValue(InputSite site, SplittableRandom random) {
    if (site.variableName.length() < 3 || site.type == InputType.BOOLEAN) return null;
    for (Object[] row : site.type == InputType.STRING ? STRINGS_BY_KEYWORD : RANGES_BY_KEYWORD) {
      if (!site.variableName.contains((String) row[0])) continue;
      if (site.type == InputType.STRING)
        return InputValue.of((String) row[random.nextInt(1, row.length)]);
      return InputValue.fromLong(site.type, random.nextInt((Integer) row[1], (Integer) row[2] + 1));
    }
    return null;
  }

  static String chooseString(SplittableRandom random) {
    String[] row = STRINGS_BY_KEYWORD[random.nextInt(STRINGS_BY_KEYWORD.length)];
    return row[random.nextInt(1, row.length)];
  }
}
