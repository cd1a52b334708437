"""A damaged file of any layout gives a table or gardenpath's own error, soon, and no word gets another word's time.

FUZZ_SECONDS=120 makes this an unseeded search, of that much processor time for each family of readers.
"""

import os
import random
import re
import signal
import time
import traceback
from contextlib import contextmanager
from functools import cache
from itertools import count

import pandas as pd
import pytest
from builders import ROOT
from sample_files import MEASURED, SAMPLES, SECRETS, WORDS

from gardenpath.errors import GardenpathError, collect_notes
from gardenpath.io.files import read_bytes
from gardenpath.io.sheets import read_sheet

FILES = SAMPLES | MEASURED
SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
SEEDED_CASES = 4
SECONDS_OF_A_HANG = 10
ODD_VALUES = [
    *"\"',;|\t\n #[]{}:%.-0?*\\\x00é٣²_",
    *("", "NA", "None", "null", "nan", "inf", "-1", "0.5", "1,5", "yes", "[]", "{}", "[[1]]", "[null]", "<p>", "%00"),
    *("1e999", "1e300", "1e-320", "-0", "9" * 19, "9" * 25, "9" * 400, "9" * 5000, "99999999", "\\ud800", "1_0"),
    *("[" * 5000, "[" * 300 + "]" * 300, '{"a":' * 2000, "<b>" * 3000, "(" * 3000, " " * 20_000, "a" * 20_000),
    *("1 " * 5000, "1|" * 5000, "_ " * 5000, "-" * 20_000, "1." * 5000),
]
CELL = r'[^\s,;|"\[\]{}:]+'


def damage_lines(text, rng):
    """Delete, repeat or swap lines, or cut the file off after one."""
    lines = text.splitlines(keepends=True)
    first, second = rng.randrange(len(lines)), rng.randrange(len(lines))
    kind = rng.choice(["delete", "repeat", "swap", "cut"])
    if kind == "delete":
        del lines[first]
    elif kind == "repeat":
        lines.insert(first, lines[first])
    elif kind == "swap":
        lines[first], lines[second] = lines[second], lines[first]
    else:
        del lines[first:]
    return "".join(lines)


def damage_cells(text, rng):
    """Delete, repeat, swap or replace a cell, or cut the file off inside one."""
    pieces = re.split(f"({CELL})", text)
    place = rng.randrange(1, len(pieces), 2)
    kind = rng.choice(["delete", "repeat", "swap", "cut", "replace", "replace", "replace"])
    if kind == "delete":
        del pieces[place : place + 2]
    elif kind == "repeat":
        pieces[place:place] = pieces[place : place + 2]
    elif kind == "swap" and place > 1:
        pieces[place], pieces[place - 2] = pieces[place - 2], pieces[place]
    elif kind == "cut":
        pieces[place:] = [pieces[place][:-1]]
    else:
        pieces[place] = rng.choice(ODD_VALUES)
    return "".join(pieces)


def damage_widely(text, rng):
    """Replace all cells that are alike, or all at one place in their lines."""
    odd = rng.choice([value for value in ODD_VALUES if len(value) < 1000])
    if rng.random() < 0.5:
        chosen = rng.choice(re.findall(CELL, text))
        return re.sub(CELL, lambda cell: odd if cell[0] == chosen else cell[0], text)
    header, *lines = (re.split(f"({CELL})", line) for line in text.splitlines(keepends=True))
    place = 2 * rng.randrange(len(max(lines, key=len)) // 2) + 1
    for pieces in lines:
        if place < len(pieces):
            pieces[place] = odd
    return "".join(piece for pieces in (header, *lines) for piece in pieces)


# A damaged cell may itself be a word or a time. If it is a reading of a clock, it changes the times of two words.
MOST_NEW_TIMES = {damage_lines: 0, damage_cells: 2, damage_widely: None}


@contextmanager
def stopping_a_hang():
    def stop(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_OF_A_HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def search(family, try_case, folder):
    """Try case after case. The file of each case that fails is kept in the folder."""
    faults, end = [], time.process_time() + SECONDS
    rng = random.Random(None if SECONDS else family)
    for number in count():
        if time.process_time() > end if SECONDS else number == SEEDED_CASES:
            break
        path = folder / f"SECRET{number}"
        try:
            with stopping_a_hang():
                try_case(rng, path)
        except GardenpathError:
            pass
        except Exception as error:
            error.add_note(str(path))
            faults.append("".join(traceback.format_exception(error, limit=-6))[-3000:])
            continue
        path.unlink()
    print(f"{family}: {number} cases, {len(faults)} faults")
    assert not faults, "\n".join(faults)


def read_times(sample, path):
    with collect_notes() as notes:
        rows = sample.read(path)
    if not sample.format:
        return set(), set()
    assert not [secret for secret in SECRETS if secret in str(notes)], notes
    assert all(row["word"] in row["sentence"] or not row["sentence"] or notes for row in rows)
    kinds_of_notes = {re.sub(r"[\d,.]+", "", note) for note in notes}
    return {(row["word"], row["rt_ms"]) for row in rows if row["rt_ms"] is not None}, kinds_of_notes


@pytest.mark.parametrize("name", MEASURED)
def test_a_sample_is_read_before_it_is_damaged(write, name):
    assert MEASURED[name].read(write("data", MEASURED[name].text))


@pytest.mark.parametrize("family", dict.fromkeys(sample.family for sample in FILES.values()))
def test_text_files(tmp_path, family):
    names = [name for name, sample in FILES.items() if sample.family == family]

    @cache
    def read_undamaged(name):
        (tmp_path / "sample").write_text(FILES[name].text, "utf-8")
        return read_times(FILES[name], tmp_path / "sample")

    def try_case(rng, path):
        name = rng.choice(names)
        damage = rng.choice([damage_lines, damage_cells, damage_cells, damage_widely])
        path.write_text(damage(FILES[name].text, rng), "utf-8")
        times, notes = read_times(FILES[name], path)
        if times and MOST_NEW_TIMES[damage] is not None:
            true_times, usual_notes = read_undamaged(name)
            new_times = times - true_times
            assert len(new_times) <= MOST_NEW_TIMES[damage] or notes - usual_notes, (name, damage.__name__, new_times)

    search(family, try_case, tmp_path)


@pytest.mark.parametrize("family", ["R files", "Parquet"])
def test_binary_files(tmp_path, family):
    if family == "Parquet":
        files = [pd.DataFrame(WORDS).to_parquet(compression=method) for method in (None, "snappy")]
    else:
        files = [read_bytes(path) for path in sorted(ROOT.glob("tests/reference/r_files/*.[rR][dD]*"))]  # unpacked

    def try_case(rng, path):
        data = rng.choice(files)
        start, length = rng.randrange(len(data)), rng.choice([1, 1, 4, 4, 40, len(data)])
        copied = data[rng.randrange(len(data)) :][:length]
        odd = rng.choice([b"", copied, copied * 500, rng.randbytes(length), b"\x7f\xff\xff\xff", b"\xff" * 4])
        path.write_bytes(data[:start] + odd + data[start + length :])
        read_sheet(path, [])

    search(family, try_case, tmp_path)
