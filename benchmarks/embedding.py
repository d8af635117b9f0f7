"""The embedding stage beside plain `SentenceTransformer.encode`, over the same chunks, with a cold cache.

python benchmarks/embedding.py CORPUS [--sample CHUNKS]
"""

import argparse
import os
import random
import tempfile
import time

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from argv.embeddings.embedder import Embedder
from argv.embeddings.encoder import open_encoder
from argv.embeddings.items import read_items
from argv.embeddings.models import fetch_model, resolve_model
from argv.embeddings.text import TextPreparation
from argv.selection.statistics import compute_paired_cosines


def measure_cpu_time(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="MiniLM")
    parser.add_argument("--sample", type=int, help="compare the encoders on so many of the distinct chunks")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    model, folder = fetch_model(resolve_model(arguments.model))
    programs = [item.program for item in read_items([arguments.corpus])]
    with tempfile.TemporaryDirectory() as os.environ["ARGV_CACHE"]:
        embedder = Embedder(model, TextPreparation(), jobs=1)
        (_, cold), (_, warm) = (measure_cpu_time(lambda: embedder.embed_programs(programs)) for _ in range(2))
    chunks = [chunk for own in embedder.split_programs(programs) for chunk in own]
    distinct = list(dict.fromkeys(chunks))
    print(f"{len(programs):,} tasks, {len(chunks):,} chunks, {len(distinct):,} of them distinct")
    print(f"The whole stage: {cold:.1f} CPU s with a cold cache, {warm:.1f} with a warm one")
    sample = random.Random(1).sample(distinct, min(arguments.sample or len(distinct), len(distinct)))
    plain = compare_encoders(model, folder, [chunk.text for chunk in sample]) / sum(
        chunk.token_count for chunk in sample
    )
    for name, these in (("distinct", distinct), ("all", chunks)):
        seconds = plain * sum(chunk.token_count for chunk in these)
        print(f"Plain encode of {name} chunks, at that rate: {seconds:,.0f} s, {seconds / cold:.1f} times")


def compare_encoders(model, folder, texts):
    """Print the measurements of both encoders, and return the CPU seconds of the baseline."""
    encoder, plain = open_encoder(model, folder), SentenceTransformer(str(folder), device="cpu")
    ours, our_time = measure_cpu_time(lambda: np.vstack([rows for _, rows in encoder.encode(texts, 1)]))
    theirs, their_time = measure_cpu_time(lambda: plain.encode(texts))
    cosines = compute_paired_cosines(ours, theirs)
    print(f"{len(texts):,} distinct chunks: ours {our_time:.1f} CPU s, plain {their_time:.1f}")
    print(f"  {their_time / our_time:.2f} times; cosine {cosines.mean():.5f}, at least {cosines.min():.5f}")
    return their_time


if __name__ == "__main__":
    main()
