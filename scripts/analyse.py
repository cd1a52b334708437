from gardenpath.pipeline.jobs import Stage, running
from gardenpath.pipeline.shards import joined
from gardenpath.stats.responses import Experiment
from gardenpath.stats.underprediction import analyse

with running(snakemake) as job:
    name, prepared, words = job.model.name, job.input("experiment"), joined(job.inputs("scores"))[0].tables["words"]
    tables = analyse(name, Experiment(**prepared.tables), words, job.study.analysis, prepared.facts["lags"])
    job.save(Stage(tables, {"name": name}))
