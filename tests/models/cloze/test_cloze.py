"""Cloze norms as a model. The sentences and the completions are model-written."""

import numpy as np
import pandas as pd
import pytest
from in_process import assemble_document, run_jobs
from small_studies import trials_of, words_of, write_study

from gardenpath.errors import GardenpathError
from gardenpath.models.cloze.settings import Cloze
from gardenpath.models.loading import load_scorer
from gardenpath.models.surprisal import tabulate_surprisals
from gardenpath.text import Sentence

NAN = np.nan
ANSWERS = ["voles", "Voles.", " VOLES at night", "“voles”", "mice", "none", "", "NA", "???"]
COMPLETIONS = "subject,context,response\n" + "".join(
    f"ann{n},Owls hunt ___.,{each}\n" for n, each in enumerate(ANSWERS)
)
BY_WORD = "sentence,word_index,word,{}\nOwls hunt voles.,2,hunt,{}\nOwls hunt voles.,3,voles,{}\n"


@pytest.fixture
def probabilities(write):
    def look_up(text, *sentences, name="cloze", **settings):
        model = load_scorer(Cloze(name=name, source=str(write("norms.csv", text)), **settings))
        table = tabulate_surprisals(model, [Sentence.from_text(each) for each in sentences or ["Owls hunt voles."]])
        return (2 ** -table["surprisal_bits"]).tolist()

    return look_up


def assert_close(found, expected):
    assert found == pytest.approx(expected, nan_ok=True)


def test_completions_are_counted_whatever_their_case_and_punctuation(probabilities, notes):
    # Six people gave three different answers, so the denominator is 6 + 4.
    found = probabilities(
        COMPLETIONS, "Owls hunt voles.", "owls  hunt None", "Owls hunt frogs daily", "Owls, hunt voles."
    )
    assert_close(found, [NAN, NAN, 0.5, NAN, NAN, 0.2, NAN, NAN, 0.1, NAN, NAN, NAN, NAN])
    assert "3 of 9 rows have no response" in notes[0] and "1 of 9 rows have several words" in notes[1]
    assert_close(probabilities(COMPLETIONS, pseudocount=0.5)[2], 4.5 / 8)


def test_counted_responses_equal_the_responses_themselves(probabilities):
    rows = [("voles", 3), ("Voles", 1), ("mice", 1), ("none", 1), ("frogs", 0)]
    text = "Text,Word_Number,Word,Response,Response_Count,Total_Response_Count\n"
    text += "".join(f"Owls hunt voles.,3,voles,{answer},{count},6\n" for answer, count in rows)
    assert_close(probabilities(text, "Owls hunt voles", "Owls hunt mice."), [NAN, NAN, 0.5, NAN, NAN, NAN])
    with pytest.raises(GardenpathError, match="line 2.*not the sum of the counts"):
        probabilities(text.replace(",6\n", ",7\n"))


def test_responses_that_are_repeated_for_each_target_word_count_once(probabilities, notes):
    def list_responses(target, answers):
        return "".join(f"Owls hunt,{target},{answer}\n" for answer in answers)

    first = "context,target,response\n" + list_responses("voles", ["voles", "voles", "mice"])
    assert_close(probabilities(first + list_responses("frogs", ["mice", "voles", "voles"]))[2], 3 / 6)
    assert "in 1 context, several target words have exactly the same responses" in notes[0]
    # Different responses come from different people, and are added up.
    assert_close(probabilities(first + list_responses("frogs", ["mice", "mice", "voles"]))[2], 4 / 9)
    assert len(notes) == 1


@pytest.mark.parametrize(
    ("of_owls", "expected"),
    [
        ({"voles": "voles voles mice", "frogs": "mice voles voles"}, 3 / 6),
        ({"voles": "voles voles mice", "frogs": "mice voles voles", "mice": "voles"}, 4 / 7),
        ({"voles": "voles voles", "frogs": "voles voles"}, 5 / 6),  # Different people can all agree.
    ],
)
def test_repeated_responses_count_once_although_other_contexts_do_not_repeat_theirs(probabilities, of_owls, expected):
    contexts = {"Owls hunt": of_owls, "Voles eat": {"seeds": "seeds roots", "roots": "seeds grass"}}
    text = "context,target,response\n" + "".join(
        f"{context},{target},{answer}\n"
        for context, targets in contexts.items()
        for target, answers in targets.items()
        for answer in answers.split()
    )
    assert_close(probabilities(text, "Owls hunt voles", "Voles eat seeds"), [NAN, NAN, expected, NAN, NAN, 3 / 8])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("n_copied", "copies"), [(0, 1), (60, 2), (20, 2), (20, 3)])
def test_responses_that_are_repeated_for_each_condition_get_a_warning(probabilities, notes, seed, n_copied, copies):
    """Thirty simulated people complete 60 contexts, of which the first `n_copied` stand in several conditions."""
    rng, rows = np.random.default_rng(seed), ["context,response"]
    for context in range(60):
        ranks = rng.zipf(rng.uniform(1.5, 3), 30)
        rows += [f"Owl{context} hunts,prey{rank}" for rank in ranks] * (copies if context < n_copied else 1)
    probabilities("\n".join(rows), "Owl0 hunts prey1")
    assert ["seem to be listed more than once" in note for note in notes] == [True] * (n_copied > 0)


@pytest.mark.parametrize("n_contexts", [3, 20])
def test_a_choice_among_four_words_is_hardly_ever_taken_for_copies(probabilities, notes, n_contexts):
    """Forty simulated people choose at random, so that all four counts are even in one context out of eight."""
    rng = np.random.default_rng(0)
    for file in range(20):
        rows = [f"Owl{context} hunts,prey{rank}" for context in range(n_contexts) for rank in rng.integers(4, size=40)]
        probabilities("\n".join(["context,response", *rows]), "Owl0 hunts prey1", name=f"file{file}")
    assert len(notes) <= 1


@pytest.mark.parametrize(("column", "copies", "n_repeats"), [("participant", 1, 0), ("Respondent", 3, 32)])
def test_a_column_of_participants_settles_whether_there_are_copies(probabilities, notes, column, copies, n_repeats):
    rows = [f"p{person},Owls hunt,prey{person // 2}" for person in range(16)]  # Each answer is given twice.
    probabilities("\n".join([f"{column},context,response", *rows * copies]))
    assert [f"{n_repeats} of {16 * copies} rows repeat" in note for note in notes] == [True] * (n_repeats > 0)


def test_the_subject_of_a_sentence_is_not_taken_for_its_participant(probabilities, notes):
    probabilities("subject,context,response\nowls,Owls hunt,voles\nowls,Owls hunt,voles\nowls,Owls hunt,mice\n")
    assert not notes


def test_people_who_all_agree_count_although_another_context_repeats_its_responses(probabilities):
    text = "context,target,response,count\n" + "".join(
        f"{context},{target},{answer},{count}\n"
        for context, answers_of_target in {
            "Owls hunt": {"voles": {"voles": 2}, "frogs": {"voles": 2}},
            "Voles eat": {"seeds": {"seeds": 1, "roots": 1}, "roots": {"seeds": 1, "grass": 1}},
            "Bats catch": {"moths": {"moths": 1, "flies": 1}, "flies": {"moths": 1, "flies": 1}},
        }.items()
        for target, answers in answers_of_target.items()
        for answer, count in answers.items()
    )
    assert_close(probabilities(text, "Owls hunt voles", "Bats catch moths"), [NAN, NAN, 5 / 6, NAN, NAN, 2 / 5])


def test_words_that_differ_in_a_final_vowel_sign_or_an_apostrophe_stay_apart(probabilities):
    text = "context,response\nवह,लड़का\nवह,लड़का।\nवह,लड़की\nSo,we’ll\nSo,well\nSo,well\n"
    assert_close(probabilities(text, "वह लड़का", "So we'll"), [NAN, 3 / 6, NAN, 2 / 6])


@pytest.mark.parametrize(
    ("cells", "settings", "expected"),
    [
        (("cloze", 0.25, 1), {}, [0.25, 1]),
        (("cloze", 0.25, "NA"), {}, [0.25, NAN]),
        (("cloze", 0, 0.5), {"floor": 0.01}, [0.01, 0.5]),
        (("cloze", 0, 0.5), {"total": 18}, [1 / 20, 10 / 20]),
        (("cloze", 0, 50), {"total": 18, "unit": "percent"}, [1 / 20, 10 / 20]),
        (("count", 0, 9), {"total": 18, "pseudocount": 0.5}, [0.5 / 19, 9.5 / 19]),
        (("k,n", "0,8", "0,0"), {"columns": {"count": "k", "total": "n"}}, [1 / 10, NAN]),
        (("cloze,n_responses", "0.25,8", ","), {}, [3 / 10, NAN]),
    ],
)
def test_probabilities_and_counts_follow_the_stated_rule(probabilities, cells, settings, expected):
    assert_close(probabilities(BY_WORD.format(*cells), **settings), [NAN, *expected])


def test_a_probability_is_that_of_its_own_word_only(probabilities):
    text = "context,target,cloze\nOwls hunt...,voles,0.5\nOwls hunt,mice,0.25\nNA,NA,0.1\n"
    found = probabilities(text, "Owls hunt voles.", "Owls hunt mice", "Owls hunt frogs")
    assert_close(found, [NAN, NAN, 0.5, NAN, NAN, 0.25, NAN, NAN, NAN])


def test_the_context_may_stand_in_several_columns(probabilities):
    text = "sentence,article,noun,cloze\nOwls hunt,a,vole,0.5\nOwls hunt,an,eel,0.1\nNA,NA,NA,0.2\n"
    found = probabilities(text, "Owls hunt an eel", columns={"context": ["sentence", "article"], "word": "noun"})
    assert_close(found, [NAN, NAN, NAN, 0.1])


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (BY_WORD.format("cloze", 0.5, 0), {}, "line 3.*infinite surprisal.*'total'.*'floor'"),
        (BY_WORD.format("cloze", 50, 0), {"total": 20}, "unit: percent"),
        (BY_WORD.format("cloze", 0.5, 0.1), {"unit": "percent"}, "Remove 'unit: percent'"),
        (BY_WORD.format("count", 5, 0), {}, "number of respondents"),
        (BY_WORD.format("count", 5, 0), {"total": 4}, "more than the number"),
        (BY_WORD.format("count", 0.5, 0), {"total": 4}, "not a count"),
        (BY_WORD.format("cloze,n_responses", "0.5,", "0,4"), {}, "no number of respondents"),
        (BY_WORD.format("cloze", 0.5, 0.5), {"pseudocount": 2}, "cannot take 'pseudocount'"),
        (BY_WORD.format("cloze", 0.5, 0), {"total": 4, "floor": 0.1}, "cannot take 'floor'"),
        (BY_WORD.format("cloze,response", "0.5,f", "0.5,j"), {}, "has both"),
        (BY_WORD.format("cloze", 0.5, 0.2) + "Owls hunt voles.,3,voles,0.3\n", {}, "line 4.*second, different"),
        (BY_WORD.format("cloze", 0.5, 0.2).replace(",3,", ",1,"), {}, "do not fit"),
        (COMPLETIONS, {"total": 9}, "cannot take 'total'"),
        (COMPLETIONS, {"entropy": True}, "cannot take 'entropy'"),
        ("context,cloze\nOwls hunt,0.5\n", {}, "the word in each gap"),
    ],
)
def test_what_would_need_a_guess_is_refused(probabilities, text, settings, message):
    with pytest.raises(GardenpathError, match=message):
        probabilities(text, **settings)


def test_cloze_stands_beside_the_models_and_no_respondent_reaches_a_result(tmp_path):
    """The responses and the completions are SIMULATED."""
    words, rng = words_of(), np.random.default_rng(0)
    norms = pd.concat(words.assign(subject=f"secret{number}") for number in range(20))
    norms["response"] = norms["word"].where(rng.random(len(norms)) < 2 ** (-norms["bits"] / 4), "other")
    norms[norms["word_index"] != 4].drop(columns="bits").to_csv(tmp_path / "norms.csv", index=False)
    models = [
        {"name": "m", "type": "table", "source": "bits.csv", "column": "bits"},
        {"name": "cloze", "type": "cloze", "source": "norms.csv"},
    ]
    results = run_jobs(write_study(tmp_path, words, trials_of(words), models=models), ["tables"])
    model, cloze = results.select("model_fit").to_dict("records")
    assert model["gain_nats"] > cloze["gain_nats"] > cloze["low"] > 0 and model["n"] == cloze["n"] == 8 * 32 * 6
    assert results.select("surprisal", model="cloze", word_index=4)["surprisal_bits"].isna().all()
    assert "(k + 1) / (N + K)" in " ".join(claim.text for claim in assemble_document(results).claims)
    assert not [file for file in (tmp_path / "out").rglob("*") if file.is_file() and b"secret" in file.read_bytes()]


@pytest.mark.parametrize("blank", ["___", "___.", "... ___", "…", "..."])
def test_the_full_stop_before_a_blank_belongs_to_the_context(probabilities, blank):
    found = probabilities(f"context,response\nOwls hunt. {blank},They\n", "Owls hunt. They", "Owls hunt voles.")
    assert_close(found, [NAN, NAN, 2 / 3, NAN, NAN, NAN])


def test_a_count_that_contradicts_its_probability_is_refused(probabilities):
    norms = "context,word,cloze,count\nOwls hunt,voles,0.33,{}\n"
    assert_close(probabilities(norms.format(10), total=30)[2], 11 / 32)
    with pytest.raises(GardenpathError, match="'30' does not fit the probability in 'cloze'"):
        probabilities(norms.format(30), total=30)


def test_words_without_a_value_are_counted(probabilities, notes):
    assert_close(probabilities(BY_WORD.format("cloze", "NA", 0.5)), [NAN, NAN, 0.5])
    assert notes == ["cloze: 1 of 2 rows have no word or no value, and were left out."]


@pytest.mark.parametrize("name", ["n", "frequency", "times_given", "n_responses", "Spalte"])
def test_a_row_for_each_different_response_is_not_taken_for_one_respondent(probabilities, name):
    text = f"item,context,response,{name}\n7,Owls hunt,voles,18\n7,Owls hunt,mice,2\n"
    with pytest.raises(GardenpathError, match=f"columns: {{count: {name}}}"):
        probabilities(text)
    assert_close(probabilities(text, columns={"count": name})[2], 19 / 23)


@pytest.mark.parametrize("rows", ["Owls hunt,voles,0.9\nOwls hunt,mice,0.1\n", "Owls hunt,voles,0.9\n"])
def test_the_shares_of_responses_are_not_ignored(probabilities, rows):
    text = f"context,response,Response_Proportion\n{rows}"
    with pytest.raises(GardenpathError, match="columns: {word: response, probability: Response_Proportion}"):
        probabilities(text)
    assert_close(probabilities(text, columns={"word": "response", "probability": "Response_Proportion"})[2], 0.9)


@pytest.mark.parametrize("name", ["total", "N"])
def test_a_total_beside_the_counts_shows_that_answers_are_missing(probabilities, name):
    text = f"context,response,count,{name}\nOwls hunt,voles,18,20\n"
    with pytest.raises(GardenpathError, match="not the sum of the counts"):
        probabilities(text)
    assert_close(probabilities(f"{text}Owls hunt,mice,2,20\n")[2], 19 / 23)


def test_numbers_beside_single_completions_raise_no_alarm(probabilities, notes):
    repeated = "context,response,frequency\nOwls hunt,voles,3\nOwls hunt,voles,3\nOwls hunt,mice,40\n"
    assert_close(probabilities(repeated)[2], 3 / 6)
    all_different = "subject,context,response,rt\n1,Owls hunt,voles,800\n2,Owls hunt,mice,900\n"
    assert_close(probabilities(all_different)[2], 2 / 5)
    assert not notes
