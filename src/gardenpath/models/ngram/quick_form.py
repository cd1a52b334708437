"""The quick form of a large ARPA file: its sorted n-grams, in a file that is mapped into memory and needs no parsing.

The ARPA file stays the model. The quick form only saves time, and is made again if it is missing, damaged, or that
of another model. Training puts it beside the ARPA file. That of any other model is kept in the cache folder.

The file is an Arrow table with a row for each n-gram, followed by the CRC-32 of that table's bytes.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from gardenpath.errors import log
from gardenpath.io.checksums import recall_checksum
from gardenpath.io.files import find_cache_folder, write_atomically, write_text
from gardenpath.models.ngram.arpa import IrregularArpa, read_arpa
from gardenpath.models.ngram.sorted_ngrams import SortedNgrams

FORMAT = 1
_SUFFIX = f".quick-v{FORMAT}"
_MIN_ARPA_BYTES = 2**24  # KenLM opens a smaller file within half a second.
_COLUMNS = ("keys", "log10_probabilities", "log10_backoffs")
_CRC_BYTES = 4


def write_quick_form(arpa: Path) -> SortedNgrams | None:
    """Store the quick form beside a newly trained ARPA file, and return it. Return None if the file needs none."""
    if arpa.stat().st_size < _MIN_ARPA_BYTES:
        return None
    try:
        model = read_arpa(arpa)
    except IrregularArpa:
        return None
    with write_atomically(arpa.with_suffix(_SUFFIX)) as scratch:
        _save_model(model, recall_checksum(arpa), scratch)
    return model


def open_quick_form(arpa: Path) -> SortedNgrams | None:
    """Return the model, from its quick form if there is one. Return None if the file is left to KenLM."""
    if arpa.stat().st_size < _MIN_ARPA_BYTES:
        return None
    checksum = recall_checksum(arpa)
    cached = find_cache_folder() / "ngrams" / f"{checksum}{_SUFFIX}"
    return (
        _load_model(arpa.with_suffix(_SUFFIX), checksum)
        or _load_model(cached, checksum)
        or _add_to_cache(arpa, checksum, cached)
    )


def _add_to_cache(arpa: Path, checksum: str, cached: Path) -> SortedNgrams | None:
    """Return the model if it was read, even if the cache then had no room for it."""
    left_to_kenlm = cached.with_suffix(".irregular")
    model = None
    try:
        if left_to_kenlm.exists():
            return None
        with write_atomically(cached) as scratch:
            scratch.touch()  # If the cache cannot be written to, this fails before the long work.
            model = _read_if_unchanged(arpa, checksum)
            _save_model(model, checksum, scratch)
    except IrregularArpa:
        with suppress(OSError):
            write_text(left_to_kenlm, "")
    except OSError as error:
        log.info(f"No quick form of {arpa} could be kept in {cached.parent} ({error}), so it opens slowly.")
    return model


def _read_if_unchanged(arpa: Path, checksum: str) -> SortedNgrams:
    model = read_arpa(arpa)
    if recall_checksum(arpa) != checksum:
        raise OSError(f"{arpa.name} changed while it was read")
    return model


def _save_model(model: SortedNgrams, arpa_checksum: str, path: Path) -> None:
    metadata = {"format": str(FORMAT), "arpa": arpa_checksum, "order": str(model.order), "words": " ".join(model.words)}
    table = pa.record_batch({name: getattr(model, name) for name in _COLUMNS}, metadata=metadata)
    with pa.ipc.new_stream(str(path), table.schema) as stream:
        stream.write_batch(table)
    crc = _compute_crc(_map_into_memory(path))
    with path.open("ab") as file:
        file.write(crc)


def _load_model(path: Path, arpa_checksum: str) -> SortedNgrams | None:
    """Return None unless the file is the undamaged quick form of the ARPA file with this checksum."""
    try:
        content = _map_into_memory(path)
        if len(content) <= _CRC_BYTES or _compute_crc(content[:-_CRC_BYTES]) != content[-_CRC_BYTES:].to_pybytes():
            return None
        table = pa.ipc.open_stream(content[:-_CRC_BYTES]).read_next_batch()
    except (OSError, pa.ArrowInvalid, StopIteration):  # The last means that the table has no rows.
        return None
    metadata = {key.decode(): value.decode() for key, value in table.schema.metadata.items()}
    if metadata["format"] != str(FORMAT) or metadata["arpa"] != arpa_checksum:
        return None
    columns = [table[name].to_numpy() for name in _COLUMNS]
    return SortedNgrams(int(metadata["order"]), metadata["words"].split(" "), *columns)


def _map_into_memory(path: Path) -> pa.Buffer:
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()


def _compute_crc(content: pa.Buffer) -> bytes:
    return zlib.crc32(content).to_bytes(_CRC_BYTES, "little")
