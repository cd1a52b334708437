ENVIRONMENT = "../../envs/gardenpath.yaml"


wildcard_constraints:
    model="[A-Za-z0-9_-]+",
    shard="[0-9]+",
    shards="[0-9]+",


def stage(name, needed=True):
    return [plan.path(f"work/{name}")] if needed else []


def per_model(folder, models):
    return [plan.path(f"{folder}/{model}") for model in models]


def trained_folder(wildcards):
    return per_model("models", filter(plan.is_trained_here, [wildcards.model]))


def model_threads(wildcards):
    return plan.threads(wildcards.model, None if on_cluster() else workflow.cores)


def model_scores(wildcards):
    return plan.shards("scores", [wildcards.model])


def on_cluster():
    return workflow.remote_exec or not (workflow.local_exec or workflow.dryrun)
