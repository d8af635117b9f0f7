package argv.runner;

import argv.runner.hooks.RunState;
import argv.shared.RunStatus;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The standard streams of a run, layered as the JDK layers them. Output is discarded. Standard
 * input belongs to the environment, so reading it stops the run.
 */
final class StandardStreams {
  private static final int BUFFER_BYTES = 128;
  private static final InputStream STDIN = new UnavailableInput();
  private static OutputBuffer stdout = new OutputBuffer();
  private static OutputBuffer stderr = new OutputBuffer();

  private StandardStreams() {}

  /** Undoes what the previous run did to the streams. */
  static void reset() {
    stdout = stdout.resetOrReplace();
    stderr = stderr.resetOrReplace();
    if (System.out != stdout.printStream) System.setOut(stdout.printStream);
    if (System.err != stderr.printStream) System.setErr(stderr.printStream);
    if (System.in != STDIN) System.setIn(STDIN);
  }

  /** Like `reset`, but System.in also gets the class that it has under the `java` launcher. */
  static void resetForUninstrumentedRun() {
    reset();
    System.setIn(new BufferedInputStream(STDIN));
  }

  private static final class OutputBuffer extends BufferedOutputStream {
    final PrintStream printStream = new PrintStream(this, true);
    private boolean closed;

    OutputBuffer() {
      super(new NullOutput(), BUFFER_BYTES);
    }

    @Override
    public void close() {
      closed = true;
    }

    OutputBuffer resetOrReplace() {
      count = 0;
      return closed ? new OutputBuffer() : this;
    }
  }

  private static final class NullOutput extends OutputStream {
    @Override
    public void write(int value) {}

    /** Checks the arguments as FileOutputStream does. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
      if (bytes == null) throw new NullPointerException();
      if (offset < 0 || length < 0 || bytes.length - offset < length)
        throw new IndexOutOfBoundsException();
    }
  }

  private static final class UnavailableInput extends InputStream {
    @Override
    public int read() {
      throw RunState.stopRun(RunStatus.OUTSIDE, "java.lang.System.in");
    }

    @Override
    public int available() {
      return read();
    }
  }
}
