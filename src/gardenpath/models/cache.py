"""Scores that are kept between runs, under a key made of the model's content, its settings and the text.

SQLite's transactions make the cache safe against a kill and against two jobs at once. It only ever saves time: when
it cannot be used, scoring goes on without it.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np

from gardenpath.errors import log
from gardenpath.io.files import find_cache_folder
from gardenpath.models.protocol import TOKEN, DeviceScorer, ModelInfo, Scorer, Tokens, get_rounding_error, start_scoring
from gardenpath.neural.measured_rounding import MeasuredRounding
from gardenpath.pending import Pending, mark_as_done
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence, Span

FORMAT = 1
# Raise this when a fix changes a model's values but not its info, so that the earlier values are not reused.
_SCORING_VERSION = 1
_LOCK_WAIT_SECONDS = 120
_KEYS_PER_QUERY = 900  # Older versions of SQLite take no more than 999 values.
_JSON = json.JSONEncoder(check_circular=False)


class CachedModel(DeviceScorer):
    """A scorer that asks the model only for the sentences that it has not scored before."""

    def __init__(
        self, model: Scorer, path: Path | None = None, library_versions: Mapping[str, str | None] | None = None
    ) -> None:
        self.model = model
        self.path = path or find_cache_folder() / f"scores-v{FORMAT}.sqlite"
        self.is_usable = True
        settings = {key: value for key, value in model.info.items() if key != "source"}
        self.model_key = json.dumps([_SCORING_VERSION, {**settings, **(library_versions or {})}], sort_keys=True)
        self.digest_of_model = hashlib.sha256(f"[{json.dumps(self.model_key)}, ".encode())
        self.whole_serves_for_part = "mean_over" not in settings

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    @property
    def rounding_error(self) -> MeasuredRounding | None:
        """It is kept with the scores, since no network is loaded once they are all known."""
        if measured := get_rounding_error(self.model):
            return measured
        if self.is_usable:
            with self._give_up_on_error(), self._open_transaction() as database:
                if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'rounding'").fetchone():
                    return None
                for (stored,) in database.execute("SELECT error FROM rounding WHERE model = ?", [self.model_key]):
                    return cast(MeasuredRounding, json.loads(stored))
        return None

    def start_scoring(self, sentences: Sequence[Sentence]) -> Pending[Ragged]:
        keys = [self._compute_key(sentence, sentence.wanted) for sentence in sentences]
        blobs = self._read_blobs(keys)
        if self.whole_serves_for_part:
            whole_keys = {
                key: self._compute_key(sentence, None)
                for key, sentence in zip(keys, sentences, strict=True)
                if sentence.wanted is not None and key not in blobs
            }
            wholes = self._read_blobs(list(whole_keys.values()))
            blobs |= {key: wholes[whole_key] for key, whole_key in whole_keys.items() if whole_key in wholes}
        new = {key: sentence for key, sentence in zip(keys, sentences, strict=True) if key not in blobs}

        def store_and_join(new_scores: Sequence[Tokens]) -> Ragged:
            new_blobs = dict(zip(new, _split_into_blobs(Ragged.from_arrays(new_scores, TOKEN)), strict=True))
            self._write_blobs(new_blobs)
            blobs.update(new_blobs)
            return _join_blobs([blobs[key] for key in keys])

        return (start_scoring(self.model, list(new.values())) if new else mark_as_done([])).then(store_and_join)

    def store_scores(self, sentences: Sequence[Sentence], scores: Ragged) -> None:
        """Keep scores that the model has computed on its way to something else."""
        keys = [self._compute_key(sentence, sentence.wanted) for sentence in sentences]
        self._write_blobs(dict(zip(keys, _split_into_blobs(scores), strict=True)))

    def _read_blobs(self, keys: list[bytes]) -> dict[bytes, bytes]:
        """Return the bytes of the tokens that are stored, undamaged, under any of the keys."""
        blobs: dict[bytes, bytes] = {}
        if not self.is_usable or not keys:
            return blobs
        with self._give_up_on_error(), self._open_transaction() as database:
            for first in range(0, len(keys), _KEYS_PER_QUERY):
                asked = keys[first : first + _KEYS_PER_QUERY]
                query = f"SELECT key, tokens, crc FROM scores WHERE key IN ({', '.join('?' * len(asked))})"
                for key, blob, crc in database.execute(query, asked):
                    if isinstance(blob, bytes) and zlib.crc32(blob) == crc:
                        blobs[key] = blob
        return blobs

    def _write_blobs(self, blobs: dict[bytes, bytes]) -> None:
        if not self.is_usable or not blobs:
            return
        rows = zip(blobs, blobs.values(), map(zlib.crc32, blobs.values()), strict=True)
        with self._give_up_on_error(), self._open_transaction() as database:
            database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", rows)
            if error := get_rounding_error(self.model):
                database.execute("CREATE TABLE IF NOT EXISTS rounding (model TEXT PRIMARY KEY, error TEXT)")
                database.execute("INSERT OR REPLACE INTO rounding VALUES (?, ?)", [self.model_key, json.dumps(error)])

    def _compute_key(self, sentence: Sentence, wanted: Span | None) -> bytes:
        """Return the digest of the JSON list of the model's key, the text, the spans and the wanted words."""
        digest = self.digest_of_model.copy()
        digest.update(_JSON.encode([sentence.text, sentence.spans, wanted]).removeprefix("[").encode())
        return digest.digest()

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_LOCK_WAIT_SECONDS)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, tokens BLOB, crc INT)")
            yield connection

    @contextmanager
    def _give_up_on_error(self) -> Iterator[None]:
        """Turn a failure of the cache into a warning, and use the cache no more."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            log.warning(f"The score cache {self.path} could not be used ({error}). Scores were computed afresh.")
            self.is_usable = False
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                with suppress(OSError):  # With the file out of the way, the next run starts a new one.
                    self.path.replace(self.path.with_suffix(".damaged"))


def _split_into_blobs(tokens: Ragged) -> list[bytes]:
    data = tokens.values.tobytes()
    return [data[start:stop] for start, stop in pairwise((tokens.bounds * tokens.values.itemsize).tolist())]


def _join_blobs(blobs: list[bytes]) -> Ragged:
    values = np.frombuffer(bytearray().join(blobs), dtype=TOKEN)
    return Ragged.from_lengths(values, [len(blob) // values.itemsize for blob in blobs])
