import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argv.embeddings.bert import BertEncoder
from argv.embeddings.bert_network import BertNetwork
from argv.embeddings.cpu import has_bfloat16
from argv.embeddings.embedder import Embedder
from argv.embeddings.general import SentenceTransformerEncoder
from argv.embeddings.models import MINI_LM, fetch_model
from argv.embeddings.text import TextPreparation, normalize_code, split_into_chunks
from argv.java.program import Program

SHORT = "class Main {\n  int half(int n) {\n    return n / 2;\n  }\n}\n"
LONG = "class Main {\n" + "".join(f"  int field{n} = {n} * {n};\n" for n in range(40)) + "}\n"
TEXTS = [SHORT, LONG, "", "é 中 \0 x", "int a;"]


def embed_sources(*sources, text="code", jobs=1):
    return Embedder(MINI_LM, TextPreparation(text), jobs).embed_programs(
        [Program.of(source) for source in sources]
    )


def compute_cosines(a, b):
    return (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


@pytest.fixture(scope="module")
def reference_vectors():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(fetch_model(MINI_LM)[1]), device="cpu").encode(TEXTS)


def test_comments_and_markers_are_removed_and_literals_preserved():
    source = """/* Licence */
        import org.sosy_lab.sv_benchmarks.Verifier;
        class A { // why
          char q = '"'; /** doc */ String url = "http://x/*y*/\\"";

          assert true; // a stub
          assert true && q > 0;
        }"""
    assert normalize_code(source) == (
        'class A {\nchar q = \'"\'; String url = "http://x/*y*/\\"";\nassert true && q > 0;\n}'
    )


@given(st.text("ab \n", max_size=80), st.integers(1, 9))
def test_chunks_cover_the_text_and_fit(text, window):
    chunks = split_into_chunks(text, [word.start() for word in re.finditer(r"\S+", text)], window)
    assert [word for chunk in chunks for word in chunk.text.split()] == text.split()
    assert all(len(chunk.text.split()) == chunk.token_count <= window for chunk in chunks)


def test_chunks_end_with_lines():
    assert [chunk.text for chunk in split_into_chunks("a b\nc d\ne", [0, 2, 4, 6, 8], 3)] == ["a b", "c d\ne"]


def test_a_header_changes_only_the_raw_vector():
    pair = SHORT, "// Copyright, with all rights reserved\n" + SHORT
    assert np.array_equal(*embed_sources(*pair))
    assert not np.array_equal(*embed_sources(*pair, text="raw"))


def test_the_end_of_a_long_file_and_other_files_affect_the_vector():
    programs = [
        Program.of(LONG),
        Program.of(LONG + "class Zebra {}"),
        Program.of(LONG).with_file("B.java", SHORT),
    ]
    assert len(np.unique(Embedder(MINI_LM, TextPreparation(), 1).embed_programs(programs), axis=0)) == 3


def test_vectors_are_independent_of_batch_jobs_and_cache(tmp_path, monkeypatch):
    batch_vectors = embed_sources(*TEXTS, jobs=3)
    monkeypatch.setenv("ARGV_CACHE", str(tmp_path / "another"))
    assert embed_sources(LONG).tobytes() == batch_vectors[1].tobytes()
    assert embed_sources(*TEXTS).tobytes() == batch_vectors.tobytes()
    monkeypatch.delattr(BertEncoder, "encode")
    assert embed_sources(*TEXTS).tobytes() == batch_vectors.tobytes()


def test_a_corrupt_cache_does_not_change_vectors(tmp_path, caplog):
    before = embed_sources(SHORT)
    next((tmp_path / "cache" / "vectors").iterdir()).write_text("not a database, not at all")
    assert np.array_equal(embed_sources(SHORT), before)
    assert caplog.text.count("cache of vectors cannot be used") == 1


@pytest.mark.parametrize(("bfloat16", "least"), [(False, 0.99999), *[(True, 0.999)] * has_bfloat16()])
def test_the_fast_path_agrees_with_sentence_transformers(reference_vectors, bfloat16, least):
    encoder = BertEncoder(fetch_model(MINI_LM)[1])
    encoder._network = BertNetwork(fetch_model(MINI_LM)[1], bfloat16)
    assert (
        compute_cosines(np.vstack([rows for _, rows in encoder.encode(TEXTS, 1)]), reference_vectors).min()
        > least
    )


def test_token_batches_match_the_reference_regardless_of_batch_contents(reference_vectors, monkeypatch):
    monkeypatch.setattr("argv.embeddings.general.BATCH_TOKENS", 96)
    encoder = SentenceTransformerEncoder(*fetch_model(MINI_LM))
    vectors_by_text = {
        text: row
        for texts, rows in encoder.encode_batches(TEXTS)
        for text, row in zip(texts, rows, strict=True)
    }
    assert (
        compute_cosines(np.array([vectors_by_text[text] for text in TEXTS]), reference_vectors).min() > 0.999
    )
    assert np.array_equal(next(encoder.encode_batches(["int a;"]))[1][0], vectors_by_text["int a;"])
