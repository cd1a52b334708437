from pathlib import Path

from gardenpath.models.train import train
from gardenpath.pipeline.jobs import running

with running(snakemake) as job:
    corpus_digest = snakemake.params.settings["corpus_digest"]
    train(job.model, job.output, Path(snakemake.params.checkpoint), corpus_digest)
