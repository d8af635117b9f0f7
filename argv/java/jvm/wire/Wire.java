package argv.wire;

import argv.shared.Constants;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The JVM's end of argv.java.service. A message is a count of fields, then each field's length and
 * bytes. A reply begins with one more byte: REPLY_OK, or REPLY_EXCEPTION before a stack trace.
 * Before the first request, the JVM writes READY_BYTE.
 */
public final class Wire {
  /** Answers one request. A field of the answer is a byte array, or anything else as its text. */
  public interface Handler {
    List<?> handle(List<byte[]> request) throws Throwable;
  }

  private Wire() {}

  public static String decodeText(byte[] field) {
    return new String(field, StandardCharsets.UTF_8);
  }

  /** Serves until the input ends. Other code finds System.in empty and its output discarded. */
  public static void serve(Handler handler) throws IOException {
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    redirectStandardStreams();
    RequestReader reader = new RequestReader(in);
    reader.start();
    out.writeByte(Constants.READY_BYTE);
    out.flush();
    while (true) {
      List<byte[]> request = reader.takeRequest();
      List<?> reply;
      int status = Constants.REPLY_OK;
      try {
        reply = handler.handle(request);
      } catch (Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        reply = Collections.singletonList(trace);
        status = Constants.REPLY_EXCEPTION;
      }
      out.writeByte(status);
      writeMessage(out, reply);
    }
  }

  /** Halts the JVM when the input ends, even during a request, so it never outlives its client. */
  private static final class RequestReader extends Thread {
    private final BlockingQueue<List<byte[]>> requests = new LinkedBlockingQueue<>();
    private final DataInputStream in;

    RequestReader(DataInputStream in) {
      super("request reader");
      this.in = in;
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        while (true) requests.add(readMessage(in));
      } catch (Throwable thrown) {
        Runtime.getRuntime().halt(thrown instanceof IOException ? 0 : 1);
      }
    }

    List<byte[]> takeRequest() {
      while (true) {
        try {
          return requests.take();
        } catch (InterruptedException ignored) {
          // A task may interrupt any thread; only the end of the input stops the service.
        }
      }
    }
  }

  private static void redirectStandardStreams() {
    PrintStream nullStream =
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int b) {}

              @Override
              public void write(byte[] bytes, int offset, int length) {}
            });
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(nullStream);
    System.setErr(nullStream);
  }

  private static List<byte[]> readMessage(DataInputStream in) throws IOException {
    List<byte[]> fields = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      byte[] field = new byte[in.readInt()];
      in.readFully(field);
      fields.add(field);
    }
    return fields;
  }

  private static void writeMessage(DataOutputStream out, List<?> fields) throws IOException {
    out.writeInt(fields.size());
    for (Object field : fields) {
      byte[] bytes =
          field instanceof byte[]
              ? (byte[]) field
              : String.valueOf(field).getBytes(StandardCharsets.UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }
}
