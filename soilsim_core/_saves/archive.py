"""Read and write a save: a zip archive of JSON and of the .npy arrays that it names.

See docs/reference/save-files.md.
"""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._support.files import AnyPath, atomically
from .._support.memory import require_spare_memory
from .packing import pack, unpack

VERSION = 4
_VERSION_ENTRY, _STATE_ENTRY = "soilsim-version", "state.json"
_FEWEST_PACKED = 2**14  # numbers
_SAMPLES, _SAMPLE_SIZE = 16, 2048  # numbers in each

# What the zip module raises for one wrong byte or another.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError)


def write_archive(path: AnyPath, state: dict[str, Any], overwrite: bool) -> None:
    require_spare_memory()
    with atomically(path, overwrite) as draft, zipfile.ZipFile(draft, "w", compresslevel=1) as archive:

        def store(array: NDArray[Any]) -> dict[str, Any]:
            require_spare_memory()
            if array.dtype == np.int32 and array.ndim > 1 and array.size >= _FEWEST_PACKED:
                return {"packed": pack(array)}
            name = f"{len(archive.filelist)}.npy"
            archive.compression = zipfile.ZIP_DEFLATED if _deflates_well(array) else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)
            return {"array": name}

        archive.writestr(_VERSION_ENTRY, str(VERSION))
        archive.writestr(_STATE_ENTRY, json.dumps(state, default=store), zipfile.ZIP_DEFLATED)


def _deflates_well(array: NDArray[Any]) -> bool:
    """By samples from all along it. zlib is slowest on what it can hardly shrink."""
    if array.size <= _SAMPLES * _SAMPLE_SIZE:
        return True
    starts = range(0, array.size, array.size // _SAMPLES)
    sample = b"".join(array.flat[start : start + _SAMPLE_SIZE].tobytes() for start in starts)
    return len(zlib.compress(sample, 1)) < len(sample) / 2


def read_archive(path: AnyPath) -> tuple[int, Any]:
    """Return its version and its state."""
    require_spare_memory()
    with Path(path).open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            version = int(archive.read(_VERSION_ENTRY))
            if version <= VERSION:
                return version, json.loads(
                    archive.read(_STATE_ENTRY), object_hook=lambda entry: _fetch(archive, entry)
                )
        except (*_ZIP_ERRORS, TypeError) as error:
            raise ValueError(f"{path} is damaged, or is not a saved simulator: {error}") from None
    raise ValueError(
        f"{path} is in format {version}, and this soilsim reads up to {VERSION}: upgrade soilsim"
    )


def _fetch(archive: zipfile.ZipFile, entry: dict[str, Any]) -> Any:
    if entry.keys() not in ({"array"}, {"packed"}):
        return entry
    require_spare_memory()
    if "packed" in entry:
        return unpack(**entry["packed"])
    # Read whole, so that its checksum is tested before anything in it is believed.
    return np.load(BytesIO(archive.read(entry["array"])), allow_pickle=False)
