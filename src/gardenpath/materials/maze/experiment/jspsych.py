"""The jsPsych experiment: our own plugins, the materials, and jsPsych itself, which is not part of gardenpath."""

from importlib import resources
from pathlib import Path

from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import read_bytes
from gardenpath.materials.maze.experiment.script import Script, format_array, format_javascript
from gardenpath.materials.maze.folder import write_bytes

DOWNLOAD = "jspsych-8.3.0"  # its name in datasets.json
LIBRARY = "jspsych/jspsych.js"
_MAX_LIBRARY_BYTES = 2**24
# These are its places in jsPsych's release for download, and in its package for Node.
_PLACES_IN_A_FOLDER = ("jspsych.js", "dist/jspsych.js", "index.browser.js", "dist/index.browser.js")
_WEB = resources.files(__package__) / "web"


def format_files(script: Script) -> dict[str, bytes]:
    settings = script.settings
    files = {name: (_WEB / name).read_text("utf-8") for name in ("index.html", "style.css", "plugins.js", "run.js")}
    if settings.save == "jatos":  # The server itself provides this script.
        files["index.html"] = files["index.html"].replace("<script", '<script src="jatos.js"></script>\n<script', 1)
    options = settings.model_dump(
        include={"task", "second_try", "shuffle", "save", "completion_url", "joiner", "language"}
    )
    texts = ",\n".join(f"  {key}: {format_javascript(paragraphs)}" for key, paragraphs in script.texts.items())
    files["materials.js"] = (
        "// `gardenpath maze` wrote this file. To change it, edit the stimuli or texts.yaml, and run it again.\n"
        f"const SETTINGS = {format_javascript(options)};\n"
        f"const TEXTS = {{\n{texts}\n}};\n"
        f"const SENTENCES = {format_array([format_javascript(each) for each in script.sentences])};\n"
        "// These numbers are places in SENTENCES, counted from 0.\n"
        f"const PRACTICE = {format_javascript(script.practice)};\n"
        f"const LISTS = {format_array([format_javascript(each) for each in script.lists])};\n"
    )
    return {f"jspsych/{name}": text.encode() for name, text in files.items()}


def read_own_copy(path: Path) -> bytes:
    """Return jsPsych's script for browsers, given that file or a folder that holds it."""
    file = next((path / place for place in _PLACES_IN_A_FOLDER if (path / place).is_file()), path)
    content = b"" if file.is_dir() else read_bytes(file, _MAX_LIBRARY_BYTES)
    if b"var jsPsychModule" not in content[:1000]:
        raise GardenpathError(
            f"{path} is not jsPsych 8 for browsers. Unpack its release, and name the folder that holds dist/ with "
            "--jspsych."
        )
    return content


def install_library(out: Path, own_copy: bytes | None) -> None:
    """Put jsPsych into the experiment's folder. A failed download only warns, since the rest is still of use."""
    if own_copy is not None:
        write_bytes(out / LIBRARY, own_copy)
    elif not (out / LIBRARY).exists():
        try:
            write_bytes(out / LIBRARY, datasets.fetch_dataset(DOWNLOAD)[0].read_bytes())
        except GardenpathError as error:
            log.warning(
                f"The experiment in {out / 'jspsych'} cannot start yet, since it lacks jsPsych. Name your own copy "
                f"with --jspsych, or run this command again with a network. {error}"
            )
