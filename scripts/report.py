from pathlib import Path

from gardenpath.pipeline.jobs import running
from gardenpath.report.figures import write_figures
from gardenpath.report.page import write_page
from gardenpath.report.paper import write_paper
from gardenpath.report.results import Results

with running(snakemake) as job:
    stage = job.input("results")
    results = Results(job.study, stage.tables, stage.facts)
    page, figures, paper = map(Path, snakemake.output)
    write_paper(results, paper)
    brief = results.in_brief()
    write_page(brief, write_figures(brief, figures), page)
