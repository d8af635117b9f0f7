package argv.runner;

import argv.runner.hooks.JdkInternals;
import java.util.Map;

/** Defines the classes of one program, by dotted name. */
public final class ProgramLoader extends ClassLoader {
  private final Map<String, byte[]> classFiles;
  private final boolean exposesRunner;

  /** Only instrumented classes need `exposesRunner`, to call their hooks. */
  public ProgramLoader(Map<String, byte[]> classFiles, boolean exposesRunner) {
    super(ProgramLoader.class.getClassLoader());
    this.classFiles = classFiles;
    this.exposesRunner = exposesRunner;
    JdkInternals.setLoaderName(this, "'app'"); // as under the `java` launcher
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] classFile = classFiles.get(name);
    if (classFile == null) {
      if (!exposesRunner && name.startsWith("argv.")) throw new ClassNotFoundException(name);
      return super.loadClass(name, resolve);
    }
    synchronized (this) {
      Class<?> loadedClass = findLoadedClass(name);
      return loadedClass != null ? loadedClass : defineClass(name, classFile, 0, classFile.length);
    }
  }
}
