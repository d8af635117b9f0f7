import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.commons.ClassRemapper;
import jdk.internal.org.objectweb.asm.commons.Remapper;
import jdk.internal.org.objectweb.asm.tree.*;

/** Loads a candidate's `Main` with either the candidate's classes or the original ones. */
final class HarnessLoader extends ClassLoader {
  private static final String[] STORED_TYPES = {"I", "J", "F", "D", "Ljava/lang/Object;"};

  private final Path directory;
  private final HarnessLoader candidate; // null if this loader has the candidate's classes
  private final Map<String, String> originalNames; // of top-level classes, in internal form
  private final Map<String, String> candidateNames = new HashMap<>();
  private final Set<String> harnessMembers = new HashSet<>(); // the original members that `Main` uses
  private final Remapper remapper = new Remapper() {
    @Override
    public String map(String name) {
      return translateName(originalNames, name);
    }
  };

  HarnessLoader(Path directory) {
    this(null, directory, Map.of());
  }

  HarnessLoader(HarnessLoader candidate, Path directory, Map<String, String> originalNames) {
    this.candidate = candidate;
    this.directory = directory;
    this.originalNames = originalNames;
    originalNames.forEach((name, originalName) -> candidateNames.put(originalName, name));
    setDefaultAssertionStatus(true);
  }

  HarnessLoader copy(HarnessLoader newCandidate) {
    return new HarnessLoader(newCandidate, directory, originalNames);
  }

  String getCandidateName(Class<?> type) {
    return translateName(candidateNames, type.getName().replace('.', '/'));
  }

  private static String translateName(Map<String, String> names, String name) {
    String topLevelName = name.split("\\$")[0];
    return names.getOrDefault(topLevelName, topLevelName) + name.substring(topLevelName.length());
  }

  @Override
  protected Class<?> findClass(String binaryName) throws ClassNotFoundException {
    String name = binaryName.replace('.', '/');
    ClassNode node = readClass(name, new Remapper() {});
    if (node == null && candidate != null) { // `Main`, or another generated class
      node = candidate.readClass(name, remapper);
    }
    if (node == null) {
      throw new ClassNotFoundException(binaryName);
    }
    for (MethodNode method : node.methods) {
      instrumentMethod(method, name.equals("Main"));
    }
    if (candidate != null && name.equals("Main")) {
      collectHarnessMembers(candidate.readClass(name, new Remapper() {}));
    }
    widenAccess(node);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    byte[] code = writer.toByteArray();
    return defineClass(binaryName, code, 0, code.length);
  }

  private ClassNode readClass(String name, Remapper names) {
    Path file = directory.resolve(name + ".class");
    if (!Files.exists(file)) {
      return null;
    }
    ClassNode node = new ClassNode();
    try {
      new ClassReader(Files.readAllBytes(file)).accept(new ClassRemapper(node, names), 0);
    } catch (IOException exception) {
      throw new UncheckedIOException(exception);
    }
    return node;
  }

  /** Makes each jump consume fuel and, in the harness, records each value that a variable receives. */
  private static void instrumentMethod(MethodNode method, boolean isHarness) {
    method.instructions.insert(method.instructions.size() == 0 ? new InsnList() : createFuelCall());
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof JumpInsnNode) {
        method.instructions.insertBefore(instruction, createFuelCall());
      } else if (isHarness && opcode >= ISTORE && opcode <= ASTORE) {
        String descriptor = "(" + STORED_TYPES[opcode - ISTORE] + ")V";
        method.instructions.insertBefore(instruction, new InsnNode(opcode == LSTORE || opcode == DSTORE ? DUP2 : DUP));
        method.instructions.insertBefore(instruction, new MethodInsnNode(INVOKESTATIC, "Trace", "recordValue", descriptor));
      }
    }
  }

  private static InsnList createFuelCall() {
    InsnList call = new InsnList();
    call.add(new MethodInsnNode(INVOKESTATIC, "Trace", "consumeFuel", "()V"));
    return call;
  }

  private void collectHarnessMembers(ClassNode harness) {
    for (MethodNode method : harness.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call) {
          addHarnessMember(call.owner, call.name, call.desc);
        } else if (instruction instanceof FieldInsnNode access) {
          addHarnessMember(access.owner, access.name, access.desc);
        }
      }
    }
  }

  private void addHarnessMember(String owner, String name, String descriptor) {
    ClassNode node = candidate.readClass(owner, new Remapper() {});
    if (node == null) {
      return;
    }
    if (node.methods.stream().anyMatch(method -> method.name.equals(name) && method.desc.equals(descriptor))
        || node.fields.stream().anyMatch(field -> field.name.equals(name) && field.desc.equals(descriptor))) {
      String originalDescriptor = descriptor.startsWith("(") ? remapper.mapMethodDesc(descriptor) : remapper.mapDesc(descriptor);
      harnessMembers.add(remapper.map(owner) + "." + name + originalDescriptor);
    } else {
      addHarnessMember(node.superName, name, descriptor);
    }
  }

  /** Only the members that the harness uses become public, so that no other call changes its target. */
  private void widenAccess(ClassNode node) {
    node.access |= ACC_PUBLIC;
    for (MethodNode method : node.methods) {
      method.access = widenMember(node.name + "." + method.name + method.desc, method.access);
    }
    for (FieldNode field : node.fields) {
      field.access = widenMember(node.name + "." + field.name + field.desc, field.access);
    }
  }

  private int widenMember(String member, int access) {
    return harnessMembers.contains(member) ? access & ~(ACC_PRIVATE | ACC_PROTECTED) | ACC_PUBLIC : access;
  }
}
