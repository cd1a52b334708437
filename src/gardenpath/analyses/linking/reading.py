"""The step that reads a study's results files."""

from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.analyses.suites.reading import restore_suites
from gardenpath.analyses.texts import TEXT_WORDS
from gardenpath.analyses.words import SENTENCES, tabulate_sentences
from gardenpath.errors import GardenpathError, log
from gardenpath.human.questions import tabulate_accuracies
from gardenpath.human.sentences.stimuli import GIVE_THE_SENTENCES
from gardenpath.human.settings import Human
from gardenpath.human.summary import TrialSummary
from gardenpath.human.tables import TRIALS
from gardenpath.human.trials import read_trials, split_sentences


def read_results_files(job: Job[LinkingKeys]) -> Stage[TrialSummary]:
    assert job.study.human is not None
    study = job.study
    columns = [*study.analysis.columns, *study.predictive_power.columns]
    trials = read_trials(job.study.human, study.design, columns, load_suites=lambda: restore_suites(job))
    if not trials.summary["sentences"]:
        raise GardenpathError(
            f"{job.study.human.source[0]} has no words, so there is nothing to score. {GIVE_THE_SENTENCES}"
        )
    _warn_of_questions_taken_for_errors(trials.summary, job.study.human)
    sentences = tabulate_sentences(split_sentences(trials.rows).values())
    tables = {TRIALS.name: trials.rows, SENTENCES.name: sentences, **tabulate_accuracies(trials.rows)}
    if trials.text_words is not None:
        tables[TEXT_WORDS.name] = trials.text_words
    return Stage(tables, trials.summary)


def _warn_of_questions_taken_for_errors(summary: TrialSummary, human: Human) -> None:
    questions = summary.get("questions")
    if questions and questions["in_column_correct"] and human.exclude.errors and not human.exclude.failed_questions:
        log.warning(
            "The column of correct answers seems to hold the answers to comprehension questions, "
            f"{questions['scored'] - questions['right']:,} of which are wrong. The words that it marks as wrong are "
            "left out. To keep them, set 'exclude: {errors: false}' under 'human'. To leave out those trials without "
            "this warning, set 'exclude: {failed_questions: true}'."
        )
