"""The Snakemake workflow from the inside: its plan, its jobs, and launching it."""
