rule train:
    output:
        directory(plan.path("models/{model}")),
    log:
        plan.path("logs/train-{model}.log"),
    threads: model_threads
    params:
        settings=lambda wildcards: plan.training_settings(wildcards.model),
        code=plan.code("train"),
    script:
        "../../scripts/train.py"


rule score_words:
    input:
        trained=trained_folder,
        sentences=stage("sentences"),
    output:
        directory(plan.path("work/scores/{model}")),
    log:
        plan.path("logs/score_words-{model}.log"),
    threads: model_threads
    params:
        settings=lambda wildcards: plan.scoring_settings(wildcards.model),
        code=plan.code("score_words"),
    script:
        "../../scripts/score_words.py"


rule score_pairs:
    input:
        trained=trained_folder,
    output:
        directory(plan.path("work/pairs/{model}")),
    log:
        plan.path("logs/score_pairs-{model}.log"),
    threads: model_threads
    params:
        settings=lambda wildcards: plan.scoring_settings(wildcards.model) | plan.settings("pairs"),
        code=plan.code("score_pairs"),
    script:
        "../../scripts/score_pairs.py"
