from gardenpath.human.trials import read_trials
from gardenpath.pipeline.jobs import Stage, running

with running(snakemake) as job:
    trials = read_trials(job.study.human, job.study.design, job.study.analysis.columns)
    job.save(Stage({"trials": trials.rows}, trials.summary))
