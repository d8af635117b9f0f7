package argv.compiler;

import argv.wire.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * javac in memory. A request is the options, one a line, then each source's path and text. The
 * reply is the number of classes, each one's name and bytes, then six fields per diagnostic.
 */
public final class Compiler {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      JAVAC.getStandardFileManager(null, Locale.ROOT, null);

  public static void main(String[] args) throws IOException {
    FILES.setLocation(StandardLocation.CLASS_PATH, Collections.emptyList());
    Wire.serve(Compiler::compileSources);
  }

  private static List<?> compileSources(List<byte[]> request) throws URISyntaxException {
    List<String> options = Arrays.asList(Wire.decodeText(request.get(0)).split("\n"));
    List<JavaFileObject> sources = new ArrayList<>();
    for (int i = 1; i < request.size(); i += 2) {
      sources.add(
          createSourceFile(Wire.decodeText(request.get(i)), Wire.decodeText(request.get(i + 1))));
    }
    Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    StringWriter crashOutput = new StringWriter();
    boolean compiled =
        JAVAC
            .getTask(crashOutput, createFileManager(classes), diagnostics, options, null, sources)
            .call();
    if (!compiled && diagnostics.getDiagnostics().isEmpty()) {
      throw new IllegalStateException(crashOutput.toString());
    }
    List<Object> reply = new ArrayList<>();
    reply.add(classes.size());
    classes.forEach((name, bytes) -> Collections.addAll(reply, name, bytes.toByteArray()));
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      String path =
          diagnostic.getSource() == null
              ? ""
              : diagnostic.getSource().toUri().getPath().substring(1);
      Collections.addAll(
          reply,
          diagnostic.getKind(),
          path,
          diagnostic.getLineNumber(),
          diagnostic.getColumnNumber());
      Collections.addAll(reply, diagnostic.getCode(), diagnostic.getMessage(Locale.ROOT));
    }
    return reply;
  }

  private static URI createUri(String path) throws URISyntaxException {
    return new URI("memory", null, "/" + path, null);
  }

  private static JavaFileObject createSourceFile(String path, String text)
      throws URISyntaxException {
    return new SimpleJavaFileObject(createUri(path), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }
    };
  }

  private static JavaFileManager createFileManager(Map<String, ByteArrayOutputStream> classes) {
    return new ForwardingJavaFileManager<JavaFileManager>(FILES) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:/output.class"), kind) {
          @Override
          public OutputStream openOutputStream() {
            return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }
}
