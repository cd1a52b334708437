from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.scoring import words_stage

with running(snakemake) as job:
    job.save(words_stage(job.model, job.input("sentences"), *job.shard))
