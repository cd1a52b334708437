from gardenpath.pipeline.jobs.context import start_job
from gardenpath.pipeline.jobs.scoring import run_network_step

with start_job(snakemake) as context:
    run_network_step(context)
