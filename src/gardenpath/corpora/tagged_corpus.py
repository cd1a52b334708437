"""A corpus together with supertagged text. Neither may train a model on what the other holds out."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise

from gardenpath.corpora.corpus import Ids, Splits, apply_vocabulary, read_corpus, split_into_sentences
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.treebank_words import list_uncut_tokens, spell_sentence
from gardenpath.corpora.treebanks.reading import Treebank, prefer_dependencies, read_treebank
from gardenpath.corpora.treebanks.sentences import TaggedSentence, TreebankSentence
from gardenpath.corpora.treebanks.supertags import find_supertags
from gardenpath.corpora.word_tokens import UNKNOWN, find_sentence_ends
from gardenpath.errors import GardenpathError, log
from gardenpath.prose import count_things
from gardenpath.stimuli.spelling import keep_letters


@dataclass(frozen=True, kw_only=True)
class TaggedSplits(Splits):
    """The splits that any model gets from this corpus, and the tagged sentences that are safe to use beside them."""

    tagged: Treebank[TaggedSentence]
    overlapping_sentences: int
    """The number of held-out tagged sentences that were left out, because the model is trained on the same words."""


def load_tagged_splits(corpus: Corpus, supertags: str) -> TaggedSplits:
    """Read a corpus, and the treebank that `supertags` names."""
    treebank = read_treebank(prefer_dependencies(supertags))
    train, valid, test = (
        _tag_sentences(sentences, corpus.lowercase) for sentences in (treebank.train, treebank.valid, treebank.test)
    )
    if not train:
        raise GardenpathError(f"{supertags} has no heads and relations to derive supertags from. Give parsed text.")
    text, words = read_corpus(corpus)
    finder = _SentenceFinder(words, [*train, *valid, *test], corpus.split_sentences)
    trained_on = finder.find_in(*text.parts)

    # The tags would be a way in for sentences that the corpus holds out, or that its `tokens` leaves out.
    held_out = finder.find_in(text.valid, text.test) - trained_on
    not_drawn = finder.find_in(text.whole) - trained_on if corpus.tokens else set()
    if count := sum(sentence.words in held_out for sentence in train):
        log.warning(f"Supertags were not learned from {count_things(count, 'sentence')} that the corpus holds out.")
    left_out = held_out | not_drawn
    train = [sentence for sentence in train if sentence.words not in left_out]
    if not train:
        raise GardenpathError(f"The corpus holds out all the sentences of {supertags}. Name other 'supertags'.")

    tagged_train = {_fold_words(sentence.words) for sentence in train}

    def is_unseen(sentence: TaggedSentence) -> bool:
        return sentence.words not in trained_on and _fold_words(sentence.words) not in tagged_train

    tagged = Treebank(train, list(filter(is_unseen, valid)), list(filter(is_unseen, test)))
    overlapping = len(valid) + len(test) - len(tagged.valid) - len(tagged.test)
    if overlapping:
        log.warning(
            f"The training text has {overlapping:,} of the {len(valid) + len(test):,} held-out sentences with "
            "supertags too. They were left out of the tagging accuracy."
        )
    if not tagged.test:
        log.warning("No sentence with supertags is held out for testing, so the tagging accuracy was not measured.")
    return TaggedSplits(**vars(apply_vocabulary(corpus, text, words)), tagged=tagged, overlapping_sentences=overlapping)


def _tag_sentences(sentences: Iterable[TreebankSentence], lowercase: bool) -> list[TaggedSentence]:
    """Return those of the sentences that have any tag, with their words spelled as in a corpus."""
    tagged = (
        TaggedSentence(spell_sentence(sentence, lowercase), _tag_words(sentence), sentence.file, sentence.line)
        for sentence in sentences
    )
    return [sentence for sentence in tagged if any(sentence.tags)]


def _tag_words(sentence: TreebankSentence) -> tuple[str | None, ...]:
    """Return a tag for each word of `spell_sentence`. A word such as `du` gets the tags of its parts, joined."""
    tags = list(find_supertags(sentence))
    for _, start, stop in reversed(list_uncut_tokens(sentence)):
        tags[start:stop] = [" ".join(filter(None, tags[start:stop])) or None]
    return tuple(tags)


def _fold_words(words: Iterable[str]) -> str:
    """Return what two copies of a sentence share, however their words were cut: their letters and digits."""
    text = "".join(words)
    return keep_letters(text) or text.lower()


class _SentenceFinder:
    """Looks for tagged sentences in a corpus. One such as WikiText comes with <unk> in place of its rare words."""

    def __init__(self, vocabulary: list[str], sentences: Iterable[TaggedSentence], is_split: bool) -> None:
        self.vocabulary = vocabulary
        self.is_split = is_split
        known = set(vocabulary)
        self.sentences_of_text: dict[str, set[tuple[str, ...]]] = {}
        for sentence in sentences:
            as_in_corpus = [word if word in known else UNKNOWN for word in sentence.words]
            for words in (sentence.words, as_in_corpus):
                self.sentences_of_text.setdefault(_fold_words(words), set()).add(sentence.words)

    def find_in(self, *texts: Ids) -> set[tuple[str, ...]]:
        """Return the words of each tagged sentence that one of these texts has."""
        found: set[tuple[str, ...]] = set()
        for line in chain.from_iterable(map(split_into_sentences, texts)):
            words = [self.vocabulary[id_] for id_ in line[:-1].tolist()]
            candidates = [words]
            if not self.is_split:  # The line may be a paragraph.
                candidates += [words[start:end] for start, end in pairwise([0, *find_sentence_ends(words)])]
            for candidate in candidates:
                found.update(self.sentences_of_text.get(_fold_words(candidate), ()))
        return found
