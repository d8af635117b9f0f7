"""A selection of realistic size from seeded vectors, in which many points overlap."""

import numpy as np
from msgspec.structs import replace

from argv.embeddings.groups import EmbeddedGroup
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.space import EmbeddingSpace
from argv.features.coverage import Coverage
from argv.report.study import DiversityStudy
from argv.tasks.records import Assertion, Evidence, Input, TaskQuality
from tests.report.conftest import MARKUP, build_task_record

CHOSEN_NAMES = ["Spaces", "Markup", *(f"Parser_read{index:02}" for index in range(84))]
_SPACES_EVIDENCE = Evidence(
    False,
    "counterexample",
    (Input("byte", "1"), Input("String", "  a")),
    ("Main.java:5", "Main.java:6"),
    "java.lang.AssertionError at Main.main(Main.java:7)",
)


def build_item(name, index):
    body = {"Spaces": "String text = Verifier.nondetString();", "Markup": f"// {MARKUP}"}.get(name, "n++;")
    record = build_task_record(name, body, index % 3 != 0, MARKUP if name == "Markup" else "jsoup")
    metadata = replace(
        record.metadata,
        kind="reachability" if index % 10 == 9 else "assertion",
        assertions=(Assertion(7, "n < 200", "inferred from runs"),),
        quality=TaskQuality(index * 37 % 100 / 100, 0.8, (5, 7), mutation_score=0.25),
        verdicts={"valid-assert": _SPACES_EVIDENCE} if name == "Spaces" else record.metadata.verdicts,
    )
    return EmbeddingItem.from_record(replace(record, metadata=metadata))


def build_group(name, items, rows, map_count=0):
    counts = {"maps": map_count, "loops": len(items) // 2}
    return EmbeddedGroup(
        name, items, np.asarray(rows), EmbeddingSpace("model"), Coverage(name, len(items), counts, counts)
    )


def build_study():
    """Every chosen task has an unchosen one at its position, and the first three chosen ones coincide."""
    random = np.random.default_rng(1)
    corpus_rows, control_rows, chosen_rows = (
        random.normal(size=(count, 12)) + offset for count, offset in ((100, 1), (100, 0.5), (86, 0))
    )
    chosen_rows[1:3] = chosen_rows[0]
    corpus = build_group(
        "SV-COMP", [EmbeddingItem(f"Old{i}") for i in range(99)] + [EmbeddingItem("Spaces")], corpus_rows, 1
    )
    control = build_group(
        "Random candidates", [EmbeddingItem(f"Random{i}") for i in range(100)], control_rows
    )
    unchosen = build_group("Not chosen", [build_item(f"Lexer_read{i:02}", i) for i in range(86)], chosen_rows)
    chosen = build_group(
        "Chosen", [build_item(name, i) for i, name in enumerate(CHOSEN_NAMES)], chosen_rows, 43
    )
    return DiversityStudy([corpus, control, unchosen, chosen], layout="pca", chosen=chosen, control=control)
