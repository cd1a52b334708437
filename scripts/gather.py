from gardenpath.pipeline.jobs import running
from gardenpath.pipeline.results import results_stage
from gardenpath.pipeline.shards import joined

with running(snakemake) as job:
    by_model = [joined(job.inputs(name)) for name in ("scores", "analyses", "pairs")]
    job.save(results_stage(job.study, job.input("suites"), job.input("experiment"), *by_model))
