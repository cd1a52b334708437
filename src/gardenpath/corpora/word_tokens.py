"""Cutting words into the tokens of a word-level model, and token streams into sentences."""

import re
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from typing import Literal

from gardenpath.text import STRAIGHT_QUOTES, TITLES, Sentence, Span

UNKNOWN, START, END = "<unk>", "<s>", "</s>"

_ABBREVIATION = rf"(?:(?:[^\W\d_]\.){{2,}}|[A-HJ-Z]\.|(?:{'|'.join(TITLES.split())})\.)(?!\w)"
# \w leaves out combining marks, such as accents and the vowel signs of Hebrew, Arabic, Indic scripts and Thai.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05c7\u0610-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
_PIECE = re.compile(rf"<unk>|{_ABBREVIATION}|\d+(?:[.,]\d+)+|{_LETTER}+(?:['-]{_LETTER}+)*|\.\.\.|--|\S")
_CLITIC = re.compile(r"'(?:s|t|m|d|re|ve|ll)", re.IGNORECASE)
_LAST_CLITIC = {
    "treebank": re.compile(r"(?<=\w)(?=(?:n't|'(?:s|m|d|re|ve|ll))$)", re.IGNORECASE),  # did n't
    "moses": re.compile(r"(?<=\w)(?=')"),  # didn 't
}
_INNER_MARK = {
    "split": re.compile(r"(?<=\w)(-)"),  # well - known
    "marked": re.compile(r"(?<=\w)(-|(?<=\d)[.,](?=\d))"),  # well @-@ known, 3 @.@ 5
}
_CLOSERS = {")", "]", "”", "’", "''", "»"}

Piece = tuple[str, Span]
Clitics = Literal["treebank", "moses", "attached"]
Hyphens = Literal["attached", "split", "marked"]


@dataclass(frozen=True)
class Convention:
    """How a corpus cuts words. The defaults are what gardenpath does to raw text."""

    lowercase: bool = False
    splits_punctuation: bool = True
    clitics: Clitics = "treebank"
    hyphens: Hyphens = "attached"

    @classmethod
    def infer(cls, vocabulary: Collection[str]) -> "Convention":
        """Read the convention off a model's vocabulary."""
        words = [word for word in vocabulary if not (word.startswith("<") or word in ("UNK", "N"))]
        return cls(
            lowercase=all(word == word.lower() for word in words),
            splits_punctuation=_infer_punctuation(words),
            clitics=_infer_clitics(vocabulary),
            hyphens=_infer_hyphens(words),
        )

    def cut_word(self, word: str) -> list[Piece]:
        """Return the tokens of one word, with their spans in it."""
        plain = word.translate(STRAIGHT_QUOTES)
        if not self.splits_punctuation or _CLITIC.fullmatch(plain) or plain == "n't":
            pieces = [(plain, (0, len(word)))]
        else:
            pieces = self._cut_at_punctuation(plain)
        return [(token.lower(), span) for token, span in pieces] if self.lowercase else pieces

    def tokenize(self, sentence: Sentence, vocabulary: Container[str]) -> list[Piece]:
        """Return the tokens of a stimulus, with their spans in its text."""
        pieces: list[Piece] = []
        for start, end in sentence.spans:
            is_last = end == len(sentence.text)
            for match in re.finditer(r"\S+", sentence.text[start:end]):
                offset = start + match.start()
                for token, (token_start, token_end) in self.cut_unless_known(match.group(), vocabulary, is_last):
                    pieces.append((token, (offset + token_start, offset + token_end)))
        return pieces

    def cut_unless_known(self, word: str, vocabulary: Container[str], is_last: bool) -> list[Piece]:
        """Keep a word whole if the corpus has it so, as with `Mr.` or `didn't`. But a final `no.` ends the sentence."""
        whole = word.lower() if self.lowercase else word
        ends_sentence = self.splits_punctuation and is_last and re.fullmatch(r"\w+\.", word)
        if whole in vocabulary and not ends_sentence:
            return [(whole, (0, len(word)))]
        return self.cut_word(word)

    def _cut_at_punctuation(self, word: str) -> list[Piece]:
        pieces = []
        for match in _PIECE.finditer(word):
            start = match.start()
            for part in self._cut_at_hyphens_and_clitics(match.group()):
                is_inner_mark = part in "-.," and part != match.group()
                token = f"@{part}@" if self.hyphens == "marked" and is_inner_mark else part
                pieces.append((token, (start, start + len(part))))
                start += len(part)
        return pieces

    def _cut_at_hyphens_and_clitics(self, piece: str) -> list[str]:
        parts = [piece]
        if self.hyphens != "attached":
            parts = _INNER_MARK[self.hyphens].split(piece)
        if self.clitics != "attached":
            parts = [subpart for part in parts for subpart in _LAST_CLITIC[self.clitics].split(part)]
        return [part for part in parts if part]


def _infer_punctuation(words: list[str]) -> bool:
    """Return whether the corpus sets punctuation apart from its words."""
    # Untokenised text has far more words with a mark stuck on than tokenised text has abbreviations.
    with_mark = [word for word in words if len(word) > 1 and word[-1] in ".,!?" and word[-2].isalpha()]
    titles = TITLES.split()
    stuck_count = len([word for word in with_mark if word[:-1].title() not in titles])
    if "," in words or "." in words:
        return stuck_count <= len(words) / 10
    return stuck_count == 0


def _infer_clitics(vocabulary: Container[str]) -> Clitics:
    if "n't" in vocabulary:
        return "treebank"
    if "'t" in vocabulary:
        return "moses"
    return "treebank" if "'s" in vocabulary else "attached"


def _infer_hyphens(words: list[str]) -> Hyphens:
    if "@-@" in words:
        return "marked"
    has_hyphenated_words = any(re.search(r"\w-\w", word) for word in words)
    return "split" if "-" in words and not has_hyphenated_words else "attached"


def find_sentence_ends(tokens: Sequence[str]) -> list[int]:
    """Return where each sentence of a paragraph ends: after `.`, `?` or `!` and any closing quote or bracket."""
    ends = []
    start = 0
    for index, token in enumerate(tokens):
        if token not in (".", "?", "!", "。") or index < start:
            continue
        end = index + 1
        while end < len(tokens) and _is_closing_mark(tokens, start, end):
            end += 1
        if end == len(tokens) or tokens[end] in (",", ";", ":", ".", "?", "!"):
            continue
        # A lower-case word continues the sentence, unless the whole paragraph is lower case.
        if tokens[end][0].islower() and not tokens[0][0].islower():
            continue
        ends.append(end)
        start = end
    return [*ends, len(tokens)]


def _is_closing_mark(tokens: Sequence[str], sentence_start: int, index: int) -> bool:
    if tokens[index] == '"':  # A straight quote closes only if the sentence has an open one.
        return tokens[sentence_start:index].count('"') % 2 == 1
    return tokens[index] in _CLOSERS
