"""Everything that participants read apart from the stimuli. The user edits it in `texts.yaml`."""

from importlib import resources
from pathlib import Path

from gardenpath.errors import GardenpathError, log, suggest_spelling
from gardenpath.io.settings import read_yaml, spell_as_written

Texts = dict[str, str]
_DEFAULTS = Path(str(resources.files(__package__) / "texts.yaml"))


def read_texts(path: Path) -> tuple[Texts, str | None]:
    """Return the texts, and the content to write to `path` if there is no such file yet."""
    defaults: Texts = read_yaml(_DEFAULTS)
    own = spell_as_written(read_yaml(path)) if path.exists() else {}
    if not isinstance(own, dict):
        raise GardenpathError(f"{path} must give each text as 'key: text'. Delete it to get the first version back.")
    for key, text in own.items():
        if key not in defaults:
            raise GardenpathError(f"{path}: unknown key '{key}'. {suggest_spelling(str(key), defaults)}")
        if not isinstance(text, str) or not text.strip():
            raise GardenpathError(f"{path}: '{key}' must be a text. Write one, in quotes if it holds a colon.")
    texts = defaults | own
    if texts["consent"] == defaults["consent"]:
        log.warning(f"The consent text is a placeholder. Write your own in {path}, and run this command again.")
    return texts, None if path.exists() else _DEFAULTS.read_text("utf-8")


def split_paragraphs(text: str) -> list[str]:
    """An empty line divides paragraphs, and any other line break is a space."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]
