from gardenpath.pipeline.jobs import running
from gardenpath.report.data_files import write_tables
from gardenpath.report.results import Results

with running(snakemake) as job:
    stage = job.input("results")
    write_tables(Results(job.study, stage.tables, stage.facts), job.output)
