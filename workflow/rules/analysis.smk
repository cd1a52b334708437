rule analyse:
    input:
        experiment=stage("experiment"),
        scores=plan.path("work/scores/{model}"),
    output:
        directory(plan.path("work/analyses/{model}")),
    log:
        plan.path("logs/analyse-{model}.log"),
    params:
        settings=plan.settings("analysis"),
        code=plan.code("analyse"),
    script:
        "../../scripts/analyse.py"


rule gather:
    input:
        suites=stage("suites", plan.study.suites),
        experiment=stage("experiment", plan.study.human),
        scores=per_model("work/scores", plan.scored),
        analyses=per_model("work/analyses", plan.analysed),
        pairs=per_model("work/pairs", plan.paired),
    output:
        directory(plan.path("work/results")),
    log:
        plan.path("logs/gather.log"),
    params:
        settings=plan.settings("analysis"),
        code=plan.code("gather"),
    script:
        "../../scripts/gather.py"
