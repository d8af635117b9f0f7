"""Generates classes whose initializers and print statements write state that `run` may or may not read."""

import random

_DECLARATIONS = """
static int counter;
static int total;
static final int[] SLOTS = new int[3];
static final List<Integer> ITEMS = new ArrayList<>(Arrays.asList(1, 2));
static final StringBuilder TEXT = new StringBuilder();
static class Cell { int value; int add(int amount) { return value += amount; } }
static class Entry { Entry(int key) { ITEMS.add(key); } }
static final Cell CELL = new Cell();
static Cell getCell() { return CELL; }
static int increaseTotal(int amount) { total += amount; return amount; }
static int increaseSlot(int[] slots, int amount) { return slots[amount % 3] += amount; }
static int append(StringBuilder text, int amount) { return text.append(amount).length(); }
"""
_WRITES = (
    "counter++",
    "(total ^= {})",
    "increaseTotal({})",
    "SLOTS[{} % 3]++",
    "increaseSlot(SLOTS, {})",
    "ITEMS.set(0, {})",
    "(new Entry({}) == null ? 0 : 1)",
    "append(TEXT, {})",
    "CELL.add({})",
    "getCell().value++",
    "new Cell().add({})",
)
_READS = ("counter", "total", "Arrays.toString(SLOTS)", "ITEMS", "TEXT", "CELL.value")
_COMBINATIONS = ("{} + {}", "Math.max({}, {})", "({} % 2 == 0 ? {} : 0)")
_INITIALIZERS = (
    "static final int UNREAD{index} = {value};",
    "static final Object UNREAD{index} = new int[] {{{value}}};",
    "static {{ int unused = {value}; }}",
)


def _generate_expression(generator, depth=2):
    if depth and generator.random() < 0.4:
        operands = [_generate_expression(generator, depth - 1) for _ in range(2)]
        return generator.choice(_COMBINATIONS).format(*operands)
    return generator.choice(_WRITES).format(generator.randint(1, 9))


def generate_case(seed):
    """Return a case in the format of fidelity.yml."""
    generator = random.Random(seed)
    initializers = "\n".join(
        generator.choice(_INITIALIZERS).format(index=index, value=_generate_expression(generator))
        for index in range(6)
    )
    prints = "\n".join(
        f'if (n % {modulus} == 0) System.out.println("value " + {_generate_expression(generator)});'
        for modulus in (2, 3, 5)
    )
    result = ' + " " + '.join(["n", *generator.sample(_READS, 2)])
    run = f"public static Object run(int n) {{\n{prints}\nif (n < -3) return n;\nreturn {result};\n}}"
    return {"body": f"{_DECLARATIONS}{initializers}\n{run}\n", "reasons": ["logging"]}
