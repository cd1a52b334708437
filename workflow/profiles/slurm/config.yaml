# gardenpath run STUDY --profile slurm. For your own account and partitions, see docs/clusters.md.
executor: slurm
jobs: 100
latency-wait: 60 # a shared file system may show a job's output late
keep-going: true
retries: 1 # a job that was preempted or ran out of time goes on from its checkpoint or cached scores
