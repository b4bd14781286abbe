"""Recording and replaying, as a user does it."""

import os
from pathlib import Path

import pytest

from tests.kit.replies import aws_chunk, aws_exception, aws_reply, json_reply, sse_reply
from tests.plugin.test_committed_cassettes import decoded

# None has a shape that gives it away, so each must be known by where it was sent.
KEYS = {
    "OPENAI_API_KEY": "openai-0a1b2c3d",
    "OPENAI_ORG_ID": "acme-org-0a1b2c3d",
    "OPENAI_PROJECT_ID": "acme-project-0a1b2c3d",
    "ANTHROPIC_API_KEY": "anthropic-0a1b2c3d",
    "GEMINI_API_KEY": "gemini-0a1b2c3d",
    "AWS_ACCESS_KEY_ID": "aws-id-0a1b2c3d",
    "AWS_SECRET_ACCESS_KEY": "aws-secret-0a1b2c3d",
    "AWS_SESSION_TOKEN": "aws/session+0a1b2c3d",
}
ECHO = f"Grüß dich, arn:aws:iam::210987654321:user/ann with {' '.join(KEYS.values())}"
HEADERS = {"Set-Cookie": "__cf_bm=cookie-0a1b2c3d; Path=/", "anthropic-organization-id": "uuid-0a1b2c3d"}


def answer(request):
    if request.path.endswith("/chat/completions"):
        return json_reply({"choices": [{"message": {"content": ECHO}}]}, headers=HEADERS, gzip=True)
    if "/messages" in request.path:
        delta = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": ECHO}}
        return sse_reply(delta, named=True, headers=HEADERS, gzip=True)
    if request.path.endswith(":generateContent"):
        text = f"{ECHO} in acme-prod-4711" if "acme-prod-4711" in request.path else ECHO
        return json_reply({"candidates": [{"content": {"parts": [{"text": text}]}}]}, headers=HEADERS, gzip=True)
    if request.path.endswith("/converse-stream"):
        return aws_reply({"contentBlockDelta": {"delta": {"text": ECHO}}}, headers=HEADERS, chunked=False)
    return aws_reply(aws_chunk({"text": ECHO}), aws_exception("throttlingException", ECHO), chunked=False)


def recorded(pytester):
    return b"\n".join(piece for path in pytester.path.rglob("*.yaml") for piece in decoded(path))


# Importing the SDKs takes longer than the tests do, so the two runs are forks of one process that has done it.
RECORD_THEN_REPLAY = """
    import os, shutil
    import aiobotocore.session, anthropic, boto3, google.genai, openai, pytest

    def run(*arguments, **keys):
        if not os.fork():
            os.environ.update(keys)
            pytest.main(["-pno:hypothesispytest", "--strict-markers", *arguments])
            raise SystemExit
        os.wait()

    for name in [name for name in os.environ if name.endswith(("_KEY", "_KEY_ID", "_REGION"))]:
        del os.environ[name]
    run("--record-mode=once", "test_mine.py", **{private})
    shutil.copytree("cassettes/test_mine", "cassettes/test_changed")
    run()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_four_sdks_record_without_secrets_replay_without_keys_and_never_go_live(pytester, monkeypatch, server):
    server.always(answer)
    suite = Path(__file__).with_name("users_suite.py").read_text()
    pytester.makepyfile(test_mine=suite, test_changed=suite.replace("Hello?", "Goodbye?"))
    monkeypatch.setenv("SERVER_URL", server.url)
    private = {**KEYS, "COOKIE": "session=mine-0a1b2c3d", "GOOGLE_LOGIN": "login-0a1b2c3d"}

    both = pytester.runpython(pytester.makepyfile(both=RECORD_THEN_REPLAY.format(private=private)))

    both.stdout.re_match_lines([r"=+ 6 passed(, \d+ warnings?)? in", r"=+ 6 failed, 6 passed(, \d+ warnings?)? in"])
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEYS['OPENAI_API_KEY']}"
    text = recorded(pytester)
    assert text.count(b"user/ann") >= 6
    assert [secret for secret in (b"0a1b2c3d", b"210987654321", b"acme", b"Signature=") if secret in text] == []
    both.stdout.no_fnmatch_line("FAILED test_mine*")
    both.stdout.fnmatch_lines(["*sent: *Goodbye?*", "*recorded: *Hello?*", "*--record-mode=rewrite*"])
    # An SDK that had caught the failure, to retry it, would have raised an error of its own, with a traceback.
    both.stdout.no_fnmatch_line("E  *")
    assert len(server.requests) == 6


@pytest.fixture
def write_tests(pytester, server):
    """Write a test module in which `post(body)` calls the server with the key from the environment."""
    server.always(lambda request: {"got": request.headers["Authorization"]})
    preamble = f"""
        import contextlib, os, urllib.request
        import pytest

        def post(body):
            headers = {{"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "X-Mine": "mine"}}
            return urllib.request.urlopen(urllib.request.Request("{server.url}", body, headers)).read()
    """
    return lambda source: pytester.makepyfile(preamble + source)


def test_a_users_own_config_still_applies_and_a_rewrite_brings_no_secret_back(pytester, run_as_user, write_tests):
    write_tests("""
        @pytest.fixture
        def vcr_config():
            return {"filter_headers": ["X-Mine"], "drop_unused_requests": True, "record_mode": "new_episodes"}

        @pytest.mark.genai_cassette
        @pytest.mark.default_cassette("shared")
        @pytest.mark.parametrize("bodies", ["first second", "first third"])
        def test_posts(bodies):
            for body in bodies.split():
                post(body.encode())
    """)

    run_as_user(**KEYS).assert_outcomes(passed=2)

    text = recorded(pytester)
    assert [word for word in (b"first", b"second", b"third", b"0a1b2c3d", b"mine") if word in text] == [
        b"first",
        b"third",
    ]


def test_an_unrecorded_request_fails_even_if_the_application_swallows_it(run_as_user, write_tests, server):
    write_tests("""
        @pytest.mark.genai_cassette
        def test_swallows():
            with contextlib.suppress(BaseException):
                post(b"new")

        @pytest.mark.genai_cassette(ignore_localhost=True)
        def test_gets_a_dummy_key_and_reaches_an_ignored_host():
            assert b"dummy" in post(b"new")

        def test_has_its_own_key_again():
            assert os.environ["OPENAI_API_KEY"] == "mine" and "ANTHROPIC_API_KEY" not in os.environ
    """)

    result = run_as_user(OPENAI_API_KEY="mine")

    result.assert_outcomes(failed=1, passed=2)
    result.stdout.fnmatch_lines(["*test_swallows*", "*the cassette doesn't exist*"])
    assert len(server.requests) == 1


def test_one_setting_covers_every_vcr_test_and_clients_made_on_import(pytester, run_as_user, write_tests):
    pytester.makeini("[pytest]\ngenai_cassettes = true")
    pytester.makeconftest("import os; os.environ['OPENAI_API_KEY']")
    write_tests("""
        @pytest.mark.vcr
        def test_posts():
            assert b"got" in post(b"hello")
    """)

    run_as_user("--record-mode=rewrite", **KEYS).assert_outcomes(passed=1)
    run_as_user().assert_outcomes(passed=1)

    assert b"0a1b2c3d" not in recorded(pytester)
