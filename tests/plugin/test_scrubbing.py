"""What counts as a secret, what must be left alone, and what still matches afterwards."""

import base64
import os
import random
import socket

import pytest
from botocore.eventstream import EventStreamBuffer
from vcr import matchers
from vcr.request import Request

from genaitrace_pytest import _eventstream as eventstream
from genaitrace_pytest._credentials import use_dummies
from genaitrace_pytest._matching import after_scrubbing
from genaitrace_pytest._network import loopback_only
from genaitrace_pytest._scrubbing import scrub_response
from genaitrace_pytest._secrets import Secrets
from tests.kit.replies import aws_chunk


@pytest.mark.parametrize(
    ("context", "secret"),
    [
        ("Incorrect API key provided: @.", "sk-proj-" + "*" * 12 + "abcd"),
        (r"key:\n@", "sk-ant-api03-" + "a1" * 20),
        ("Rate limit reached in organization @ on tokens", "org-" + "a1" * 12),
        ("Project `@` has no access", "proj_" + "a1" * 12),
        ("Consumer api_key:@ is suspended", "AIza" + "b" * 35),
        ("token @", "ya29." + "c" * 30),
        ("Credential=@/20270101/us-east-1", "ASIA" + "D" * 16),
        ("Bearer @", ".".join(["eyJ" + "e" * 12] * 3)),
        ("/v1/models/m:generateContent?alt=sse&key=@", "short"),
        (r"https://bucket.test/a?x=1\u0026X-Amz-Signature=@", "f0" * 32),
        ("grant_type=refresh_token&refresh_token=@&x=1", "1%2F%2Fabc"),
        ("/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A@%3Aprofile%2Fx/converse", "210987654321"),
        ("User: arn:aws:sts::@:assumed-role/x", "210987654321"),
        ('{"s3Location": {"bucketOwner": "@"}}', "210987654321"),
        ("/v1/projects/@/locations/global/publishers", "analytics"),
        ("quota for consumer 'projects/@'", "4815162342"),
        ('{"mcp_servers": [{"authorization_token": "@"}]}', "letmein"),
        ('{"tools": [{"headers": {"Authorization": "@"}}]}', "Bearer letmein"),
        ('{"tools": [{"headers": {"Accept": "{}", "X-Shop-Token": "@", "X-Mode": "fast"}}]}', "letmein"),
        ('{"tools": [{"headers": {"Cookie": "@"}}]}', "sid=1; theme=dark"),
        ('{"user": "ann", "password": "@"}', "letmein"),
        ("grant_type=password&username=ann&password=@", "letmein"),
        (r'{"arguments": "{\"api_key\": \"@\"}"}', "letmein"),
        ('{"client_secret": {"expires_at": 1, "value": "@"}}', "letmein"),
        ("<SecretAccessKey>@</SecretAccessKey>", "a/b+c"),
    ],
)
def test_a_secret_is_replaced_and_its_surroundings_stay(context, secret):
    scrubbed = Secrets().scrub(context.replace("@", secret).encode())

    assert scrubbed.decode() == context.replace("@", "9" * 12 if secret.isdigit() else "SCRUBBED")
    assert Secrets().scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        b'{"type": "thinking", "signature": "EqQBCgIYAhIM"}',
        b'{"token": "Hello", "logprob": -0.210987654321, "max_tokens": 5, "created": 210987654321}',
        b"sorted(items, key=len) in ~/projects/shop/src, a task-oriented-dialogue-system run by ollama",
        b'{"name": "look_up", "input": {"account_id": "A-1001", "project_id": "roof"}}',
        b'{"properties": {"api_key": {"type": "string"}}}',
        base64.b64encode(random.Random(0).randbytes(100_000)),
    ],
    ids=["signature", "numbers", "prose", "tool call", "schema", "image"],
)
def test_ordinary_content_is_untouched(text):
    secrets = Secrets()
    secrets.learn_header(b"Bearer ollama")
    assert secrets.scrub(text) == text


@pytest.mark.parametrize("variable", ["WEATHER_API_KEY", "WEATHER_APIKEY", "weather_api_key", "PGPASSWORD", "TOKEN"])
def test_a_secret_from_the_environment_is_known_wherever_it_is_sent(monkeypatch, variable):
    monkeypatch.setenv(variable, "0a1b2c3d")
    secrets = Secrets()
    secrets.learn_environment()
    assert secrets.scrub(b"/forecast?appid=0a1b2c3d") == b"/forecast?appid=SCRUBBED"


def reply(body, **headers):
    return {"headers": {name.replace("_", "-"): [value] for name, value in headers.items()}, "body": {"string": body}}


def test_headers_that_an_sdk_reads_are_kept():
    kept = reply(b"", x_amzn_bedrock_input_token_count="7", x_ratelimit_remaining_tokens="9", x_request_id="req_1")
    assert scrub_response(kept, Secrets()) == kept


def test_a_reply_that_cannot_be_decompressed_is_refused():
    with pytest.raises(ValueError, match="'compress' cannot be scrubbed"):
        scrub_response(reply(b"\x1f\x9d", content_encoding="compress"), Secrets())


def test_an_event_stream_keeps_its_bytes_even_when_cut():
    stream = aws_chunk({"text": "one"}) + aws_chunk({"text": "two"})
    assert all(eventstream.rewrite(stream[:end], Secrets().scrub) == stream[:end] for end in range(len(stream) + 1))


def test_an_event_streams_headers_are_scrubbed_too():
    arn = b"arn:aws:iam::210987654321:root sk-" + b"a" * 20
    headers = b"\x01n\x04\x00\x00\x00\x07" + b"\x01m\x07" + len(arn).to_bytes(2) + arn
    frames = EventStreamBuffer()

    frames.add_data(eventstream.rewrite(eventstream.frame(headers, b"{}"), Secrets().scrub))

    assert [frame.headers for frame in frames] == [{"n": 7, "m": "arn:aws:iam::999999999999:root SCRUBBED"}]


@pytest.mark.parametrize(
    ("live", "recorded", "expected"),
    [
        ('{"a": 1, "b": 2}', '{"b":2,"a":1}', True),
        ('{"user": "acme-4711"}', '{"user": "SCRUBBED"}', True),
        ('{"user": "acme", "n": 2}', '{"user": "SCRUBBED", "n": 1}', False),
        ('{"user": "acme", "x": "y"}', '{"user": "SCRUBBED"}', False),
    ],
)
def test_bodies_match_as_json_and_a_placeholder_stands_for_one_value(live, recorded, expected):
    requests = [Request("POST", "http://localhost/", body, {}) for body in (live, recorded)]
    assert matchers.requests_match(*requests, after_scrubbing([matchers.body])) is expected


def test_an_upload_matches_whatever_its_boundary():
    requests = [
        Request("POST", "http://localhost/", f"--{mark}\r\n\r\nhi", {"Content-Type": f"multipart/x; boundary={mark}"})
        for mark in ("1f2e", "3d4c")
    ]
    assert matchers.requests_match(*requests, after_scrubbing([matchers.body]))


def test_the_region_comes_from_the_recording_when_none_is_set(monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    use_dummies(monkeypatch, ["https://bedrock-runtime.eu-north-1.amazonaws.com/model/m/converse"])
    assert os.environ["AWS_DEFAULT_REGION"] == "eu-north-1"


def test_only_loopback_and_allowed_hosts_are_reached():
    """The socket functions under the guard are fakes, so nothing is sent whatever it decides."""
    reached = []
    with pytest.MonkeyPatch.context() as patch, socket.socket() as client:
        patch.setattr(socket, "getaddrinfo", lambda host, port: [(0, 0, 0, "", ("192.0.2.1", port))])
        patch.setattr(socket.socket, "connect", lambda self, address: reached.append(address[0]))
        loopback_only(patch, pytest.fail, allowed=[r"database\.invalid"])

        with pytest.raises(pytest.fail.Exception, match=r"provider\.invalid"):
            socket.getaddrinfo("provider.invalid", 443)
        with pytest.raises(pytest.fail.Exception):
            client.connect(("192.0.2.1", 443))
        client.connect(socket.getaddrinfo("database.invalid", 5432)[0][4])
        client.connect(("127.0.0.1", 80))

    assert reached == ["192.0.2.1", "127.0.0.1"]
