import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;

/** For each directory and `Class[#method]` in its arguments, prints the results for -4 to 15. The default method is `run`. */
class Answers {
  public static void main(String[] args) throws Exception {
    PrintStream output = System.out;
    System.setOut(System.err); // the originals print
    for (int i = 0; i < args.length; i += 2) {
      URL[] classPath = {Paths.get(args[i]).toUri().toURL()};
      String[] names = (args[i + 1] + "#run").split("#");
      Method run = new URLClassLoader(classPath, null).loadClass(names[0]).getDeclaredMethod(names[1], int.class);
      run.setAccessible(true);
      StringBuilder line = new StringBuilder();
      for (int n = -4; n <= 15; n++) {
        line.append(answer(run, n)).append('|');
      }
      line.chars().forEach(c -> output.print(c < ' ' || c > '~' ? "<" + c + ">" : "" + (char) c));
      output.println();
    }
  }

  private static String answer(Method run, int n) throws IllegalAccessException {
    try {
      return String.valueOf(run.invoke(null, n));
    } catch (InvocationTargetException thrown) {
      return thrown.getCause().getClass().getSimpleName();
    }
  }
}
