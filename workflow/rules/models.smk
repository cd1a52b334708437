rule train:
    input:
        force_training,
    output:
        directory(plan.path("models/{model}")),
    log:
        plan.path("logs/train-{model}.log"),
    wildcard_constraints:
        model=match_models_to_train(),
    conda:
        ENVIRONMENT
    threads: count_model_threads
    resources:
        **TRAINING_JOB,
    params:
        settings=lambda wildcards: plan.dump_training_settings(wildcards.model),
        checkpoint=lambda wildcards: plan.path(f"work/checkpoints/{wildcards.model}.pt"),
    script:
        "../../scripts/train.py"


rule list_sentences:
    input:
        requests=[folder for step in plan.steps_with_sentences for folder in plan.list_outputs(step)],
        record=rerun_unless_current("list_sentences"),
    output:
        directory(plan.path("work/sentences")),
    log:
        plan.path("logs/list_sentences.log"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **SMALL_JOB,
    params:
        code=plan.digest_job_code("list_sentences"),
    script:
        "../../scripts/list_sentences.py"


rule score_words:
    input:
        trained=list_folder_if_trained,
        sentences=[plan.path("work/sentences")],
        filled_cache=lambda wildcards: plan.list_cache_filling_outputs(wildcards.model),
        record=rerun_unless_current("score_words"),
    output:
        directory(plan.path("work/scores/{model}/{shard}-of-{shards}")),
    log:
        plan.path("logs/score_words-{model}-{shard}-of-{shards}.log"),
    conda:
        ENVIRONMENT
    threads: count_model_threads
    resources:
        **SCORING_JOB,
    params:
        settings=lambda wildcards: plan.dump_scoring_settings(wildcards.model),
        code=plan.digest_job_code("score_words"),
    script:
        "../../scripts/score_words.py"
