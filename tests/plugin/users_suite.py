"""A user's tests of all four SDKs. test_cassettes.py copies this file, records it on loopback and replays it."""

import asyncio
import json
import os
from contextlib import nullcontext

import aiobotocore.session
import anthropic
import boto3
import openai
import pytest
from google import genai as google_genai
from google.oauth2.credentials import Credentials

URL = os.environ["SERVER_URL"]
QUESTION = "Hello?"
MESSAGES = [{"role": "user", "content": QUESTION}]
MODEL_ARN = "arn:aws:bedrock:us-east-1:210987654321:inference-profile/mine"
BEDROCK = {"service_name": "bedrock-runtime", "endpoint_url": URL, "region_name": "us-east-1"}

pytestmark = pytest.mark.vcr


@pytest.fixture(autouse=True)
def traced(genai):
    pass


@pytest.fixture(scope="session")
def openai_client():
    return openai.OpenAI(base_url=URL, default_headers={"Cookie": os.environ.get("COOKIE", "")})


def test_openai(openai_client):
    reply = openai_client.chat.completions.create(model="m", messages=MESSAGES)
    assert reply.choices[0].message.content.startswith("Grüß dich")


def test_anthropic():
    async def ask():
        async with anthropic.AsyncAnthropic(base_url=URL) as client:
            stream = await client.messages.create(model="m", messages=MESSAGES, max_tokens=9, stream=True)
            return [event.delta.text async for event in stream]

    assert asyncio.run(ask())[0].startswith("Grüß dich")


def test_gemini_over_aiohttp():
    async def ask():
        aio = google_genai.Client(http_options={"base_url": URL}).aio
        async with aio if hasattr(aio, "aclose") else nullcontext(aio) as client:
            return await client.models.generate_content(model="m", contents=QUESTION)

    assert asyncio.run(ask()).text.startswith("Grüß dich")


def test_vertex():
    login = Credentials(os.environ["GOOGLE_LOGIN"]) if "GOOGLE_LOGIN" in os.environ else None
    client = google_genai.Client(
        vertexai=True,
        project="acme-prod-4711",
        location="us-central1",
        credentials=login,
        http_options={"base_url": URL},
    )
    assert client.models.generate_content(model="m", contents=QUESTION).text.startswith("Grüß dich")


def test_boto3():
    client = boto3.Session().client(**BEDROCK)
    events = iter(client.invoke_model_with_response_stream(modelId=MODEL_ARN, body=json.dumps(MESSAGES))["body"])
    assert json.loads(next(events)["chunk"]["bytes"])["text"].startswith("Grüß dich")
    with pytest.raises(Exception, match="throttlingException"):
        next(events)


def test_aiobotocore():
    async def ask():
        async with aiobotocore.session.get_session().create_client(**BEDROCK) as client:
            reply = await client.converse_stream(
                modelId=MODEL_ARN, messages=[{"role": "user", "content": [{"text": QUESTION}]}]
            )
            return [event async for event in reply["stream"]]

    assert asyncio.run(ask())[0]["contentBlockDelta"]["delta"]["text"].startswith("Grüß dich")
