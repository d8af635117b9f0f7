package argv.runner;

import argv.runner.hooks.RunState;
import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputValue;
import argv.wire.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Replays a counterexample, and reports where it read its inputs and how it failed. */
public final class CounterexampleReplay extends UninstrumentedRun {
  private static final int MAX_MESSAGE_LENGTH = 300;
  private static final int MAX_CALLERS = 2;
  private static final int MAX_FRAMES = 20;

  private final List<String> sites = new ArrayList<>();
  private final List<List<String>> callers = new ArrayList<>();
  private String message;

  private CounterexampleReplay(
      boolean assertionsEnabled, List<InputValue> inputs, Request request) {
    super(request.readClasses(), inputs, assertionsEnabled);
  }

  public static void main(String[] arguments) throws IOException {
    Wire.serve(
        fields -> {
          Request request = new Request(fields);
          CounterexampleReplay run =
              new CounterexampleReplay(request.readFlag(), request.readInputs(), request);
          return Collections.singletonList(run.replayInputs());
        });
  }

  @Override
  InputValue getInput(int index, InputSite site) {
    InputValue input = super.getInput(index, site);
    List<String> locations = getStackLocations();
    sites.add(locations.isEmpty() ? "" : locations.remove(0));
    callers.add(locations);
    return input;
  }

  /** Returns the innermost frames of the program, each as `path:line`. */
  private List<String> getStackLocations() {
    List<String> locations = new ArrayList<>();
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String className = frame.getClassName();
      if (!classes.containsKey(className)) continue;
      String directory = className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/');
      locations.add(directory + frame.getFileName() + ":" + frame.getLineNumber());
      if (locations.size() > MAX_CALLERS) break;
    }
    return locations;
  }

  @Override
  void runMain() {
    super.runMain();
    if (thrown != null && RunState.status == null) message = thrown.getMessage();
  }

  /** A Replay of argv.verdicts.confirmation. */
  private StringBuilder replayInputs() {
    RunResult result = execute(true);
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame :
        RunResult.getStackFrames(RunState.status == null ? thrown : null)) {
      if (!classes.containsKey(frame.getClassName()) || frames.size() == MAX_FRAMES) continue;
      String location = frame.getFileName() + ":" + frame.getLineNumber();
      frames.add(frame.getClassName() + "." + frame.getMethodName() + "(" + location + ")");
    }
    String truncatedMessage =
        message == null ? "" : message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH));
    Map<Object, Object> replay =
        Json.createObject(
            "ending", result.status, "detail", result.detail, "message", truncatedMessage);
    replay.putAll(Json.createObject("frames", frames, "sites", sites, "callers", callers));
    return Json.write(replay, new StringBuilder());
  }
}
