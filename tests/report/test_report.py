"""A report on SIMULATED times for stimuli that look like markup: in a browser, a spreadsheet and LaTeX."""

import io
import json
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from builders import read_table, suite_json
from experiments import random_words
from in_process import run_jobs
from matplotlib.figure import Figure
from matplotlib.image import imread

from gardenpath.analyses.linking.experiment import design
from gardenpath.materials.simulation import simulator
from gardenpath.report.displays import Cell, Display
from gardenpath.report.document import Document
from gardenpath.report.figures import write_figures
from gardenpath.report.page import write_page
from gardenpath.report.sections import Bullets, Chart, Contribution, Headline, Paragraph, Part, Section
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource

NASTY = "<b>x</b> =1+1 50% & $x_1$ </script><img/src=//x> \\input{x} NA null None nan"
NAME = "=a <b>x</b> 50% & $x_1$ #_{^~\\|["


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report")


@pytest.fixture(scope="module")
def out(folder, results):
    return folder / "out"


@pytest.fixture(scope="module")
def results(folder):
    items = [
        {"<i>ok": [f"Item {n}", NASTY, "is", "here"], "$odd$": [f"Item {n}", NASTY, "are", "here"]} for n in range(8)
    ]
    (folder / "suite.json").write_text(suite_json(items, "(3;%$odd$%) > (3;%<i>ok%)", name=NAME))
    suites = read_suites([SuiteSource(source=str(folder / "suite.json"))])
    words = random_words(suites)
    source = simulator.prepare_materials(suites, words, design.list_suite_contrasts(suites, {}))
    trials = simulator.simulate_experiment(
        source, simulator.Truth(participants=24, extra_cost=300), np.random.default_rng(0)
    )
    trials["sentence"] = trials["sentence"].where(trials["item"] != "1", trials["sentence"] + ".")
    trials.to_csv(folder / "times.csv")
    words.assign(other=random_words(suites, 1)["surprisal_bits"]).to_csv(folder / "bits.csv")
    models = [
        {"name": n, "type": "table", "source": "bits.csv", "column": c}
        for n, c in ((NAME, "surprisal_bits"), ("_b", "other"))
    ]
    study = {
        "title": NASTY,
        "models": models,
        "suites": "suite.json",
        "human": {"source": "times.csv", "task": "self_paced"},
    }
    (folder / "study.yaml").write_text(json.dumps(study | {"analysis": {"method": "ols"}}))
    return run_jobs(folder / "study.yaml", ["tables", "report"], all_formats=True)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_in_a_browser(out, browser):
    problems, requests = [], []
    with browser.new_page() as page:
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((out / "report.html").as_uri())
        assert page.inner_text("h1") == NASTY and "simulated" in page.inner_text("header .notice")
        assert "underpredicts" in page.inner_text(".headline")
        assert page.locator("main h2").all_inner_texts() == [
            "Finding",
            "Contents",
            "Evidence",
            "Robustness",
            "Data quality",
            "Method",
        ]
        assert page.evaluate(
            "[...document.querySelectorAll('a:not([download])')].every(a => document.querySelector(a.hash))"
        )
        assert page.evaluate("document.images.length > 5 && [...document.images].every(image => image.naturalWidth)")

        for order in (sorted, lambda values: sorted(values, reverse=True)):
            page.click("#table-exclusions th:nth-child(2)")
            shown = [
                int(text.replace(",", ""))
                for text in page.locator("#table-exclusions td:nth-child(2)").all_inner_texts()
            ]
            assert shown == order(shown) and len(set(shown)) > 3

        page.click("#browser > details > summary")
        page.click("#browser details details:nth-of-type(2) > summary")
        table = page.locator("#browser table").first
        table.wait_for()
        assert table.locator("thead th").all_inner_texts() == ["", "Item", "1", *NASTY.split(), "is", "here"]
        bits = read_table(out / "tables/surprisal.csv").query(
            "model == '_b' and sentence == @wanted", local_dict={"wanted": f"Item 1 {NASTY} is here"}
        )
        assert table.locator("tbody tr").last.locator("td").all_inner_texts() == [
            f"{b:.1f}" for b in bits["surprisal_bits"]
        ]
        assert "Simulated RT" in table.inner_text() and table.locator("thead .critical").all_inner_texts() == ["is"]
        assert page.locator("b, i").count() == 0
        assert page.pdf().startswith(b"%PDF")
    assert problems == [] and [url for url in requests if not url.startswith("data:")] == [
        (out / "report.html").as_uri()
    ]


def test_figures_tables_and_methods_come_out_of_a_page_that_was_sent_alone(out, browser, tmp_path):
    def download(element):
        with page.expect_download() as started:
            element.click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    with browser.new_page(permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(shutil.copy(out / "report.html", tmp_path / "alone.html").as_uri())
        offered = page.eval_on_selector_all("a[download]", "links => links.map(link => link.download)")
        written = [*out.glob("figures/*.pdf"), *out.glob("paper/tables/*.tex")]
        # With one suite, these would compare nothing, so they are only in the results folder.
        not_on_page = {"consistency.pdf", "items.pdf", "scalar.pdf", "sg_circuits.pdf", "sg_circuits.tex"}
        not_on_page |= {"effects_by_circuit.tex", "effects_by_contrast.tex", "coverage.tex"}
        assert {name for name in offered if name.endswith((".pdf", ".tex"))} | not_on_page == {
            "methods.tex",
            *(file.name for file in written),
        }
        assert not not_on_page.intersection(offered)

        figure = page.locator("figure[data-name=slowdown]")
        for kind in ("pdf", "svg"):
            saved = (out / f"figures/slowdown.{kind}").read_bytes()
            assert download(figure.get_by_text(kind.upper(), exact=True)) == (f"slowdown.{kind}", saved)
        drawn = imread(io.BytesIO(download(figure.get_by_text("PNG", exact=True))[1]))
        saved = imread(out / "figures/slowdown.png")
        assert drawn.shape == pytest.approx(saved.shape, rel=0.01)
        assert 1 - drawn[..., :3].mean() == pytest.approx(1 - saved[..., :3].mean(), rel=0.1)

        table = pd.read_csv(io.BytesIO(download(page.locator("a[download='effects.csv']"))[1]))
        effects = read_table(out / "tables/effects.csv")
        np.testing.assert_allclose(
            table[["Underprediction", "Underprediction: low", "Underprediction: high"]],
            effects[["underprediction_ms", "low", "high"]],
        )
        assert table["Model"].tolist() == [f"'{NAME}", "_b"] and table["simulated"].all()
        assert download(page.get_by_text("BibTeX"))[1] == (out / "paper/references.bib").read_bytes()

        page.get_by_text("Copy the paragraph").click()
        page.get_by_text("Copied.").wait_for()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.startswith("The analysis was run") and NAME in copied and "(Hu et al., 2020)" in copied
        listed = page.locator("#reference-list li").all_inner_texts()
        assert len(listed) == (out / "paper/references.bib").read_text().count("@")
        assert any(reference.startswith("Hu, J., Gauthier, J.") for reference in listed)


def test_on_a_phone_row_labels_stay_in_view(out, browser):
    with browser.new_page(viewport={"width": 360, "height": 700}) as page:
        page.goto((out / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        scrolled = page.eval_on_selector(
            "#table-effects", "t => (t.parentElement.scrollLeft = 9999, t.parentElement.scrollLeft)"
        )
        label, last = (
            page.locator("#table-effects tbody tr:last-child td").first,
            page.locator("#table-effects td").last,
        )
        box = label.bounding_box()
        assert scrolled > 200 and 0 <= box["x"] < box["x"] + box["width"] <= last.bounding_box()["x"]
        assert label.inner_text() == NAME
        assert label.evaluate("cell => getComputedStyle(cell, '::after').content") == '"_b"'


@pytest.mark.parametrize(("width", "height"), [(1366, 680), (390, 720)])
def test_the_first_screen_holds_the_finding_its_figure_and_its_meaning(results, browser, tmp_path, width, height):
    chart = Chart("lead", "Mean times by region, with intervals.", lambda: Figure(figsize=(3.3, 3.3)))
    meaning = ["Readers took 120 ms longer in the harder condition, of which the model predicts 30 ms."] * 3
    headline = Headline("The model underpredicts the simulated readers’ slowdown in critical regions.", chart, meaning)
    sections = [Section([chart], "Only the figure", "lead"), Section([Paragraph("More.")], part=Part.FINDING)]
    document = Document(results, [Contribution(headline=headline, statements={"_b": ["Long."]}, sections=sections)])
    write_page(document, write_figures(document, tmp_path / "figures"), tmp_path / "page.html")
    with browser.new_page(viewport={"width": width, "height": height}) as page:
        page.goto((tmp_path / "page.html").as_uri())
        boxes = [each.bounding_box() for each in page.locator(".headline, img, .meaning p:not(.warning)").all()]
        assert len(boxes) == 5 and boxes[1]["height"] > 250
        assert max(box["y"] + box["height"] for box in boxes) <= height
        assert "Only the figure" not in page.content() and page.locator("#evidence").count() == 0


def test_what_is_empty_is_left_out(results):
    empty, full = (Display("t", "A table.", ["A"], rows) for rows in ([], [[Cell("a")]]))
    explanation = Paragraph("How to read it.", is_explanation=True)
    sections = [
        Section([explanation, empty, Bullets([]), Paragraph("")], "Empty", "empty"),
        Section([explanation, empty, Paragraph("Nobody saw an item twice.")], "Said", "said"),
        Section([explanation, full], "Full", "full"),
    ]
    shown = Document(results, [Contribution(sections=sections)]).list_sections(Part.EVIDENCE)
    assert {section.heading: section.blocks for section in shown} == {
        "Said": [Paragraph("Nobody saw an item twice.")],
        "Full": [explanation, full],
    }


def test_in_a_spreadsheet_and_in_csv(out):
    book = openpyxl.load_workbook(out / "tables/tables.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.iter_rows() for cell in row} <= {
        "s",
        "inlineStr",
        "n",
        "b",
    }
    assert "Import responses.csv" in book["responses"]["A1"].value
    in_workbook = [row[3] for row in book["surprisal"].iter_rows(values_only=True)][3:16]
    assert (
        in_workbook[: len(NASTY.split())]
        == read_table(out / "tables/surprisal.csv")["word"][2:].tolist()[: len(NASTY.split())]
        == NASTY.split()
    )


def test_every_column_is_in_the_dictionary_and_every_figure_in_three_formats(out):
    dictionary = read_table(out / "tables/dictionary.csv")
    written = {
        (file.stem, column)
        for file in out.glob("tables/*.csv")
        if file.stem != "dictionary"
        for column in read_table(file)
    }
    assert (
        written == set(zip(dictionary["table"], dictionary["column"], strict=True))
        and dictionary["meaning"].notna().all()
    )
    formats = pd.Series([file.stem for file in out.glob("figures/[!.]*")]).value_counts()
    assert set(formats) == {3} and {"slowdown", "slowdown_after", "robustness"} <= set(formats.index)


def test_the_latex_compiles_and_keeps_the_text(out, tmp_path):
    pdflatex, bibtex, pdftotext = program("pdflatex"), program("bibtex"), program("pdftotext")
    paper = shutil.copytree(out / "paper", tmp_path / "paper")
    tables = "".join(f"\\input{{tables/{file.stem}}}\\clearpage\n" for file in sorted(paper.glob("tables/*.tex")))
    (paper / "main.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,longtable,graphicx,natbib}\\input{numbers}\\begin{document}\n"
        "Gap=\\gp{_b}{underprediction_ms}ms.\n\n\\input{methods}\n"
        f"\\includegraphics{{{out / 'figures/slowdown.pdf'}}}\n{tables}"
        "\\bibliographystyle{plainnat}\\bibliography{references}\\end{document}\n"
    )
    latex = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "main"]
    for command in (latex, [bibtex, "main"], latex, latex, [pdftotext, "main.pdf"]):
        result = subprocess.run(command, cwd=paper, capture_output=True, text=True, errors="replace", check=False)
        assert result.returncode == 0, result.stdout[-2000:]
    assert "undefined" not in (paper / "main.log").read_text(errors="replace")
    text = "".join((paper / "main.txt").read_text().split())
    gap = json.loads((paper / "numbers.json").read_text())["models"]["_b"]["underprediction_ms"]
    assert f"Gap={gap:.0f}ms" in text and "<b>x</b>=1+150%&$x" in text and "aresimulated" in text
