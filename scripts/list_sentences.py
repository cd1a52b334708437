from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.materials import sentences_stage

with running(snakemake) as job:
    job.save(sentences_stage(job.input("suites"), job.input("trials")))
