"""The scripts for Ibex and for PCIbex. A maze needs the controller of Boyce's Ibex-with-Maze on the server."""

import csv
import html
import io
from collections.abc import Sequence

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.ibex.labels import PREFIX, Label, format_label
from gardenpath.materials.maze.experiment.script import Script, ShownSentence, format_array, format_javascript
from gardenpath.materials.maze.items import Item
from gardenpath.materials.maze.settings import MazeSettings

_HEAD = """\
// `gardenpath maze` wrote this file. To change it, edit the stimuli or texts.yaml and run that command again.
// Each sentence's label carries its suite, item, condition, regions and kinds of distractor into the results.
// The server's counter chooses the list. An address that ends in ?withsquare=0 gives list 1, and so on.
"""
_ORDER_BY_LIST = """\
var manualSendResults = true;
var shuffleSequence = seq(anyType);

// The counter is known only once this file has been loaded, so the list is chosen here.
function modifyRunningOrder(runningOrder) {
  var byType = {};
  runningOrder.forEach(function (item) { byType[item[0].type] = item; });
  var list = lists[__counter_value_from_server__ % lists.length];
  return opening.concat(list, closing).map(function (place) { return byType[items[place][0]]; });
}
"""


def check_words(items: Sequence[Item], settings: MazeSettings) -> None:
    """Stop at a word that Ibex's self-paced reading would take for its own markup. It has no way to escape that."""
    if settings.task == "maze" or set(settings.formats) == {"jspsych"}:
        return
    for item in items:
        for word in (word.text for words in item.sentences.values() for word in words):
            if "_" in word or word.startswith("@"):
                raise GardenpathError(
                    f"Ibex cannot show '{word}' in item {item.name} of '{item.suite}', since _ and @ are its markup. "
                    "Change the word, or choose --format jspsych."
                )


def format_files(script: Script) -> dict[str, bytes]:
    files = {}
    if "ibex" in script.settings.formats:
        files["ibex/items.js"] = _format_ibex(script).encode()
    if "pcibex" in script.settings.formats:
        files["pcibex/main.js"] = _format_pcibex(script).encode()
    return files


def _label_sentence(sentence: ShownSentence, settings: MazeSettings) -> str:
    label = Label(
        suite=sentence["suite"],
        item=sentence["item"],
        condition=sentence["condition"],
        regions=sentence["regions"],
        kinds=sentence["kinds"],
        critical=sentence["critical"],
        is_maze=settings.task == "maze",
        is_unspaced=settings.joiner == "",
        is_practice=sentence["role"] == "practice",
    )
    return format_label(label)


def _join_words(words: Sequence[str], settings: MazeSettings) -> str:
    """The Maze controller shows its words as HTML. In its results, _ @ and % are markup, so those go too."""
    text = " ".join(words)
    if settings.task == "maze":
        return html.escape(text, quote=False).translate({ord(mark): f"&#{ord(mark)};" for mark in "_@%"})
    return text


def _format_html(script: Script, *keys: str) -> str:
    return "".join(f"<p>{html.escape(paragraph)}</p>" for key in keys for paragraph in script.texts[key])


def _format_line(script: Script, key: str) -> str:
    return html.escape(" ".join(script.texts[key]))


def _format_end(script: Script) -> str:
    page, address = _format_html(script, "saved"), script.settings.completion_url
    if address:
        page += f'<p><a href="{html.escape(address)}">{_format_line(script, "completion")}</a></p>'
    return page


def _list_maze_options(script: Script) -> dict[str, object]:
    if not script.settings.second_try:
        return {"redo": False}
    return {
        "redo": True,
        "time": 500,
        "emess": _format_line(script, "wrong"),
        "rmess": _format_line(script, "try_again"),
    }


def _format_ibex(script: Script) -> str:
    settings = script.settings
    # Unlike the other controllers, Separator shows its messages as plain text.
    press_space = " ".join(script.texts["press_space"])
    pause = {"transfer": "keypress", "normalMessage": press_space, "errorMessage": press_space}
    items: list[list[object]] = []
    for sentence in script.sentences:
        options: dict[str, object] = {"s": _join_words(sentence["words"], settings)}
        if settings.task == "maze":
            options |= {"a": _join_words(sentence["distractors"], settings)}
        controller = "Maze" if settings.task == "maze" else "DashedSentence"
        items.append([_label_sentence(sentence, settings), controller, options, "Separator", {}])
    if settings.task == "maze":
        for key, text in (("normalMessage", "correct"), ("errorMessage", "wrong")):
            pause[key] = " ".join([*script.texts[text], press_space])

    def add_screen(name: str, controller: str, options: dict[str, object]) -> list[int]:
        items.append([name, controller, options])
        return [len(items) - 1]

    def add_message(name: str, *keys: str) -> list[int]:
        return add_screen(name, "Message", {"html": _format_html(script, *keys, "press_space"), "transfer": "keypress"})

    consent = {"html": _format_html(script, "consent"), "continueMessage": " ".join(script.texts["agree"])}
    opening = add_screen("consent", "Message", dict(consent)) + add_screen("counter", "__SetCounter__", {})
    opening += add_message("instructions", "instructions")
    if script.practice:
        opening += add_message("before", "practice_start") + script.practice + add_message("after", "practice_end")
    closing = add_screen("send", "__SendResults__", {})
    closing += add_screen("end", "Message", {"html": _format_end(script), "transfer": None})
    defaults = ["Separator", pause, *(["Maze", _list_maze_options(script)] if settings.task == "maze" else [])]
    return (
        f"{_HEAD}\n"
        f"var pageTitle = {format_javascript(' '.join(script.texts['title']))};\n"
        f"var defaults = {format_javascript(defaults)};\n"
        f"var items = {format_array([format_javascript(item) for item in items])};\n\n"
        "// These numbers are places in `items`, counted from 0.\n"
        f"var opening = {format_javascript(opening)};\n"
        f"var lists = {format_array([format_javascript(each) for each in script.lists])};\n"
        f"var closing = {format_javascript(closing)};\n\n{_ORDER_BY_LIST}"
    )


def _format_table(script: Script, rows: Sequence[tuple[str, int]], first_column: str) -> str:
    """Return an expression for a table as PCIbex reads it, given each row's first cell and its sentence's place."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow([first_column, "label", "sentence", "alternative"])
    for first_cell, place in rows:
        sentence, settings = script.sentences[place], script.settings
        columns = (_join_words(sentence["words"], settings), _join_words(sentence["distractors"], settings).strip())
        writer.writerow([first_cell, _label_sentence(sentence, settings), *columns])
    return format_array([format_javascript(line) for line in text.getvalue().splitlines()]) + '.join("\\n")'


def _format_pcibex(script: Script) -> str:
    def format_message(name: str, *keys: str) -> str:
        page = format_javascript(_format_html(script, *keys, "press_space"))
        return f'newTrial("{name}", newText({page}).print(), newKey(" ").wait());\n'

    def show_line(key: str) -> str:
        return f"newText({format_javascript(_format_html(script, key))}).print()"

    controller, feedback = '"DashedSentence", {s: row.sentence}', ""
    if script.settings.task == "maze":
        options = format_javascript(_list_maze_options(script))[1:-1]
        controller = f'"Maze", {{s: row.sentence, a: row.alternative, {options}}}'
        if not script.settings.second_try:
            feedback = f"\n      .test.passed().success({show_line('correct')}).failure({show_line('wrong')})"
    # PCIbex sorts the names of the lists as text, so they get leading zeros.
    width = len(str(len(script.lists)))
    rows = [(f"{number:0{width}}", place) for number, places in enumerate(script.lists, 1) for place in places]
    practice, sequence = "", '"consent", "counter", "instructions", '
    if script.practice:
        table = _format_table(script, [("practice", place) for place in script.practice], "phase")
        practice = (
            format_message("before", "practice_start")
            + format_message("after", "practice_end")
            + f'AddTable("practice", {table});\nTemplate("practice", showSentence);\n\n'
        )
        sequence += '"before", isPractice, "after", '
    agree = format_javascript(_format_line(script, "agree"))
    return f"""{_HEAD}
PennController.ResetPrefix(null);
DebugOff();

const isSentence = label => String(label).startsWith("{PREFIX}");
const isPractice = label => isSentence(label) && label.split("|")[1].includes("p");
const isItem = label => isSentence(label) && !isPractice(label);
Sequence({sequence}isItem, "send", "end");

const showSentence = row =>
  newTrial(row.label,
    newController({controller})
      .print().log().wait().remove(){feedback},
    {show_line("press_space")},
    newKey(" ").wait()
  );

SetCounter("counter", "inc", 1);
newTrial("consent", {show_line("consent")}, newButton({agree}).print().wait());
{format_message("instructions", "instructions")}
{practice}AddTable("items", {_format_table(script, rows, "list")});
Template("items", showSentence);

SendResults("send");
newTrial("end", newText({format_javascript(_format_end(script))}).print(), newButton("never").wait());
"""
