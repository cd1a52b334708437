ENVIRONMENT = "../../envs/gardenpath.yaml"


wildcard_constraints:
    model="[A-Za-z0-9_-]+",
    run_name="[A-Za-z0-9_-]+",
    shard="[0-9]+",
    shards="[0-9]+",


def count_model_gpus(wildcards):
    return plan.count_gpus(wildcards.model)


# What a job asks of a cluster. The runtime is in minutes.
SMALL_JOB = {"mem_mb": 3000, "runtime": 60}
LARGE_JOB = {"mem_mb": 6000, "runtime": 60}
SCORING_JOB = {"mem_mb": 6000, "runtime": 240, "gpu": count_model_gpus}
TRAINING_JOB = SCORING_JOB | {"runtime": 720}


def count_model_threads(wildcards):
    return plan.count_threads(wildcards.model, None if is_on_cluster() else workflow.resource_settings.cores)


def list_model_folders(models):
    return [plan.path(f"models/{model}") for model in models]


def list_folder_if_trained(wildcards):
    return list_model_folders([wildcards.model] if wildcards.model in plan.trained_models else [])


def list_word_scores(wildcards):
    return plan.list_word_scores([wildcards.model])


def is_on_cluster():
    return workflow.remote_exec or not (workflow.local_exec or workflow.dryrun)
