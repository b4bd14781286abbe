"""Runs llama.cpp on loopback with a small model, installing both outside the tree if need be.

`python -m tests.kit.llama` serves until it is stopped. `python -m tests.kit.llama COMMAND...` serves while the
command runs, and gives it the address in LLAMA_URL.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from uv import find_uv_bin

from tests.kit.recording import LLAMA_URL

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "genaitrace"
PORT = 8734
_START_SECONDS = 120


def program():
    if found := shutil.which("llama-server"):
        return found
    prefix = CACHE / "llama.cpp"
    if not (prefix / "bin/llama-server").exists():
        if not shutil.which("micromamba"):
            sys.exit("Recording needs `llama-server` on the PATH, or `micromamba` to install it.")
        subprocess.run(
            ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*"], check=True
        )
    return prefix / "bin/llama-server"


def model():
    path = CACHE / "SmolLM2-135M-Instruct.gguf"
    if not path.exists():
        script = Path(__file__).with_name("convert_model.py")
        subprocess.run([find_uv_bin(), "run", "--script", script, path], check=True)
    return path


@contextmanager
def serving(port):
    CACHE.mkdir(parents=True, exist_ok=True)
    log = CACHE / f"llama-{port}.log"
    command = [program(), "--model", model(), "--alias", "SmolLM2-135M-Instruct", "--host", "127.0.0.1"]
    command += ["--port", str(port), "--jinja", "--embeddings", "--pooling", "mean"]
    # A request without a limit would otherwise let so small a model ramble for minutes.
    command += ["--threads", "1", "--ctx-size", "4096", "--predict", "128", "--temp", "0"]
    url = f"http://127.0.0.1:{port}"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_ready(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"llama.cpp did not start. See {log}.")
                time.sleep(0.2)
            yield url, process
        finally:
            process.terminate()
    log.unlink()


def _is_ready(url):
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/health", timeout=5):
            return True
    except OSError:
        return False


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def main(command):
    with serving(_free_port() if command else PORT) as (url, process):
        if command:
            return subprocess.call(command, env={**os.environ, LLAMA_URL: url})
        print(f"{LLAMA_URL}={url}", flush=True)
        return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
