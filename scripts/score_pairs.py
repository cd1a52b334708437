from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.scoring import pairs_stage

with running(snakemake) as job:
    job.save(pairs_stage(job.model, job.study.pairs, *job.shard))
