import re
from random import Random

import numpy as np
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st
from maze_materials import load_english, make, read_csv, write_inputs
from tiny_models import PlainLoop, tiny_transformer

import gardenpath
from gardenpath import GardenpathError
from gardenpath.materials.maze.distractors.choices import Choice, Uses
from gardenpath.materials.maze.distractors.lexicon import load_lexicon
from gardenpath.materials.maze.distractors.nonwords import ClusterChain, choose_nonwords
from gardenpath.materials.maze.distractors.positions import list_positions
from gardenpath.materials.maze.distractors.spelling import copy_form
from gardenpath.materials.maze.items import list_items
from gardenpath.materials.maze.settings import MazeSettings
from gardenpath.stimuli.suites.suite import Suite


def build_item(*sentences, critical=()):
    conditions = {
        f"c{number}": {str(region): text for region, text in enumerate(sentence.split("|"), 1)}
        for number, sentence in enumerate(sentences)
    }
    return list_items(Suite("s", "s", {str(n): f"r{n}" for n in range(1, 9)}, {"1": conditions}), "item", critical)


@pytest.mark.parametrize(
    ("word", "shown"),
    [("dog", "ago"), ("Dog,", "Ago,"), ('("DOG").', '("AGO").'), ("I", "Ago"), ("¿qué?", "¿ago?"), ("Jo's", "Ago")],
)
def test_a_distractor_copies_capitals_and_punctuation(word, shown):
    assert copy_form("ago", word) == shown


def test_lone_punctuation_and_clitics_join_their_words(notes):
    (item,) = build_item('The firm|\'s boss said " go ( now ) " ,|Tom & Ann left|.', critical=["4"])
    words = item.sentences["c0"]
    assert " ".join(word.text for word in words) == 'The firm\'s boss said "go (now)", Tom & Ann left.'
    assert [word.region for word in words] == list("1122223333") and "only punctuation" in notes[0]


def test_conditions_are_aligned_within_their_regions():
    versions = ["who was brought", "brought", "who was given", "given"]
    items = build_item(*(f"The woman|{words}|the cake|fell." for words in versions))
    groups = [position.words for position in list_positions(items, MazeSettings(variant="g-maze"))]
    assert sorted(map(sorted, groups)) == sorted(
        [
            ["woman"] * 4,
            ["who"] * 2,
            ["was"] * 2,
            ["brought"] * 2 + ["given"] * 2,
            ["the"] * 4,
            ["cake"] * 4,
            ["fell."] * 4,
        ]
    )


def test_a_word_shares_its_distractor_with_its_other_form_in_a_longer_region():
    items = build_item("The|lawyer|left.", "The|big city lawyers|left.")
    groups = [position.words for position in list_positions(items, MazeSettings(variant="g-maze"))]
    assert sorted(map(sorted, groups)) == [["big"], ["city"], ["lawyer", "lawyers"], ["left.", "left."]]


REGION = st.lists(st.sampled_from(["a", "the", "owl", "hunts", "sleeping"]), max_size=3).map(" ".join)


@given(
    st.lists(st.tuples(REGION, REGION, REGION).map(lambda parts: "|".join(parts) + " it ends"), min_size=1, max_size=4)
)
def test_every_later_word_has_one_position_and_critical_words_get_nonwords_of_their_length(sentences):
    (item,) = build_item(*sentences, critical=["2"])
    positions = list_positions([item], MazeSettings())
    later = [(name, index) for name, words in item.sentences.items() for index in range(1, len(words))]
    assert sorted(place for position in positions for place in position.places) == sorted(later)
    for position in positions:
        assert len({place.condition for place in position.places}) == len(position.places)
        if position.kind == "nonword":
            assert len(set(map(len, position.words))) == 1
        else:
            assert not any(item.sentences[name][index].is_critical or index == 1 for name, index in position.places)


@pytest.mark.parametrize("share", [0.25, 0.4, 0.7])
def test_the_share_of_other_nonwords_is_the_one_asked_for(share):
    items = build_item(
        "one two three four five six seven eight nine|ten eleven|twelve thirteen fourteen", critical=["2"]
    )
    kinds = [
        [position.kind == "nonword" for position in list_positions(items, MazeSettings(nonword_share=share, seed=seed))]
        for seed in range(200)
    ]
    others = np.delete(np.mean(kinds, axis=0), [8, 9])
    assert others.mean() == pytest.approx(share, abs=0.04) and others.min() > 0.05


def test_the_english_pool_has_no_names_abbreviations_or_offensive_words():
    pool = load_english().pool
    unwanted = (
        "john mary paris smith jack bob july english fbi etc ltd mph tv lol pm dont fuck shit bitch nigger rape ass"
    )
    assert len(pool) > 15_000 and not set(unwanted.split()) & set(pool)
    assert {"the", "of", "may", "table", "walked", "because", "assume", "skill"} <= set(pool)
    assert all(pool[word] == wordfreq.zipf_frequency(word, "en") for word in ("walked", "table", "assume"))


def test_nonwords_have_their_length_can_be_pronounced_and_are_no_words():
    words = ["".join(Random(number).choices("xq", k=2 + number % 15)) for number in range(150)]
    positions = list_positions(build_item("Go " + " ".join(words)), MazeSettings(variant="l-maze"))
    choices = {position.key: Choice() for position in positions}
    choose_nonwords(positions, choices, Uses(positions, choices), load_english(), 1)
    nonwords = [choices[position.key].distractor for position in positions]
    assert list(map(len, nonwords)) == list(map(len, words)) and len(set(nonwords)) == len(words)
    real = " " + " ".join(load_english().pool) + " "
    for nonword in nonwords:
        assert nonword not in load_english().dictionary and re.search("[aeiouy]", nonword)
        assert len(nonword) <= 3 or wordfreq.zipf_frequency(nonword, "en") == 0
        assert all(cluster in real for cluster in re.findall("[^aeiouy]+", f" {nonword} "))


def test_a_chain_of_another_script_keeps_its_final_letters_final():
    chain = ClusterChain(["שלום", "מלון", "שמן", "למלך"])
    drawn = {chain.draw_word(length, Random(seed)) for length in (3, 4, 5) for seed in range(20)}
    assert all(word[-1] in "םןך" and not set(word[:-1]) & set("םןך") for word in drawn)


def test_another_language_gets_its_own_words_and_english_stimuli_a_warning(notes):
    lexicon = load_lexicon(MazeSettings(language="vi"), ["Although", "farmers", "stumbled"])
    assert {"không", "người"} <= set(lexicon.pool)
    assert [phrase in note for phrase, note in zip(["offensive", "names", "--language"], notes, strict=True)] == [
        True
    ] * 3


def test_a_word_list_with_counts_serves_a_language_that_wordfreq_lacks(write):
    words = [
        first + last for first in ("ba", "ko", "zu", "ira", "etxe", "men") for last in ("ra", "tik", "ko", "an", "ez")
    ]
    path = write("words.csv", "Word;Count\n" + "".join(f"{word};40\n" for word in words))
    lexicon = load_lexicon(MazeSettings(language="eu", word_list=str(path), exclude=str(write("x", "zu*, bara"))), [])
    assert sorted(set(words) - set(lexicon.pool)) == ["bara", "zuan", "zuez", "zuko", "zura", "zutik"]
    assert lexicon.look_up_zipf("Bako") == pytest.approx(np.log10(1e9 / 30))
    with pytest.raises(GardenpathError, match="Give your own with --word-list"):
        load_lexicon(MazeSettings(language="eu"), [])
    with pytest.raises(GardenpathError, match="could hold logarithms"):
        load_lexicon(MazeSettings(language="eu", word_list=str(write("log.csv", "word,freq\nbara,3.5\n"))), [])


def test_the_reported_surprisal_is_the_lowest_that_a_plain_loop_finds_in_any_condition(tmp_path):
    write_inputs(tmp_path)
    model, sheet = tiny_transformer(tmp_path / "gpt"), read_csv(tmp_path / "birds.csv").head(2)
    options = {"variant": "g-maze", "formats": "ibex", "practice": "none", "threshold": 45}
    items = gardenpath.make_maze(model, sheet, tmp_path / "out", word_list=tmp_path / "words.txt", **options)
    loop, lowest = PlainLoop(model), {}
    for _, rows in items.groupby("condition"):
        for index, distractor in enumerate(rows["distractor"].str.strip(".,").tolist()[1:], 1):
            bits = loop.words([" ".join([*rows["word"][:index], distractor])])[-1]
            lowest[distractor] = min(bits, lowest.get(distractor, bits))
    review = read_csv(tmp_path / "out/review.csv")
    np.testing.assert_allclose(review["surprisal_bits"].astype(float), review["distractor"].map(lowest), atol=0.01)
    misses = review["distractor"].map(lowest) < review["threshold_bits"].astype(float)
    assert misses.tolist() == review["doubt"].str.contains("below").tolist() and 0 < misses.sum() < len(misses)


def test_a_position_that_misses_its_threshold_is_reported_and_comes_first(tmp_path, notes):
    write_inputs(tmp_path)
    make(tmp_path, threshold=22.5)
    review = read_csv(tmp_path / "out/review.csv")
    # Under this model only a word of five letters or more passes, and `the` cannot have one.
    words = review[review["kind"] == "word"]
    misses = 18 + words["distractor"].str.len() < words["threshold_bits"].astype(float) - 0.01
    assert misses[words["word"] == "the"].all() and not misses[words["word"] == "quietly"].any()
    assert 0 < misses.sum() == misses.head(misses.sum()).sum()
    assert any(note.startswith(f"{misses.sum()} of the") and "miss their threshold" in note for note in notes)
