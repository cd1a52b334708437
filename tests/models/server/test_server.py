"""A served model gives its local twin's surprisals, whatever the server's habits, or is refused."""

import io

import numpy as np
import pandas as pd
import pytest
from tiny_models import TEXTS
from typer.testing import CliRunner

import gardenpath
from gardenpath import GardenpathError
from gardenpath.cli import app
from gardenpath.models import loading, surprisal
from gardenpath.models.description import describe_for_methods
from gardenpath.models.record import record_model
from gardenpath.models.server.settings import Server
from gardenpath.text import Sentence

SPLIT_CHARACTERS = ["“Ça” didn’t 鯨 魚鯨 é 🙂!", "鯨 Ġ ▁ near 鯨"]
NO_LOG_PROBABILITIES = "does not give the log-probabilities of a prompt's tokens"


def score(source, texts=TEXTS, **options):
    return gardenpath.score_words(source, texts, cache=False, **options)["surprisal_bits"].to_numpy()


def edit_echoes(change):
    return lambda answer: [change(choice["logprobs"]) for choice in answer["choices"]]


@pytest.mark.parametrize("spelling", ["held back", "entries", "bytes", "replaced", "left out"])
@pytest.mark.parametrize(("kind", "start"), [("llama3", "auto"), ("llama3", "<s>"), ("gpt2", "<s>")])
def test_byte_level_tokens(serve, kind, start, spelling):
    server, texts = serve(kind, spelling=spelling), TEXTS + SPLIT_CHARACTERS
    np.testing.assert_allclose(score(server.address, texts, start_token=start), server.twin.words(texts), atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "spelling"), [("llama2", "entries"), ("llama2", "no spaces"), ("llama2", "replaced"), ("yi", "entries")]
)
def test_sentencepiece_tokens(serve, kind, spelling):
    server, texts = serve(kind, spelling=spelling), [*TEXTS, "yes 鯨 didn’t yes"]
    np.testing.assert_allclose(score(server.address, texts, start_token="<s>"), server.twin.words(texts), atol=1e-3)


@pytest.mark.parametrize("kind", ["gpt2", "llama3"])
@pytest.mark.parametrize("options", [{"start_token": "none"}, {"start_token": "</s>", "context_limit": 2}])
def test_settings_act_as_on_the_local_model(serve, kind, options):
    server = serve(kind)
    np.testing.assert_allclose(score(server.address, **options), score(server.twin.folder, **options), atol=1e-3)


@pytest.mark.parametrize(
    "habits",
    [
        {"takes_lists": False},
        {"omits_generated": "鯨"},
        {"omits_generated": " "},
        {"hides_start": True, "scores_after_hidden_start": True},
        {"edit": edit_echoes(lambda echo: echo.update(top_logprobs=None, text_offset=[-1] * len(echo["tokens"])))},
        {"edit": edit_echoes(lambda echo: echo.update(token_logprobs=[0, *echo["token_logprobs"][1:]]))},
        {"edit": lambda answer: [choice.update(index=place) for place, choice in enumerate(answer["choices"])]},
    ],
)
def test_other_habits_change_nothing(serve, habits):
    server, texts = serve(**habits), TEXTS + SPLIT_CHARACTERS
    np.testing.assert_allclose(score(server.address, texts), server.twin.words(texts), atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "habits", "start", "complaint"),
    [
        ("gpt2", {}, "auto", "puts no start token.*first word would have no surprisal"),
        ("gpt2", {}, "<|endoftext|>", "does not read .* as one token"),
        ("llama3", {}, "hidden", "hides no start token"),
        ("llama3", {"obeys_add_special_tokens": False}, "none", "always puts the start token <s>"),
        ("llama3", {"obeys_add_special_tokens": False}, "</s>", "always puts the start token <s>"),
        ("llama3", {"hides_start": True}, "auto", "does not show, and gives the first word no probability"),
        ("llama3", {"hides_start": True}, "<s>", "does not show"),
        ("llama3", {"hides_start": True}, "none", "does not show"),
        ("yi", {"spelling": "no spaces"}, "<s>", "may cut the first word into other tokens"),
    ],
)
def test_a_start_token_is_never_doubled_or_silently_missing(serve, kind, habits, start, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        gardenpath.load_model(serve(kind, **habits).address, start_token=start)


def test_a_value_for_the_very_first_token_is_not_taken_on_trust(serve):
    fill_in = edit_echoes(lambda echo: echo.update(token_logprobs=[-1, *echo["token_logprobs"][1:]]))
    with pytest.raises(GardenpathError, match="seems to add a start token"):
        gardenpath.load_model(serve("gpt2", edit=fill_in).address)


def test_unknown_words_are_flagged(serve):
    table = gardenpath.score_words(serve("llama2").address, ["The 鯨 waits"])
    assert table["oov"].tolist() == [False, True, False]


def test_a_hidden_start_token_can_be_accepted(serve, notes):
    server = serve(hides_start=True, spelling="left out", takes_lists=False)
    expected = [np.nan, *server.twin.words(TEXTS[:1])[1:]]
    np.testing.assert_allclose(score(server.address, TEXTS[:1], start_token="hidden"), expected, atol=1e-3)
    assert notes == ["model: its server gives the first word of each text no surprisal."]


def keep_generated(echo):
    echo.update({field: values[-1:] for field, values in echo.items()})


def give_logits(echo):
    echo["top_logprobs"] = [best and {token: best[token] - 90 for token in best} for best in echo["top_logprobs"]]


def delay_values(echo):
    echo["token_logprobs"] = [None, -1, *echo["token_logprobs"][1:-1]]


@pytest.mark.parametrize(
    ("habits", "evidence"),
    [
        ({"interfere": lambda _: (400, {"error": {"message": "Only no echo is supported"}})}, "Only no echo"),
        ({"interfere": lambda _: (500, {"error": {"message": "2326"}})}, "status 500, '2326'"),
        ({"interfere": lambda _: (404, {"detail": "Not Found"})}, "status 404"),
        ({"interfere": lambda _: (200, b"<html>")}, "other than JSON"),
        ({"edit": lambda answer: answer["choices"][0].update(logprobs=None)}, "choices.logprobs"),
        ({"edit": lambda answer: answer["choices"][0].update(logprobs={"content": []})}, "logprobs.tokens"),
        ({"edit": lambda answer: answer.pop("usage")}, "usage"),
        ({"edit": edit_echoes(keep_generated)}, "only for what it generated"),
        ({"edit": edit_echoes(lambda echo: echo.update(token_logprobs=[None] * len(echo["tokens"])))}, "only for what"),
        ({"edit": edit_echoes(lambda echo: echo["token_logprobs"].pop())}, "one log-probability for each token"),
        ({"edit": edit_echoes(give_logits)}, "may be a logit"),
        ({"edit": edit_echoes(delay_values)}, "different tokens the same value"),
        ({"shifts_values": True}, "shifted"),
    ],
)
def test_an_endpoint_without_prompt_log_probabilities_is_refused_before_any_work(serve, habits, evidence):
    settings = Server(name="big", source=serve(**habits).address)
    with pytest.raises(GardenpathError, match=f"big: the server at http.* {NO_LOG_PROBABILITIES}.*{evidence}"):
        loading.fetch_and_check_model(settings)


def test_tokens_that_are_not_text_are_refused(serve):
    server = serve(edit=edit_echoes(lambda echo: echo.update(tokens=["token_id:7"] * len(echo["tokens"]))))
    with pytest.raises(GardenpathError, match="token_id:7.*returns tokens as text"):
        gardenpath.load_model(server.address)


@pytest.mark.parametrize("value", [-9999.0, None, float("-inf"), float("nan"), 3.5])
def test_a_value_that_is_no_log_probability_is_refused(serve, value):
    def clamp(echo):
        if "Q" in echo["tokens"]:
            echo["token_logprobs"][echo["tokens"].index("Q")] = value

    with pytest.raises(GardenpathError, match="'The Q waits' with .* at 'Q', which is no true log-probability"):
        score(serve(edit=edit_echoes(clamp)).address, [*TEXTS, "The Q waits"])


@pytest.mark.parametrize(("truncates", "complaint"), [(False, "maximum context length is 120"), (True, "do not spell")])
def test_a_text_beyond_the_window_is_named_and_can_be_limited(serve, truncates, complaint):
    server, texts = serve(window=120, truncates=truncates), ["Hello", "No " + "baker " * 130]
    with pytest.raises(GardenpathError, match=f"'No baker baker.*{complaint}.*context_limit"):
        score(server.address, texts)
    limited = score(server.address, texts, context_limit=3)
    np.testing.assert_allclose(limited, score(server.twin.folder, texts, context_limit=3), atol=1e-3)


def test_text_that_the_server_takes_for_a_special_token_is_refused(serve):
    with pytest.raises(GardenpathError, match="the special token </s>"):
        score(serve().address, ["The </s> baker"])


def test_a_special_token_in_square_brackets_is_refused(serve):
    def respell(echo):
        echo["tokens"] = [token.replace("</s>", "[/INST]") for token in echo["tokens"]]

    def read_as_special(body):
        if isinstance(body["prompt"], str):
            body["prompt"] = body["prompt"].replace("[/INST]", "</s>")

    with pytest.raises(GardenpathError, match=r"the special token \[/INST\]"):
        score(serve(edit=edit_echoes(respell), interfere=read_as_special).address, ["The [/INST] baker"])


def test_an_address_without_its_scheme_is_explained(serve):
    with pytest.raises(GardenpathError, match="begins with http:// or https://"):
        gardenpath.load_model(serve().address.removeprefix("http://"))


def test_words_that_share_a_token_are_missing(serve, notes):
    model = loading.load_scorer(Server(name="big", source=serve().address))
    table = surprisal.tabulate_surprisals(model, [Sentence.from_text("The baker", breaks=[2])])
    assert table["surprisal_bits"].isna().tolist() == [True, True, False]
    assert notes == ["Some tokens span two words, and the surprisal of those words is missing."]


def test_the_served_model_is_named_unless_there_is_only_one(serve):
    assert gardenpath.load_model(serve().address + "/completions/").info["source"] == "tiny"
    several, unlisted = serve(models=["small", "large"]).address, serve(models=None).address
    assert gardenpath.load_model(several, served_model="large").info["source"] == "large"
    assert gardenpath.load_model(unlisted, served_model="any").info["source"] == "any"
    for source, name, complaint in [
        (several, None, "has the models small, large.*--served-model"),
        (several, "larg", "no model 'larg'. Did you mean 'large'"),
        (unlisted, None, "lists no models"),
        (several.removesuffix("/v1"), None, "usually ends in /v1"),
        (serve().twin.folder, "large", "needs a server's address"),
    ]:
        with pytest.raises(GardenpathError, match=complaint):
            gardenpath.load_model(source, served_model=name)


@pytest.mark.parametrize(
    "option",
    [
        {"entropy": True},
        {"temperature": 2},
        {"word_boundary": "corrected"},
        {"precision": "float64"},
        {"device": "cpu"},
        {"revision": "step1000"},
        {"method": "pll"},
    ],
)
def test_settings_that_cannot_act_are_refused(serve, option):
    server = serve()
    with pytest.raises(GardenpathError, match=f"'{next(iter(option))}'.*Leave it out"):
        gardenpath.load_model(server.address, **option)
    assert server.headers == []


def test_the_commands(serve, write):
    server = serve("gpt2", models=["small", "large"])
    options = ["--model", server.address, "--served-model", "large", "--start-token", "<s>"]
    printed = CliRunner().invoke(app, ["surprisal", str(write("s.txt", TEXTS[0])), *options], catch_exceptions=False)
    table = pd.read_table(io.StringIO(printed.stdout))
    np.testing.assert_allclose(table["surprisal_bits"], server.twin.words(TEXTS[:1]), atol=1e-3)
    server.edit = edit_echoes(keep_generated)
    write("pairs.csv", "good,bad\nThe baker laughs.,The baker laugh.\n")
    entry = f"{{name: big, type: server, source: '{server.address}', model: large}}"
    study = write("study.yaml", f"models: [{entry}]\npairs: [pairs.csv]")
    with pytest.raises(GardenpathError, match=NO_LOG_PROBABILITIES):
        CliRunner().invoke(app, ["fetch", str(study)], catch_exceptions=False)


def test_the_methods_sentence(serve):
    settings = Server(name="big", source=serve().address)
    record, _ = record_model(settings, loading.load_scorer(settings))
    assert describe_for_methods("big", record).text == (
        "The model big was tiny, queried through a server’s completions endpoint, given the start token <s>"
    )
