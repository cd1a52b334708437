"""The steps that read the labelled sentences, once for all models."""

from gardenpath.analyses.acceptability import READ_LABELLED, tables
from gardenpath.analyses.acceptability.settings import AcceptabilityKeys, get_settings
from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.corpora.labelled.reading import read_test_sentences, read_training_sentences
from gardenpath.corpora.labelled.settings import DATASET_KIND


def read_tested(job: Job[AcceptabilityKeys]) -> Stage[tables.SentenceFacts]:
    settings = get_settings(job.study)
    tested = read_test_sentences(settings)
    facts = tables.SentenceFacts(
        # The names of an experiment's files may identify its participants.
        checksums={} if tested.sentences["n_ratings"].any() else list_checksums(settings.source, DATASET_KIND),
        ceilings=tested.ceilings,
        n_participants=tested.n_participants,
        has_z_scores=tested.has_z_scores,
    )
    return Stage({tables.SENTENCES.name: tested.sentences, tables.SHOWN_PHENOMENA.name: tested.phenomena}, facts)


def read_training(job: Job[AcceptabilityKeys]) -> Stage[tables.TrainingFacts]:
    settings = get_settings(job.study)
    tested = job.get_stage(READ_LABELLED).tables[tables.SENTENCES.name]
    sentences, n_left_out = read_training_sentences(settings, tested["sentence"].tolist())
    facts = tables.TrainingFacts(checksums=list_checksums(settings.train, DATASET_KIND), n_left_out=n_left_out)
    return Stage({tables.TRAINING_SENTENCES.name: sentences}, facts)
