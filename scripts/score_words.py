from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.scoring import sentences_of, words_stage

with running(snakemake) as job:
    job.save(words_stage(job.model, sentences_of(job.input("sentences"))))
