"""Named entities in files with a line for each word, and tags such as `B-PER`, `I-PER` and `O`."""

import re
from pathlib import Path

from gardenpath.corpora.probing.task import Example, LabelledSentence
from gardenpath.corpora.treebanks.blocks import Line, split_into_blocks
from gardenpath.corpora.treebanks.formats import MAX_TREEBANK_FILE_BYTES
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.io.files import read_text
from gardenpath.text import Sentence, normalise_spaces

_TAG = re.compile(r"O|[BIES]-\S+")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")


def read_entities(file: Path) -> list[LabelledSentence]:
    """Label each entity with its type.

    If the lines are numbered, as in Universal NER, the word and the tag follow the number. Otherwise the word is first
    and the tag is last, as in CoNLL-2003.
    """
    blocks = list(split_into_blocks(read_text(file, MAX_TREEBANK_FILE_BYTES), file))
    sentences = [(block, lines) for block in blocks if (lines := [line for line in block if _holds_word(line)])]
    is_numbered = all(
        _split_cells(line)[0] == str(place) for _, lines in sentences for place, line in enumerate(lines, 1)
    )
    labelled = []
    for block, lines in sentences:
        words, tags = zip(*(_read_word_and_tag(line, is_numbered, file) for line in lines), strict=True)
        texts = [match[1] for line in block if (match := _TEXT_COMMENT.fullmatch(line.text))]
        labelled.append(LabelledSentence(_locate_words(words, texts[0] if texts else ""), _list_entities(tags)))
    return labelled


def _split_cells(line: Line) -> list[str]:
    return [cell.strip() for cell in line.text.strip().split("\t" if "\t" in line.text else None)]


def _holds_word(line: Line) -> bool:
    """A line that starts with # is a comment, unless it gives the word # or a hashtag its tag."""
    if line.text.startswith("#"):
        return bool(_TAG.fullmatch(_split_cells(line)[-1])) and not _TEXT_COMMENT.fullmatch(line.text)
    return not line.text.startswith("-DOCSTART-")


def _read_word_and_tag(line: Line, is_numbered: bool, file: Path) -> tuple[str, str]:
    cells = _split_cells(line)[1:3] if is_numbered else _split_cells(line)
    if len(cells) < 2 or not cells[0] or not _TAG.fullmatch(cells[-1]):
        raise GardenpathError(
            f"{file}, line {line.number}: {quote_excerpt(line.text)} is not a word with an entity tag. Write the word, "
            "a tab, and a tag such as B-PER, I-PER or O, or give the task 'entities' a 'source' of its own."
        )
    return cells[0], cells[-1]


def _list_entities(tags: tuple[str, ...]) -> list[Example]:
    """An `I-` tag opens an entity too, unless it follows the beginning or the inside of one of the same type."""
    entities: list[Example] = []
    for word, (earlier_tag, tag) in enumerate(zip(("O", *tags), tags, strict=False)):
        if tag != "O":
            label = tag[2:]
            continues = tag[0] in "IE" and earlier_tag in (f"B-{label}", f"I-{label}")
            start = entities.pop().spans[0][0] if continues else word
            entities.append(Example(label, ((start, word + 1),)))
    return entities


def _locate_words(words: tuple[str, ...], text: str) -> Sentence:
    """Space the words as the text does, if they spell it. Otherwise put a space between all of them."""
    text, spans, end = normalise_spaces(text), [], 0
    for word in words:
        start = end + 1 if text.startswith(" ", end) else end
        if not text.startswith(word, start):
            return Sentence.from_words(words)
        end = start + len(word)
        spans.append((start, end))
    return Sentence(text[:end], tuple(spans))
