"""The cassettes in this repository. The scan shares no code with the scrubber, so that it can catch its mistakes."""

import base64
import gzip
import json
import re

import pytest
import yaml
from botocore.eventstream import EventStreamBuffer

from tests.kit import origins
from tests.kit.replies import aws_chunk

SECRET_HEADERS = re.compile(r"authorization|api-?key|cookie|security-token|organization|project", re.IGNORECASE)
SECRETS = re.compile(
    rb"\bsk-[\w-]{16}|\bAIza[\w-]{35}|\b(AKIA|ASIA)[A-Z0-9]{16}\b|\bya29\.|\borg-[A-Za-z0-9]{20}|\bproj_[A-Za-z0-9]{20}"
    rb"|(:|%3A)(?!9{12})\d{12}(:|%3A)|([?&]key|Signature|Security-Token)=(?!SCRUBBED)\w"
    rb"|projects/(?!SCRUBBED|9{12})[\w-]+/locations"
)


def decoded(path):
    """Every URL, header and body in a cassette, with binary encodings undone."""
    for interaction in yaml.load(path.read_bytes(), yaml.CSafeLoader)["interactions"]:
        request, response = interaction["request"], interaction["response"]
        yield request["uri"].encode()
        for message, body in [(request, request["body"]), (response, response["body"]["string"])]:
            headers = {name.lower(): " ".join(values) for name, values in message["headers"].items()}
            yield from (f"{name}: {value}".encode() for name, value in headers.items())
            body = body.encode() if isinstance(body, str) else body or b""
            body = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
            yield body
            if message is response and "amazon.eventstream" in headers.get("content-type", ""):
                frames = EventStreamBuffer()
                frames.add_data(body)
                yield from (base64.b64decode(json.loads(frame.payload).get("bytes", "")) for frame in frames)


def leaks(path):
    def is_secret_header(piece):
        header = re.fullmatch(rb"([\w-]+): (.*)", piece)
        return header and SECRET_HEADERS.search(header[1].decode()) and header[2] != b"SCRUBBED"

    return [piece[:200] for piece in decoded(path) if SECRETS.search(piece) or is_secret_header(piece)]


def test_no_cassette_holds_a_secret():
    assert origins.cassettes()
    assert {path.name: found for path in origins.cassettes() if (found := leaks(path))} == {}


@pytest.mark.parametrize(
    ("uri", "headers", "body"),
    [
        ("/?key=abc", {}, b""),
        ("/", {"Set-Cookie": ["a=b"]}, b""),
        ("/", {}, gzip.compress(b"sk-" + b"a" * 20, mtime=0)),
        ("/", {"Content-Type": ["application/vnd.amazon.eventstream"]}, aws_chunk(b"arn:aws:iam::210987654321:root")),
    ],
    ids=["url", "header", "gzip", "event stream"],
)
def test_the_scan_finds_a_planted_secret(tmp_path, uri, headers, body):
    request, response = {"uri": uri, "headers": {}, "body": None}, {"headers": headers, "body": {"string": body}}
    path = tmp_path / "planted.yaml"
    path.write_text(yaml.safe_dump({"interactions": [{"request": request, "response": response}]}))
    assert len(leaks(path)) == 1


def test_the_readme_says_where_each_cassette_came_from():
    assert origins.README.read_text() == origins.readme(), "Run `python -m tests.kit.origins`."
