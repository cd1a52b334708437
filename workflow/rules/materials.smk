# These go first, since they are quick and may find a mistake in a file.


rule read_suites:
    input:
        record=rerun_unless_current("read_suites"),
    output:
        directory(plan.path("work/suites")),
    log:
        plan.path("logs/read_suites.log"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=plan.settings("suites", "contrasts"),
        code=plan.code("read_suites"),
    script:
        "../../scripts/read_suites.py"


rule read_trials:
    input:
        record=rerun_unless_current("read_trials"),
    output:
        directory(plan.path("work/trials")),
    log:
        plan.path("logs/read_trials.log"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=lambda _: plan.reading_settings(),
        code=plan.code("read_trials"),
    script:
        "../../scripts/read_trials.py"


rule list_sentences:
    input:
        suites=stage("suites", plan.study.suites),
        trials=stage("trials", plan.study.human),
        record=rerun_unless_current("list_sentences"),
    output:
        directory(plan.path("work/sentences")),
    log:
        plan.path("logs/list_sentences.log"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        code=plan.code("list_sentences"),
    script:
        "../../scripts/list_sentences.py"


rule prepare_experiment:
    input:
        suites=stage("suites", plan.study.suites),
        trials=stage("trials"),
        record=rerun_unless_current("prepare_experiment"),
    output:
        directory(plan.path("work/experiment")),
    log:
        plan.path("logs/prepare_experiment.log"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=plan.settings("human", "design", "contrasts", "analysis"),
        code=plan.code("prepare_experiment"),
    script:
        "../../scripts/prepare_experiment.py"
