rule tables:
    input:
        results=stage("results"),
        record=rerun_unless_current("tables"),
    output:
        directory(plan.path("tables")),
    log:
        plan.path("logs/tables.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        code=plan.code("tables"),
    script:
        "../../scripts/tables.py"


rule report:
    input:
        results=stage("results"),
        record=rerun_unless_current("report"),
    output:
        plan.path("report.html"),
        directory(plan.path("figures")),
        directory(plan.path("paper")),
    log:
        plan.path("logs/report.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=plan.settings(*type(plan.study).model_fields),
        code=plan.code("report"),
    script:
        "../../scripts/report.py"
