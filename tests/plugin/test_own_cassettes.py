"""Our `cassette` fixture, through each HTTP library that an SDK uses."""

import json
from contextlib import closing

import aiobotocore.session
import anthropic
import boto3
import openai
from google import genai as google_genai

from tests.kit.replies import aws_chunk, aws_reply, sse_reply

HELLO = [{"role": "user", "content": "Say hello."}]


def test_openai_streams_from_llama(cassette, mode):
    cassette.llama()
    with mode.enter(mode.pick(openai.OpenAI, openai.AsyncOpenAI)()) as client:
        stream = mode.call(client.chat.completions.create(model="gpt-4o-mini", messages=HELLO, stream=True))
        chunks = list(mode.iterate(stream))

    assert stream.response.url.host == "api.openai.com"
    assert "hello" in "".join(chunk.choices[0].delta.content or "" for chunk in chunks).lower()


def test_anthropic_answers_from_llama(cassette, mode):
    cassette.llama()
    with mode.enter(mode.pick(anthropic.Anthropic, anthropic.AsyncAnthropic)()) as client:
        message = mode.call(client.messages.create(model="claude-haiku-4-5", messages=HELLO, max_tokens=16))

    assert "hello" in message.content[0].text.lower()


def test_google_streams_a_gzipped_script(cassette, mode):
    words = ["Grüß ", "dich"]
    cassette.script(sse_reply(*[{"candidates": [{"content": {"parts": [{"text": w}]}}]} for w in words], gzip=True))
    client = google_genai.Client(http_options={"api_version": "v1"})

    models = mode.pick(client, client.aio).models
    stream = mode.call(models.generate_content_stream(model="gemini-2.5-flash", contents="Say hello."))

    assert [chunk.text for chunk in mode.iterate(stream)] == words
    if hasattr(client, "close"):  # The oldest clients cannot be closed.
        mode.close(mode.pick(client, client.aio))


def test_bedrock_streams_scripted_frames(cassette, mode):
    pieces = [{"generation": "Hel"}, {"generation": "lo"}]
    cassette.script(aws_reply(*map(aws_chunk, pieces)))
    create = mode.pick(
        lambda name: closing(boto3.Session().client(name)), aiobotocore.session.get_session().create_client
    )

    with mode.enter(create("bedrock-runtime")) as client:
        reply = mode.call(client.invoke_model_with_response_stream(modelId="meta.llama3-8b-instruct-v1:0", body="{}"))
        events = list(mode.iterate(reply["body"]))

    assert [json.loads(event["chunk"]["bytes"]) for event in events] == pieces
