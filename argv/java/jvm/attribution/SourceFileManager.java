package argv.attribution;

import com.sun.tools.javac.api.ClientCodeWrapper;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** A source path that holds the project's classes and fetches a file only when javac reads it. */
@ClientCodeWrapper.Trusted
final class SourceFileManager extends ForwardingJavaFileManager<JavaFileManager> {
  private final Map<String, List<JavaFileObject>> packages = new HashMap<>();
  private final UnaryOperator<String> fetch;

  @ClientCodeWrapper.Trusted
  final class Source extends SimpleJavaFileObject {
    final String className;
    final String path;
    private String text;

    Source(String className, String path) {
      super(URI.create("source:///Source.java"), Kind.SOURCE);
      this.className = className;
      this.path = path;
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
      if (text == null) {
        text = fetch.apply(path);
      }
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info");
    }
  }

  SourceFileManager(JavaFileManager platform, UnaryOperator<String> fetch) {
    super(platform);
    this.fetch = fetch;
  }

  void add(String className, String path) {
    String packageName = className.substring(0, Math.max(0, className.lastIndexOf('.')));
    packages
        .computeIfAbsent(packageName, name -> new ArrayList<>())
        .add(new Source(className, path));
  }

  @Override
  public boolean hasLocation(Location location) {
    return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    if (location == StandardLocation.SOURCE_PATH) {
      return packages.getOrDefault(packageName, List.of());
    }
    return location == StandardLocation.CLASS_PATH
        ? List.of()
        : super.list(location, packageName, kinds, recurse);
  }

  @Override
  public JavaFileObject getJavaFileForInput(
      Location location, String name, JavaFileObject.Kind kind) throws IOException {
    return location == StandardLocation.SOURCE_PATH
        ? null
        : super.getJavaFileForInput(location, name, kind);
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof Source source ? source.className : super.inferBinaryName(location, file);
  }
}
