"""The experiment is played in a browser by SIMULATED participants, and their files go back into gardenpath."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
from in_process import run_jobs
from maze_materials import NASTY, fetch_jspsych, make, plan_session, play, read_csv, write_inputs

import gardenpath
from gardenpath.io import datasets
from gardenpath.materials.maze.experiment.jspsych import DOWNLOAD

PLANTED_MS = 300
FAKE_JATOS = """window.jatos = {urlQueryParameters: {workerId: "w1"}, studyResultId: "7", onLoad: start => start(),
  submitResultData: async text => { window.sent = text; }, endStudyAjax: () => { window.ended = true; }};"""


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        file = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.is_working:
            self.server.saved[file["filename"]] = file["filedata"]
        self.send_response(200 if self.server.is_working else 500)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = fetch_jspsych(tmp_path_factory.mktemp("maze"))
    write_inputs(folder, nasty=True)
    return folder


@pytest.fixture
def server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.saved, server.is_working, server.address = {}, True, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser):
    problems = []
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    assert problems == []


def answer_steadily(row):
    return 400 + int(row["word_index"]), False


def test_a_study_finds_the_planted_effect_and_the_errors(folder, server, page):
    make(folder, "main", jspsych=folder, save="../../save", completion_url="https://example.org/done?a=1&b=2")
    out, rng, requests, steps = folder / "main", Random(1), [], []
    page.on("request", lambda request: requests.append(request.url))

    def decide(row):
        """Each participant makes one error, in an item of their own."""
        is_slowed = row["critical"] == "true" and row["condition"] == "hard"
        time = 600 + 20 * len(row["word"]) * (row["critical"] == "false") + rng.randrange(60) + PLANTED_MS * is_slowed
        return time, (row["suite"], row["item"], row["word_index"]) == ("birds", str(number + 1), "2")

    for number in range(6):
        session = plan_session(out, number % 2 + 1, decide)
        steps += session
        assert play(page, f"{server.address}/main/jspsych/?list={number % 2 + 1}&PROLIFIC_PID=p{number}", session) == 0
        assert page.get_attribute("a.button", "href") == "https://example.org/done?a=1&b=2"
    assert {url for url in requests if not url.startswith(f"{server.address}/main/jspsych/")} == {
        f"{server.address}/save"
    }

    for name, text in server.saved.items():
        (out / "data" / name).write_text(text, "utf-8")
    trials = gardenpath.read_trials(out / "study.yaml")
    for column, key in {"word": "word", "rt_ms": "time", "suite": "suite", "item": "item", "region": "region"}.items():
        assert trials[column].tolist() == [step[key] for step in steps]
    assert (~trials["correct"]).tolist() == [step["wrong"] for step in steps]

    run_jobs(out / "study.yaml", published=["tables"])
    effect = read_csv(out / "out/tables/effects.csv").iloc[0]
    assert float(effect["observed_ms"]) == pytest.approx(PLANTED_MS, abs=20)
    excluded = read_csv(out / "out/tables/exclusions.csv")
    assert excluded.set_index("reason").loc["wrong answer", "rows"] == "6"


def test_the_first_answer_counts_and_a_file_is_offered_if_sending_fails(folder, server, page):
    make(folder, "retry", jspsych=folder, save=f"{server.address}/save", second_try=True, completion_url=server.address)
    steps = plan_session(folder / "retry", 2, lambda row: (500, row["word_index"] == "3"), second_try=True)
    server.is_working = False
    assert play(page, f"{server.address}/retry/jspsych/?list=2&participant==1/../x", steps) == 0
    with page.expect_download() as download:
        assert page.locator("a.button").count() == 0
        page.get_by_role("button", name="Download the file").click()
    assert download.value.suggested_filename.startswith("_1____x-s") and page.locator("a.button").count() == 1
    rows = read_csv(download.value.path())
    assert set(rows["rt_ms"]) == {"500"} and rows["word"].tolist() == [step["word"] for step in steps]
    assert set(rows.loc[rows["correct"] == "false", ["word_index", "until_correct_ms"]].agg(" ".join, axis=1)) == {
        "3 1213"
    }
    assert 0.3 < (rows.loc[rows["word_index"] != "1", "side"] == "left").mean() < 0.7

    server.is_working = True
    page.get_by_role("button", name="Try again").click()
    page.wait_for_selector("text=have been saved")
    assert list(server.saved.values()) == [download.value.path().read_text("utf-8")]


def test_self_paced_reading_runs_from_a_folder_and_saves_a_file(folder, page):
    make(folder, "reading", jspsych=folder, task="self_paced", formats="jspsych")
    steps = plan_session(folder / "reading", 1, answer_steadily)
    with page.expect_download() as download:
        assert play(page, (folder / "reading/jspsych/index.html").as_uri() + "?list=1", steps) == 0
    download.value.save_as(folder / "reading/data/a.csv")
    trials = gardenpath.read_trials(folder / "reading/study.yaml")
    assert trials.attrs["summary"]["task"] == "self_paced" and " ".join(NASTY) in set(trials["sentence"])
    assert trials["rt_ms"].tolist() == [step["time"] for step in steps]


def test_jatos_gets_the_results_and_its_export_is_read(folder, server, page):
    make(folder, "jatos", jspsych=folder, save="jatos")
    (folder / "jatos/jspsych/jatos.js").write_text(FAKE_JATOS)
    texts, steps = [], plan_session(folder / "jatos", 2, answer_steadily)
    for _ in range(2):
        assert play(page, f"{server.address}/jatos/jspsych/", steps) == 0
        assert page.evaluate("ended")
        texts.append(page.evaluate("sent"))
    (folder / "export.txt").write_text("\n".join(texts), "utf-8")
    assert gardenpath.read_trials(folder / "export.txt")["participant"].value_counts().tolist() == [len(steps)] * 2


def test_with_a_real_clock_and_keyboard_and_without_consent(folder, server, page):
    make(folder, "real", jspsych=folder, shuffle=True)
    page.goto(f"{server.address}/real/jspsych/?list=3")
    assert "does not have" in page.inner_text("body")
    page.goto(f"{server.address}/real/jspsych/")
    page.click("text=I do not agree")
    page.wait_for_selector("text=nothing was saved")

    page.goto(f"{server.address}/real/jspsych/")
    before, after = page.evaluate(
        "() => { const list = LISTS[0].map(place => SENTENCES[place]);"
        "return [list, shuffleWithinSuites(initJsPsych(), list)].map(all => all.map(s => [s.suite, s.item])); }"
    )
    assert before != after and sorted(before) == sorted(after) and [s[0] for s in before] == [s[0] for s in after]

    page.goto(f"{server.address}/real/jspsych/")
    page.click("text=I agree")
    for text in ("You will read", "for practice"):
        page.wait_for_selector(f"text={text}")
        page.keyboard.press("Space")
    page.wait_for_selector("text=x-x-x")
    page.keyboard.press("I")
    page.wait_for_selector("text=Rain fell all night.")


def test_the_pinned_checksum_is_that_of_the_release(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_DATA", str(tmp_path))
    (tmp_path / DOWNLOAD).mkdir()
    (tmp_path / DOWNLOAD / "index.browser.js").write_bytes((folder / "index.browser.js").read_bytes())
    assert datasets.fetch_dataset(DOWNLOAD)
    make(folder, "pinned", formats="jspsych", task="self_paced")
    assert (folder / "pinned/jspsych/jspsych.js").read_bytes() == (folder / "index.browser.js").read_bytes()
