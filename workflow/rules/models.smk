rule train:
    input:
        force_training,
    output:
        directory(plan.path("models/{model}")),
    log:
        plan.path("logs/train-{model}.log"),
    wildcard_constraints:
        model=models_to_train(),
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        mem_mb=6000,
        runtime=720,
        gpu=lambda wildcards: plan.gpus(wildcards.model),
    params:
        settings=lambda wildcards: plan.training_settings(wildcards.model),
        checkpoint=lambda wildcards: plan.path(f"work/checkpoints/{wildcards.model}.pt"),
    script:
        "../../scripts/train.py"


rule score_words:
    input:
        trained=trained_folder,
        sentences=stage("sentences"),
        record=rerun_unless_current("score_words"),
    output:
        directory(plan.path("work/scores/{model}/{shard}-of-{shards}")),
    log:
        plan.path("logs/score_words-{model}-{shard}-of-{shards}.log"),
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        mem_mb=6000,
        runtime=240,
        gpu=lambda wildcards: plan.gpus(wildcards.model),
    params:
        settings=lambda wildcards: plan.scoring_settings(wildcards.model),
        code=plan.code("score_words"),
    script:
        "../../scripts/score_words.py"


rule score_pairs:
    input:
        trained=trained_folder,
        record=rerun_unless_current("score_pairs"),
    output:
        directory(plan.path("work/pairs/{model}/{shard}-of-{shards}")),
    log:
        plan.path("logs/score_pairs-{model}-{shard}-of-{shards}.log"),
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        mem_mb=6000,
        runtime=240,
        gpu=lambda wildcards: plan.gpus(wildcards.model),
    params:
        settings=lambda wildcards: plan.scoring_settings(wildcards.model) | plan.settings("pairs"),
        code=plan.code("score_pairs"),
    script:
        "../../scripts/score_pairs.py"
