package argv.formatter;

import argv.wire.Wire;
import com.google.googlejavaformat.java.Main;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;

/**
 * Runs google-java-format's command. The reply is its exit status, standard output and standard
 * error.
 */
public final class FormatServer {
  public static void main(String[] args) throws IOException {
    Wire.serve(FormatServer::formatSource);
  }

  private static List<?> formatSource(List<byte[]> request) throws Exception {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    ByteArrayInputStream in = new ByteArrayInputStream(request.get(0));
    int status = new Main(new PrintWriter(out), new PrintWriter(err), in).format("-");
    return Arrays.asList(status, out, err);
  }
}
