import numpy as np
import pytest

from gardenpath.human.texts.matching import Shown, count_fitting_words, match_words
from gardenpath.stimuli.alignment import NOWHERE
from gardenpath.text import Sentence, find_sentence_starts


def test_damaged_numbering_never_puts_a_word_in_a_wrong_place():
    rng = np.random.default_rng(0)
    found = total = 0
    for _ in range(200):
        # A third of the words are function words that also stand a few places away.
        words = [rng.choice(["the", "of", "a"]) if place % 3 == 0 else f"w{place}" for place in range(60)]
        text = Sentence.from_words(words)
        numbers = np.arange(1, 61) + (np.arange(60) >= rng.integers(1, 55)) * rng.integers(0, 4)
        places = np.flatnonzero(rng.random(60) > 0.15)
        shown = [Shown(int(numbers[place]), "typo" if rng.random() < 0.02 else words[place]) for place in places]
        spans = match_words(text, shown, 1).spans
        wrong = [place for place, span in zip(places, spans, strict=True) if span not in (NOWHERE, text.spans[place])]
        assert not wrong
        found, total = found + len(spans) - spans.count(NOWHERE), total + len(spans)
    assert found / total > 0.93


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Fox left the U.S. Navy in May.", "“Why?” she asked.", "Nobody knew!"],
        ["He said, 'Go home.'", "So did I.", "J. Smith stayed."],
        ["it rained.", "we left."],
    ],
)
def test_sentences_end_at_final_marks_but_not_at_abbreviations(sentences):
    starts = np.cumsum([0, *(len(sentence.split()) for sentence in sentences[:-1])])
    assert find_sentence_starts(" ".join(sentences).split()) == starts.tolist()


def test_words_that_differ_in_a_vowel_sign_are_different_words():
    text = Sentence.from_text("वह लड़का आया।")
    assert count_fitting_words(text, [Shown(2, "लड़का"), Shown(3, "आया")], base=1) == 2
    assert count_fitting_words(text, [Shown(2, "लड़की"), Shown(3, "आयी")], base=1) == 0
