from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.materials import suites_stage

with running(snakemake) as job:
    job.save(suites_stage(job.study))
