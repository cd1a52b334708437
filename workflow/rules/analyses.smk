# Each analysis declares its steps in gardenpath/analyses/NAME/__init__.py, with the settings that each one reads.
from gardenpath.pipeline.plan import ANALYSING_STEPS, NETWORK_STEPS, PREPARING_STEPS, SCORING_STEPS

# Once for the study. These go first, since they are quick and may find a mistake in a file.
for step in PREPARING_STEPS:

    rule:
        name:
            step.name
        input:
            **plan.name_outputs(step.needs),
            record=rerun_unless_current(step.name),
        output:
            directory(plan.path(f"work/{step.folder}")),
        log:
            plan.path(f"logs/{step.name}.log"),
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            **SMALL_JOB,
        params:
            step=step.name,
            settings=lambda _, step=step: plan.dump_settings(*step.settings),
            code=plan.digest_job_code("prepare", step.function),
        script:
            "../../scripts/prepare.py"


# With each model loaded, on one shard of the stimuli at a time.
for step in SCORING_STEPS:

    rule:
        name:
            step.name
        input:
            **plan.name_outputs(step.needs),
            trained=list_folder_if_trained,
            sentences=[plan.path("work/sentences")] if step.scores_sentences else [],
            record=rerun_unless_current(step.name),
        output:
            directory(plan.path(f"work/{step.folder}/{{model}}/{{shard}}-of-{{shards}}")),
        log:
            plan.path(f"logs/{step.name}-{{model}}-{{shard}}-of-{{shards}}.log"),
        conda:
            ENVIRONMENT
        threads: count_model_threads
        resources:
            **SCORING_JOB,
        params:
            step=step.name,
            settings=lambda wildcards, step=step: [
                plan.dump_scoring_settings(wildcards.model),
                plan.dump_settings(*step.settings),
            ],
            code=plan.digest_job_code("score", step.function),
        script:
            "../../scripts/score.py"


# With each model's own network, once for each run that the analysis lists, such as a task with a seed.
for step in NETWORK_STEPS:

    rule:
        name:
            step.name
        input:
            **plan.name_outputs(step.needs),
            trained=list_folder_if_trained,
            record=rerun_unless_current(step.name),
        output:
            directory(plan.path(f"work/{step.folder}/{{model}}/{{run_name}}")),
        log:
            plan.path(f"logs/{step.name}-{{model}}.{{run_name}}.log"),
        conda:
            ENVIRONMENT
        threads: count_model_threads
        resources:
            **TRAINING_JOB,
        params:
            step=step.name,
            settings=lambda wildcards, step=step: plan.dump_run_settings(step, wildcards.model, wildcards.run_name),
            checkpoint=lambda wildcards, step=step: plan.locate_checkpoint(step, wildcards.model, wildcards.run_name),
            code=plan.digest_job_code("run_network", step.function),
        script:
            "../../scripts/run_network.py"


# On each model's word surprisals.
for step in ANALYSING_STEPS:

    rule:
        name:
            step.name
        input:
            **plan.name_outputs(step.needs),
            scores=list_word_scores,
            record=rerun_unless_current(step.name),
        output:
            directory(plan.path(f"work/{step.folder}/{{model}}")),
        log:
            plan.path(f"logs/{step.name}-{{model}}.log"),
        conda:
            ENVIRONMENT
        resources:
            **SMALL_JOB,
        params:
            step=step.name,
            settings=lambda _, step=step: plan.dump_settings(*step.settings),
            code=plan.digest_job_code("analyse", step.function),
        script:
            "../../scripts/analyse.py"
