"""Tests the Nomic presets on tiny random models of the same architectures, in an isolated model cache."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import NomicBertConfig, NomicBertModel, PreTrainedTokenizerFast, Qwen2Config, Qwen2Model

from argv.core.errors import InputError, SetupError
from argv.embeddings import text as text_module
from argv.embeddings.context import EmbeddingContext
from argv.embeddings.embedder import Embedder
from argv.embeddings.encoder import open_encoder
from argv.embeddings.general import SentenceTransformerEncoder
from argv.embeddings.models import CODE_RANK, MINI_LM, NOMIC_CODE, fetch_model, resolve_model
from argv.embeddings.text import TextPreparation
from argv.features.index_statistics import BUNDLED_INDEX
from argv.java.program import Program

CODE = "class Main { int twice(int n) { return n + n; } }"
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}


def get_repository_path(hub, model):
    return hub / f"models--{model.name.replace('/', '--')}"


def get_snapshot_path(hub, model):
    return get_repository_path(hub, model) / "snapshots" / model.revision


def make_code_rank(directory, mini_lm):
    """As it is published: GPT-2's names in the configuration, fused weights, and remote code."""
    rope = {"rope_type": "default", "rope_theta": 7.0}
    network = NomicBertModel(NomicBertConfig(**SIZES, rope_parameters=rope, initializer_range=0.3)).eval()
    network.save_pretrained(directory)
    assert "encoder.layers.0.attn.Wqkv.weight" in load_file(directory / "model.safetensors")
    config = {"model_type": "nomic_bert", "n_embd": 32, "n_layer": 2, "n_head": 2, "n_inner": 48}
    config |= {
        "rotary_emb_base": 7,
        "vocab_size": 30528,
        "n_positions": 8192,
        "activation_function": "swiglu",
    }
    config["auto_map"] = {"AutoConfig": "remote.Config", "AutoModel": "remote.Model"}
    (directory / "config.json").write_text(json.dumps(config))
    (directory / "remote.py").write_text("raise SystemExit('remote code ran')")
    for name in ("tokenizer.json", "tokenizer_config.json", "vocab.txt"):
        shutil.copy(mini_lm / name, directory)
    return network


def make_nomic_code(directory):
    network = Qwen2Model(
        Qwen2Config(**SIZES, num_key_value_heads=1, vocab_size=260, initializer_range=0.3)
    ).eval()
    network.save_pretrained(directory)
    letters = [*sorted(pre_tokenizers.ByteLevel.alphabet()), "<|endoftext|>"]
    tokenizer = Tokenizer(models.BPE({letter: number for number, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token=letters[-1]).save_pretrained(directory)
    return network


@pytest.fixture(scope="module")
def tiny_models(tmp_path_factory):
    torch.manual_seed(1)
    hub, mini_lm = tmp_path_factory.mktemp("hub"), fetch_model(MINI_LM)[1]
    get_repository_path(hub, MINI_LM).symlink_to(mini_lm.parents[1])
    networks = {
        CODE_RANK: make_code_rank(get_snapshot_path(hub, CODE_RANK), mini_lm),
        NOMIC_CODE: make_nomic_code(get_snapshot_path(hub, NOMIC_CODE)),
    }
    return hub, networks


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """A model cache that holds MiniLM alone, and no hub."""
    hub = tmp_path / "hub"
    hub.mkdir()
    get_repository_path(hub, MINI_LM).symlink_to(fetch_model(MINI_LM)[1].parents[1])
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return hub


@pytest.fixture
def with_nomic(tiny_models, offline, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tiny_models[0]))


@pytest.mark.parametrize(
    ("name", "model", "token"), [("CodeRankEmbed", CODE_RANK, 0), ("nomic-embed-code", NOMIC_CODE, -1)]
)
def test_presets_pool_as_published_without_remote_code(tiny_models, with_nomic, name, model, token):
    embedder = Embedder(resolve_model(name), TextPreparation(), 2)
    tokenizer = Tokenizer.from_file(str(get_snapshot_path(tiny_models[0], model) / "tokenizer.json"))
    tokenizer.no_padding()
    states = (
        tiny_models[1][model](torch.tensor([tokenizer.encode(CODE).ids]))
        .last_hidden_state[0]
        .detach()
        .numpy()
    )
    vector = embedder.embed_programs([Program.of(CODE), Program.of("int other;"), Program.of("")])[0]
    assert embedder.space.revision == model.revision
    assert vector @ states[token] / np.linalg.norm(states[token]) > 0.995


def test_the_default_is_code_rank_when_it_has_a_corpus(with_nomic, write_task):
    context = EmbeddingContext(corpus=[str(write_task("T", CODE).parent)])
    assert context.corpus.space.model == CODE_RANK.name and context.corpus.rows.shape == (1, 32)


def test_the_default_clones_the_corpus_for_code_rank(with_nomic, write_task, tmp_path, monkeypatch):
    write_task("Cloned", CODE, root=tmp_path / "origin" / "java")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@b commit -m corpus"):
        subprocess.run(["git", *command.split()], cwd=tmp_path / "origin", check=True, capture_output=True)
    monkeypatch.setenv("ARGV_CORPUS_URL", (tmp_path / "origin").as_uri())
    assert [item.name for item in EmbeddingContext().corpus.items] == ["Cloned"]


def test_an_output_directory_keeps_its_fallback_model(offline, tiny_models, tmp_path, write_task, caplog):
    assert len(EmbeddingContext(state_directory=tmp_path / "state").corpus.items) > 1000
    assert f"Using {MINI_LM.name} in place of {CODE_RANK.name}" in caplog.text
    get_repository_path(offline, CODE_RANK).symlink_to(get_repository_path(tiny_models[0], CODE_RANK))
    corpus = [str(write_task("T", CODE))]
    assert EmbeddingContext(corpus=corpus, state_directory=tmp_path / "state").embedder.model == MINI_LM
    assert EmbeddingContext(corpus=corpus, state_directory=tmp_path / "new").embedder.model == CODE_RANK


def test_no_model_is_downloaded_without_a_corpus_for_it(offline):
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.command, self.path.rpartition("/")[2]))
            self.send_response(200)
            for header, value in (
                ("ETag", "1"),
                ("X-Repo-Commit", CODE_RANK.revision),
                ("Content-Length", "2"),
            ):
                self.send_header(header, value)
            self.end_headers()

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(offline)}
        settings |= {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "127.0.0.1"}
        script = (
            "from argv.embeddings.context import EmbeddingContext; "
            "print(EmbeddingContext().corpus.space.model)"
        )
        result = subprocess.run(
            [sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True
        )
        server.shutdown()
    assert result.stdout.strip() == MINI_LM.name and "cannot get the SV-COMP corpus" in result.stderr
    assert requests == [("HEAD", "config.json")]


def test_an_excessive_hub_timeout_is_clamped(offline, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    with pytest.raises(SetupError):
        fetch_model(CODE_RANK)
    assert 0 < constants.HF_HUB_ETAG_TIMEOUT * 1000 < 2**31


@pytest.mark.parametrize("name", ["CodeRankEmbed", "no/such/folder"])
def test_a_named_model_never_falls_back(offline, name):
    with pytest.raises(SetupError, match=f"{name} is not a directory and cannot be downloaded") as error:
        EmbeddingContext(name).embedder  # noqa: B018
    assert "\n" not in str(error.value)


def test_a_directory_without_a_model_is_rejected(tmp_path):
    with pytest.raises(SetupError, match="cannot be loaded"):
        Embedder(resolve_model(str(tmp_path)), TextPreparation()).load_model()


def copy_without_weights(source, target, name_fragment):
    shutil.copytree(source, target, copy_function=os.symlink)
    weights = load_file(target / "model.safetensors")
    remaining = {name: tensor for name, tensor in weights.items() if name_fragment not in name}
    assert len(remaining) < len(weights)
    (target / "model.safetensors").unlink()
    save_file(remaining, target / "model.safetensors")
    return target


@pytest.mark.parametrize(
    ("model", "name_fragment"),
    [(CODE_RANK, "layers.1.attn.Wqkv"), (NOMIC_CODE, "layers.1.mlp"), (MINI_LM, "layer.5.output.dense.bias")],
)
def test_a_checkpoint_with_missing_weights_is_refused(tiny_models, tmp_path, model, name_fragment):
    directory = copy_without_weights(
        get_snapshot_path(tiny_models[0], model), tmp_path / "model", name_fragment
    )
    with pytest.raises(SetupError, match=r"checkpoint lacks .*layers?\.[15]\."):
        list(open_encoder(model, directory).encode([CODE], 1))
    with pytest.raises(SetupError, match="checkpoint lacks"):
        SentenceTransformerEncoder(model, directory)


def test_a_checkpoint_without_the_unused_pooler_loads(tmp_path):
    directory = copy_without_weights(fetch_model(MINI_LM)[1], tmp_path / "model", "pooler.")
    [(_, vectors)] = SentenceTransformerEncoder(MINI_LM, directory).encode([CODE], 1)
    assert vectors.shape == (1, 384)


def test_a_copy_of_mini_lm_has_the_shipped_index(tmp_path):
    copy = shutil.copytree(fetch_model(MINI_LM)[1], tmp_path / "copy", copy_function=os.symlink)
    assert len(EmbeddingContext(str(copy)).corpus.items) > 1000
    (copy / "sentence_bert_config.json").unlink()
    assert resolve_model(str(copy)).revision != MINI_LM.revision


@pytest.mark.parametrize(("model", "text"), [("CodeRankEmbed", "code"), ("MiniLM", "raw")])
def test_an_index_of_another_space_is_refused_before_any_download(offline, model, text):
    with pytest.raises(InputError, match="vectors cannot be mixed"):
        EmbeddingContext(model, [str(BUNDLED_INDEX)], TextPreparation(text))


def test_a_stale_shipped_index_is_refused(monkeypatch):
    monkeypatch.setattr(text_module, "_VERSION", -1)
    with pytest.raises(SetupError, match="another text preparation"):
        EmbeddingContext("MiniLM").corpus  # noqa: B018
