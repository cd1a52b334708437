from pathlib import Path

from gardenpath.models.train import train
from gardenpath.pipeline.jobs import running

with running(snakemake) as job:
    train(job.model, job.output, Path(snakemake.params.checkpoint), snakemake.params.code)
