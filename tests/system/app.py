"""An application that knows nothing of tracing: `python app.py SDK URL` makes one call."""

import asyncio
import sys

QUESTION = [{"role": "user", "content": "Weather?"}]


def openai(url):
    from openai import OpenAI

    OpenAI(base_url=url).chat.completions.create(model="gpt-4o-mini", messages=QUESTION)


def anthropic(url):
    from anthropic import Anthropic

    Anthropic(base_url=url).messages.create(model="claude-haiku-4-5", max_tokens=50, messages=QUESTION)


def bedrock(url):
    import boto3

    client = boto3.client("bedrock-runtime", endpoint_url=url)
    client.converse(modelId="amazon.nova-lite-v1:0", messages=[{"role": "user", "content": [{"text": "Weather?"}]}])


def google_genai(url):
    from google.genai import Client

    client = Client(http_options={"base_url": url})
    client.models.generate_content(model="gemini-2.5-flash", contents="Weather?")


def mcp(url):
    from mcp import Client
    from mcp.server import MCPServer

    server = MCPServer("forecasts")
    server.add_tool(lambda: "drizzle", name="weather")

    async def ask():
        async with Client(server) as client:
            await client.call_tool("weather", {})

    asyncio.run(ask())


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
