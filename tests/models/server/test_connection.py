"""Failures on the way to the server, the cache, and the key."""

import itertools
import logging
import threading
import time
import traceback

import numpy as np
import pytest
from tiny_models import TEXTS

import gardenpath
from gardenpath import GardenpathError
from gardenpath.models import loading, surprisal
from gardenpath.models.server.settings import Server
from gardenpath.study.loading import load_study
from gardenpath.text import Sentence

KEY = "sk-model-written-secret"


def load(server, **settings):
    return loading.load_scorer(Server(name="big", source=server.address, **settings), cache=True)


def score(model, texts=TEXTS):
    return surprisal.tabulate_surprisals(model, [Sentence.from_text(text) for text in texts])["surprisal_bits"]


def fail_with(*outcomes):
    """Return an `interfere` that gives these outcomes, and then lets requests through."""
    remaining = iter(outcomes)
    return lambda _: next(remaining, None)


def show_whole_error(action):
    """Return all that Python would print of the error, with its causes."""
    with pytest.raises(GardenpathError) as caught:
        action()
    return "".join(traceback.format_exception(caught.value))


def test_dropped_connections_and_busy_answers_change_nothing(serve):
    outcomes = itertools.cycle(["drop", None, (429, {}), "cut", None, (503, b"busy"), None, (500, {}), None, None])
    server = serve(interfere=lambda _: next(outcomes))
    np.testing.assert_allclose(score(load(server, batch_size=2, concurrency=1)), server.twin.words(TEXTS), atol=1e-3)


def test_a_server_that_is_stopped_and_started_changes_nothing(serve):
    server = serve()
    model, requests = load(server, batch_size=1, concurrency=3), itertools.count()
    restart = threading.Timer(0.2, server.start)

    def stop_at_third_request(_):
        if next(requests) == 2:
            server.stop()
            restart.start()

    server.interfere = stop_at_third_request
    np.testing.assert_allclose(score(model), server.twin.words(TEXTS), atol=1e-3)
    assert next(requests) > len(TEXTS) + 1  # some were sent twice


def test_internal_errors_are_waited_out_once_the_server_has_worked(serve):
    server = serve()
    model = load(server, batch_size=1, concurrency=1)
    server.interfere = fail_with(*[(500, {})] * 8)
    np.testing.assert_allclose(score(model), server.twin.words(TEXTS), atol=1e-3)


def test_retry_after_is_obeyed(serve):
    server = serve()
    model = load(server, retry_seconds=60)
    server.interfere, start = fail_with((429, {}, {"Retry-After": "1"})), time.monotonic()
    score(model)
    assert time.monotonic() - start >= 1
    server.interfere = fail_with((429, {"error": {"message": "Slow down"}}, {"Retry-After": "3600"}))
    with pytest.raises(GardenpathError, match="429, 'Slow down'.*longer than 60 seconds, set 'retry_seconds'"):
        score(model, ["Another text"])


def test_a_server_that_stays_away_is_given_up(serve):
    server = serve()
    server.stop()
    with pytest.raises(GardenpathError, match="did not answer.*that the server is running"):
        load(server, retry_seconds=0.05)


def test_requests_run_side_by_side_within_the_limit(serve):
    server = serve()
    model, all_three = load(server, batch_size=1, concurrency=3), threading.Barrier(3, timeout=20)

    def wait_for_the_others(body):
        if body["prompt"] in TEXTS:
            all_three.wait()

    server.interfere = wait_for_the_others
    score(model, TEXTS[:6])
    assert server.most_in_flight == 3


def test_one_refusal_ends_the_waiting_of_the_other_requests(serve):
    server = serve()
    model = load(server, batch_size=1)
    server.interfere = lambda body: (400, {}) if body["prompt"] == TEXTS[5] else (429, {}, {"Retry-After": "500"})
    with pytest.raises(GardenpathError, match="could not score 'We know"):
        score(model)


def test_finished_work_survives_a_failure(serve):
    server = serve()
    model = load(server, batch_size=1, concurrency=1, retry_seconds=0)
    server.interfere = lambda body: "drop" if body["prompt"] == TEXTS[5] else None  # the last in the order of scoring
    with pytest.raises(GardenpathError, match="cached scores are kept"):
        score(model)
    server.interfere, server.prompts = fail_with(), []
    np.testing.assert_allclose(score(load(server)), server.twin.words(TEXTS), atol=1e-3)
    assert set(server.prompts) & set(TEXTS) == {TEXTS[0], TEXTS[1], TEXTS[5]}  # the first four were kept


@pytest.mark.parametrize(
    ("first", "second", "is_reused"),
    [
        ({"identity": "v1"}, {"identity": "v1", "concurrency": 1}, True),
        ({}, {}, False),
        ({"identity": "v1"}, {"identity": "v2"}, False),
        ({"identity": "v1"}, {"identity": "v1", "model": "b"}, False),
        ({"identity": "v1"}, {"identity": "v1", "start_token": "</s>"}, False),
    ],
)
def test_scores_follow_a_model_to_another_port_only_under_one_identity(serve, first, second, is_reused):
    old, new = serve(models=["a", "b"]), serve(models=["a", "b"], root="elsewhere")
    first, second = {"model": "a"} | first, {"model": "a"} | second
    score(load(old, **first))
    score(load(new, **second))
    assert any("Hello" in prompt for prompt in new.prompts) != is_reused
    before, after = Server(name="m", source=old.address, **first), Server(name="m", source=new.address, **second)
    assert (before.dump_scoring_settings() == after.dump_scoring_settings()) == is_reused


def test_another_model_under_the_same_name_is_noticed(serve, twin):
    server = serve()
    model = load(server)
    score(model, TEXTS[:2])
    server.twin = twin(activation_function="tanh")
    with pytest.raises(GardenpathError, match="other values than when scoring began"):
        score(model)
    with pytest.raises(GardenpathError, match="other values than those cached.*'identity'"):
        load(server)
    server.root = "another folder"
    np.testing.assert_allclose(score(load(server)), server.twin.words(TEXTS), atol=1e-3)
    server.twin, server.root = twin(), "folder"  # none of the other model's scores was kept under the first key
    np.testing.assert_allclose(score(load(server)), server.twin.words(TEXTS), atol=1e-3)


def test_the_key_is_sent_and_shown_nowhere(serve, monkeypatch, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    server = serve(key=KEY)
    assert "needs a key" in show_whole_error(lambda: load(server))
    assert "_LAB is not set" in show_whole_error(lambda: load(server, api_key_variable="GARDENPATH_API_KEY_LAB"))
    shown = []
    for wrong_key in (f"{KEY}-old", f"{KEY}\nsecond line"):
        monkeypatch.setenv("GARDENPATH_API_KEY", wrong_key)
        shown.append(show_whole_error(lambda: load(server)))
    monkeypatch.setenv("GARDENPATH_API_KEY", f"{KEY}\n")
    model = load(server, retry_seconds=0.1)
    score(model)
    for status in (400, 429):
        server.interfere = lambda _, status=status: (status, {"error": {"message": f"{'.' * 290} {KEY}"}})
        shown.append(show_whole_error(lambda: score(model, ["Another text"])))
    shown += [caplog.text, str(model.info), (tmp_path / "cache/scores-v1.sqlite").read_text("latin-1")]
    assert not [text for text in shown if KEY[:8] in text]


def test_nothing_is_sent_on_after_a_redirect(serve, monkeypatch):
    monkeypatch.setenv("GARDENPATH_API_KEY", KEY)
    other = serve()
    server = serve(interfere=lambda _: (307, {}, {"Location": f"{other.address}/completions"}))
    assert "redirects" in show_whole_error(lambda: load(server))
    assert other.headers == []


def test_the_passwords_of_netrc_are_not_sent(serve, write, monkeypatch):
    monkeypatch.setenv("NETRC", str(write("netrc", f"default login ann password {KEY}")))
    server = serve()
    load(server)
    assert set(server.headers) == {None}


def test_a_secret_in_an_address_or_a_study_is_refused_and_not_repeated(serve, write):
    server = serve()
    addresses = [server.address.replace("//", f"//ann:{KEY}@"), f"{server.address}?key={KEY * 20}"]
    shown = [show_whole_error(lambda address=address: gardenpath.load_model(address)) for address in addresses]
    entries = [f"source: '{address}'" for address in addresses]
    entries += [f"source: '{server.address}', {key}: {KEY}" for key in ("api_key", "api_key_variable")]
    for entry in entries:
        study = write("study.yaml", f"models: [{{name: big, type: server, {entry}}}]\nsuites: [hu2020]")
        shown.append(show_whole_error(lambda study=study: load_study(study)))
    assert all("GARDENPATH_API_KEY" in text and KEY not in text for text in shown) and server.headers == []


def test_a_cut_answer_without_a_length_is_asked_for_again(serve):
    server = serve()
    model = load(server, batch_size=1, concurrency=1)
    server.interfere = fail_with((200, b'{"choices": ['), (200, b"<html>Starting</html>"))
    np.testing.assert_allclose(score(model), server.twin.words(TEXTS), atol=1e-3)


@pytest.mark.parametrize(
    ("outcome", "complaint"),
    [
        ((200, b"<html>Log in</html>"), "something other than JSON. Check the address"),
        ((200, {"error": {"message": f"Engine dead {KEY}"}}), r"\(1 word\).*an error, 'Engine dead \[key\]'.*its log"),
        ((404, {"detail": "No such model"}), "404, 'No such model'.*its log"),
        ((429, {}), "Lower 'concurrency'"),
        ((429, {}, {"Retry-After": "3600"}), "asks for a wait of 3,600 seconds"),
    ],
)
def test_the_remedy_fits_the_failure(serve, monkeypatch, outcome, complaint):
    monkeypatch.setenv("GARDENPATH_API_KEY", KEY)
    server = serve()
    model = load(server, retry_seconds=0)
    server.interfere = lambda _: outcome
    with pytest.raises(GardenpathError, match=complaint) as caught:
        score(model, ["Owls"])
    assert "context_limit" not in str(caught.value)


def test_an_answer_past_the_limit_is_refused(serve, monkeypatch):
    monkeypatch.setattr("gardenpath.models.server.connection.MAX_ANSWER_BYTES", 10)
    with pytest.raises(GardenpathError, match="more than the limit"):
        score(load(serve()))


def test_a_key_copied_with_its_header_is_explained(serve, monkeypatch):
    monkeypatch.setenv("GARDENPATH_API_KEY", f"Bearer {KEY}")
    shown = show_whole_error(lambda: load(serve()))
    assert "without 'Bearer'" in shown and KEY not in shown
