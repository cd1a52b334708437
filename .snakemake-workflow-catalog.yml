usage:
  mandatory-flags:
    desc: The package gardenpath must be installed beside Snakemake. Name your study in the config.
    flags: "--config study=STUDY.yaml"
  software-stack-deployment:
    conda: true
  report: false
