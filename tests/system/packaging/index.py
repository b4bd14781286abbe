"""A package index on loopback. It has the pinned release of each library that an install needs, and nothing of ours."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from packaging.utils import parse_wheel_filename


def stock(folder, requirements, pins):
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", "--dest", folder]
    subprocess.run([*download, "--constraint", pins, *requirements], check=True)
    for wheel in list(folder.glob("*.whl")):
        project = folder / parse_wheel_filename(wheel.name)[0]
        project.mkdir()
        wheel.rename(project / wheel.name)


class _Handler(SimpleHTTPRequestHandler):
    """Its folder listings are all that the simple repository API asks for."""

    def log_request(self, *args):
        self.server.paths.append(self.path)

    def log_message(self, *args):
        pass


@contextmanager
def serve(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as index:
        index.url, index.paths = f"http://127.0.0.1:{index.server_port}", []
        threading.Thread(target=index.serve_forever, daemon=True).start()
        yield index
        index.shutdown()
