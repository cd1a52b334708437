# A user's files are not inputs but digests among the params: see gardenpath/pipeline/fingerprint.py.


wildcard_constraints:
    model="[A-Za-z0-9_-]+",


def stage(name, needed=True):
    return [plan.path(f"work/{name}")] if needed else []


def per_model(folder, models):
    return [plan.path(f"{folder}/{model}") for model in models]


def trained_folder(wildcards):
    return per_model("models", filter(plan.is_trained_here, [wildcards.model]))


def model_threads(wildcards):
    return workflow.cores if plan.is_neural(wildcards.model) else 1
