"""The `upload` hook: names a file for each content attribute, and has it written in the background."""

import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import orjson

from genaitrace import names
from genaitrace.content import background, parts

_LINK = re.compile(r"::(?=[\w+-]+(?:://|::))")
_FILES = {
    names.SYSTEM_INSTRUCTIONS: "system_instructions",
    names.INPUT_MESSAGES: "inputs",
    names.OUTPUT_MESSAGES: "outputs",
    names.TOOL_DEFINITIONS: "tool_definitions",
}


class Uploader:
    def __init__(self, base_path: str, file_format: str, max_queue_size: int) -> None:
        self._format, self._max_queue_size = file_format, max_queue_size
        self._write: Callable[[str, bytes], None]
        if base_path.startswith("file://"):
            base_path = url2pathname(urlsplit(base_path).path)
        if "://" in base_path:
            _check_fsspec(base_path)
            self._write = partial(_write_remote, base_path)
            # In a chain such as `simplecache::s3://bucket`, the last link says where the file is.
            base_uri = parts.without_credentials(_LINK.split(base_path)[-1])
        else:
            folder = Path(os.path.expanduser(base_path)).resolve()  # noqa: PTH111 - pathlib's raises without a home.
            self._write, base_uri = partial(_write_local, folder), folder.as_uri()
        self._base_uri = base_uri.removesuffix("/")

    def submit(self, content: dict[str, bytes]) -> dict[str, str]:
        """Queue the content, and return where each attribute will be. Nothing is returned if the queue is full."""
        stem = os.urandom(16).hex()
        files = {key: f"{stem}_{_FILES[key]}.{self._format}" for key in content}
        job = partial(self._store, {files[key]: data for key, data in content.items()})
        if not background.submit(job, sum(map(len, content.values())), self._max_queue_size):
            return {}
        return {key: f"{self._base_uri}/{name}" for key, name in files.items()}

    def _store(self, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            if self._format == "jsonl":
                data = b"".join(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in orjson.loads(data))
            self._write(name, data)


def _write_local(folder: Path, name: str, data: bytes) -> None:
    """Write under a hidden name that only the owner can read, and then rename, so that no reader sees a part."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".", suffix=".tmp", dir=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(draft).replace(folder / name)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise


def _check_fsspec(url: str) -> None:
    try:
        import fsspec  # type: ignore[import-untyped]
    except ImportError:
        raise ValueError("uploading to a URL needs fsspec, which comes with genaitrace[upload]") from None
    for link in _LINK.split(url):
        protocol = link.partition("://")[0]
        try:
            fsspec.get_filesystem_class(protocol)
        except (ImportError, ValueError) as error:
            raise ValueError(f"fsspec cannot write to {protocol}:// ({error})") from None


def _write_remote(url: str, name: str, data: bytes) -> None:
    import fsspec

    # Looked up each time, since fsspec's cache knows when a fork has made a connection useless.
    filesystem, folder = fsspec.core.url_to_fs(url)
    path = f"{folder.rstrip('/')}/{name}"
    try:
        filesystem.pipe_file(path, data)
    except FileNotFoundError:  # Object stores have no folders to make; SFTP and its like do.
        filesystem.makedirs(folder, exist_ok=True)
        filesystem.pipe_file(path, data)
