"""The share of held-out words that get the right tag, from the tagger and from the simplest rival."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import torch

from gardenpath.corpora.treebanks.sentences import TaggedSentence
from gardenpath.models.word_lm.supertags.tagger import Tagger
from gardenpath.neural.full_precision import full_precision

_SENTENCES_AT_ONCE = 64


@torch.no_grad()
@full_precision()
def measure_tagger(tagger: Tagger, sentences: Sequence[TaggedSentence]) -> float:
    tagger.train(False)
    examples = sorted(map(tagger.encode, sentences), key=lambda example: len(example.words))
    right = 0
    for start in range(0, len(examples), _SENTENCES_AT_ONCE):
        logits, tags = tagger.compute_tag_logits(examples[start : start + _SENTENCES_AT_ONCE])
        right += int((logits.argmax(1) == tags).sum())
    return right / count_tagged_words(sentences)


def measure_most_frequent_tag(train: Sequence[TaggedSentence], test: Sequence[TaggedSentence]) -> float:
    """Give each word the tag that it had most often. A new word gets the commonest tag of the words that came once."""
    counts_of_word: dict[str, Counter[str]] = defaultdict(Counter)
    for word, tag in _list_tagged_words(train):
        counts_of_word[word][tag] += 1
    tag_of_word = {word: counts.most_common(1)[0][0] for word, counts in counts_of_word.items()}
    rare_tags = [tag_of_word[word] for word, counts in counts_of_word.items() if counts.total() == 1]
    tag_of_new_word = Counter(rare_tags or tag_of_word.values()).most_common(1)[0][0]
    right = sum(tag_of_word.get(word, tag_of_new_word) == tag for word, tag in _list_tagged_words(test))
    return right / count_tagged_words(test)


def count_tagged_words(sentences: Sequence[TaggedSentence]) -> int:
    return sum(1 for _ in _list_tagged_words(sentences))


def _list_tagged_words(sentences: Sequence[TaggedSentence]) -> Iterator[tuple[str, str]]:
    for sentence in sentences:
        yield from ((word, tag) for word, tag in zip(sentence.words, sentence.tags, strict=True) if tag is not None)
