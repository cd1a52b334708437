"""One study with every analysis runs through Snakemake to one report. Its reading times are SIMULATED."""

import subprocess
import sys
from pathlib import Path

from builders import ROOT

from gardenpath.analyses.listing import ANALYSES

STUDY = Path(__file__).with_name("every_analysis.yaml")


def test_each_analysis_publishes_a_table(shared, cli, tmp_path):
    cli("run", STUDY, "--out", tmp_path)
    written = {file.stem for file in tmp_path.glob("tables/*.csv")}
    assert [each.name for each in ANALYSES if not written & {table.name for table in each.tables}] == []
    assert "simulated" in (tmp_path / "report.html").read_text("utf-8").lower()


def test_snakemake_finds_nothing_to_lint(shared, tmp_path):
    command = [sys.executable, "-m", "snakemake", "--lint", "--config", f"study={STUDY}", f"out={tmp_path}"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0 and "good condition" in result.stdout + result.stderr
