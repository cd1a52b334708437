"""A treebank's words as training text, and cutting stimuli into words as that treebank does."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gardenpath.corpora.treebanks.sentences import DependencySentence, MultiwordToken, TreebankSentence
from gardenpath.corpora.treebanks.spelling import restore_spelling
from gardenpath.corpora.word_tokens import END, START, UNKNOWN, Convention, Hyphens, Piece

# English treebanks write each of these as two words. The number is the length of the first.
_FUSED_WORDS = {"cannot": 3, "gonna": 3, "gotta": 3, "wanna": 3, "gimme": 3, "lemme": 3}
_CLITIC_AT_END = re.compile(r".*\w(n't|'(s|m|d|re|ve|ll))", re.IGNORECASE)
_ELIDED_WORD = re.compile(r"\w+'(?=\w)")  # l' in l'homme
_INNER_HYPHEN = re.compile(r"\w-\w")


@lru_cache(maxsize=2**17)
def spell_for_training(word: str, lowercase: bool) -> str:
    """Return a treebank's word as one token of a vocabulary, which can hold neither a space nor our own markers."""
    token = "_".join(restore_spelling(word).split()) or UNKNOWN
    if lowercase:
        token = token.lower()
    return UNKNOWN if token in (START, END) else token


def spell_sentence(sentence: TreebankSentence, lowercase: bool) -> tuple[str, ...]:
    """Return the sentence's words as a model is trained on them."""
    words = list(sentence.words)
    for form, start, stop in reversed(list_uncut_tokens(sentence)):
        words[start:stop] = [form]
    return tuple([spell_for_training(word, lowercase) for word in words])


def list_uncut_tokens(sentence: TreebankSentence) -> list[MultiwordToken]:
    """Return the written words that stay whole in training. A stimulus has `du`, and never the treebank's `de le`."""
    if not isinstance(sentence, DependencySentence):
        return []
    return [token for token in sentence.multiword_tokens if not _is_cut_in_stimuli(token, sentence.words)]


def _is_cut_in_stimuli(token: MultiwordToken, words: Sequence[str]) -> bool:
    is_spelled_out = "".join(words[token.start : token.stop]) == token.form
    return is_spelled_out and ("'" in restore_spelling(token.form) or token.form.lower() in _FUSED_WORDS)


def find_hyphen_habit(vocabulary: Sequence[str], counts: Sequence[int]) -> Hyphens:
    """Return whether a treebank mostly has `well - known`, like GUM, or `well-known`, like the Penn Treebank."""
    alone = sum(count for word, count in zip(vocabulary, counts, strict=True) if word == "-")
    inside = sum(count for word, count in zip(vocabulary, counts, strict=True) if _INNER_HYPHEN.search(word))
    return "split" if alone > inside else "attached"


@dataclass(frozen=True)
class TreebankConvention(Convention):
    """How a treebank cuts words. Even one that splits at hyphens keeps some words whole, such as `e-mail`."""

    def cut_unless_known(self, word: str, vocabulary: Container[str], is_last: bool) -> list[Piece]:
        plain = restore_spelling(word)
        if len(plain) == 1:  # such as -LRB-
            return [(plain.lower() if self.lowercase else plain, (0, len(word)))]
        keeping_hyphens = Convention(self.lowercase, clitics=self.clitics)
        if _CLITIC_AT_END.fullmatch(plain):  # One stray `it's` in the treebank must not keep that word whole.
            pieces = keeping_hyphens.cut_word(word)
        else:
            pieces = keeping_hyphens.cut_unless_known(word, vocabulary, is_last)
        return [
            (part, (start + part_start, min(start + part_end, end)))
            for token, (start, end) in pieces
            for part, (part_start, part_end) in self._cut_further(token, vocabulary)
        ]

    def _cut_further(self, token: str, vocabulary: Container[str]) -> list[Piece]:
        cut = _FUSED_WORDS.get(token.lower())
        if cut and token[:cut] in vocabulary and token[cut:] in vocabulary:
            return [(token[:cut], (0, cut)), (token[cut:], (cut, len(token)))]
        if token not in vocabulary and (elided := _ELIDED_WORD.match(token)) and elided.group() in vocabulary:
            cut = elided.end()
            rest = self._cut_further(token[cut:], vocabulary)
            return [(elided.group(), (0, cut)), *((part, (cut + start, cut + end)) for part, (start, end) in rest)]
        if token in vocabulary or not _INNER_HYPHEN.search(token):
            return [(token, (0, len(token)))]
        return replace(self, lowercase=False).cut_word(token)
