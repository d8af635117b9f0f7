package argv.attribution;

import argv.wire.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import javax.tools.JavaFileManager;
import javax.tools.ToolProvider;

/**
 * The server for argv.java.attribution. javac runs on a separate thread, so that it can suspend a
 * request to fetch a file: the reply is then "need" and a path, and the next request is "text" and
 * the file's text.
 */
public final class Attribution {
  private static final JavaFileManager PLATFORM =
      ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, Locale.ROOT, null);
  private static final ExecutorService JAVAC =
      Executors.newSingleThreadExecutor(task -> new Thread(null, task, "javac", 256 << 20));
  private static final BlockingQueue<String> TEXTS = new LinkedBlockingQueue<>();
  private static final BlockingQueue<Object> REPLIES = new LinkedBlockingQueue<>();
  private static Session session;

  public static void main(String[] args) throws IOException {
    Wire.serve(Attribution::handleRequest);
  }

  private static List<?> handleRequest(List<byte[]> request) throws Throwable {
    List<String> fields = request.stream().map(Wire::decodeText).toList();
    if (fields.get(0).equals("text")) {
      TEXTS.add(fields.get(1));
    } else {
      JAVAC.execute(() -> REPLIES.add(executeRequest(fields)));
    }
    Object reply = REPLIES.take();
    if (reply instanceof Throwable thrown) {
      throw thrown;
    }
    return (List<?>) reply;
  }

  private static Object executeRequest(List<String> request) {
    try {
      String payload =
          switch (request.get(0)) {
            case "open" -> openProject(request.subList(1, request.size()));
            case "file" -> session.attributeFile(request.get(1));
            case "class" -> session.describeClass(request.get(1));
            default -> session.getOutline(Integer.parseInt(request.get(1)));
          };
      return List.of("done", payload);
    } catch (Throwable thrown) {
      return thrown;
    }
  }

  private static String openProject(List<String> classesAndPaths) {
    session = null;
    SourceFileManager sources = new SourceFileManager(PLATFORM, Attribution::fetchText);
    for (int i = 0; i < classesAndPaths.size(); i += 2) {
      sources.add(classesAndPaths.get(i), classesAndPaths.get(i + 1));
    }
    session = new Session(sources, "--limit-modules", "java.se");
    return "{}";
  }

  private static String fetchText(String path) {
    REPLIES.add(List.of("need", path));
    try {
      return TEXTS.take();
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }
}
