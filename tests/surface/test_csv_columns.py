"""The CSV columns of release 0.3.0 keep their names and positions; later versions may append columns."""

import json
from pathlib import Path

import numpy as np

from argv import api

RELEASED_HEADERS = Path(__file__).with_name("csv_headers.json")
RESULT_XML = """<?xml version="1.0"?><result tool="T">
<run name="a.yml" properties="valid-assert" expectedVerdict="true">
<column title="status" value="true"/><column title="cputime" value="1s"/></run></result>"""


def write_csv_files(directory, write_task):
    corpus, vectors, output_directory = directory / "corpus.npz", directory / "tasks.npz", directory / "out"
    np.savez(corpus, vectors=np.eye(3)[:1])
    np.savez(vectors, vectors=np.eye(3)[1:], names=["A", "B"])
    tasks = [write_task(name, f"public class Main {{ int {name}; }}") for name in "AB"]
    (directory / "result.xml").write_text(RESULT_XML)
    api.select(tasks, output_directory / "select", 1, corpus=corpus, vectors=vectors)
    api.diversity({"corpus": corpus, "tasks": vectors}, output_directory / "diversity")
    api.score(directory / "result.xml", out=output_directory / "score")
    return {
        path.relative_to(output_directory).as_posix(): path.read_text("utf-8-sig").splitlines()[0]
        for path in sorted(output_directory.rglob("*.csv"))
    }


def test_csv_columns_of_the_release_remain(tmp_path, write_task):
    headers = write_csv_files(tmp_path, write_task)
    for name, released_header in json.loads(RELEASED_HEADERS.read_text()).items():
        assert f"{headers[name]},".startswith(f"{released_header},"), name
