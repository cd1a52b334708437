rule analyse:
    input:
        experiment=stage("experiment"),
        scores=model_scores,
        record=rerun_unless_current("analyse"),
    output:
        directory(plan.path("work/analyses/{model}")),
    log:
        plan.path("logs/analyse-{model}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=plan.settings("analysis"),
        code=plan.code("analyse"),
    script:
        "../../scripts/analyse.py"


rule gather:
    input:
        suites=stage("suites", plan.study.suites),
        experiment=stage("experiment", plan.study.human),
        scores=plan.shards("scores", plan.scored),
        analyses=per_model("work/analyses", plan.analysed),
        pairs=plan.shards("pairs", plan.paired),
        record=rerun_unless_current("gather"),
    output:
        directory(plan.path("work/results")),
    log:
        plan.path("logs/gather.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=6000,
        runtime=60,
    params:
        settings=plan.gathering_settings(),
        code=plan.code("gather"),
    script:
        "../../scripts/gather.py"
