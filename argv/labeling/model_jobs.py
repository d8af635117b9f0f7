"""Adds a language model's proposals to label jobs."""

from collections.abc import Collection

from msgspec.structs import replace

from argv.core.progress import track_progress
from argv.labeling.stage import LabelJob
from argv.llm.client import ModelClient
from argv.oracles.sources.language_model import request_model_sources


def add_model_sources(jobs: Collection[LabelJob], client: ModelClient | None) -> list[LabelJob]:
    """Return `jobs`, each with one more oracle source if the model proposes assertions for its candidate."""
    if client is None:
        return list(jobs)
    extended_jobs = []
    with track_progress(f"Querying {client.model}", len(jobs)) as advance:
        for job in jobs:
            sources = request_model_sources(client, job.record.program)
            extended_jobs.append(replace(job, extra_sources=(*job.extra_sources, *sources)))
            advance(1)
    return extended_jobs
