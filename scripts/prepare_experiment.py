from gardenpath.pipeline.jobs import Stage, running
from gardenpath.pipeline.materials import suites_of
from gardenpath.stats.responses import described, prepare

with running(snakemake) as job:
    study, trials = job.study, job.input("trials")
    task, suites = trials.facts["task"], suites_of(job.input("suites"))
    experiment = prepare(
        trials.tables["trials"], task, suites, study.human, study.analysis, study.design, study.contrasts
    )
    job.save(
        Stage(vars(experiment), trials.facts | described(experiment, trials.tables["trials"], study.analysis, task))
    )
