"""`report.html`: one file that needs nothing else."""

import base64
import json
from pathlib import Path

import jinja2

from gardenpath.io.files import write_text
from gardenpath.prose import count_things
from gardenpath.report import markup
from gardenpath.report.document import Document
from gardenpath.report.figures import Picture
from gardenpath.report.page.credits import find_credits
from gardenpath.report.page.downloads import Download, offer_table
from gardenpath.report.provenance import record_provenance
from gardenpath.report.references import cite_in_text, format_bibtex, format_reference
from gardenpath.report.sections import Part


def write_page(document: Document, pictures: dict[str, Picture], path: Path) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["cite"] = cite_in_text
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    results, provenance = document.results, record_provenance(document)
    page = environment.get_template("report.html.j2").render(
        document=document,
        title=results.study.title or "gardenpath report",
        notice=results.simulated_notice if results.simulated else None,
        Part=Part,
        sections={part: document.list_sections(part) for part in Part},
        notes=results.notes,
        count_things=count_things,
        pictures=pictures,
        offer_table=lambda display: offer_table(display, results.simulated),
        offer_figure=lambda name: [Download("PDF", f"{name}.pdf", "application/pdf", pictures[name].pdf)],
        methods_files=_offer_methods(document),
        references=sorted(map(format_reference, document.cited_keys), key=str.casefold),
        credits=find_credits(provenance, results.study.models),
        provenance=json.dumps(provenance, indent=2, ensure_ascii=False),
    )
    write_text(path, page)


def _offer_methods(document: Document) -> list[Download]:
    latex = "".join(map(markup.format_latex_claim, document.claims))
    return [
        Download("LaTeX", "methods.tex", "application/x-tex", latex.encode()),
        Download("BibTeX", "references.bib", "application/x-bibtex", format_bibtex(document.cited_keys).encode()),
    ]
