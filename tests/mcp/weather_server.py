"""A traced MCP server for another process to run. It appends its spans to the file named by SPANS."""

import os
import socket
import sys
from pathlib import Path

import openai
import uvicorn
from mcp.server import MCPServer
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

import genaitrace

provider = TracerProvider()
saved = Path(os.environ["SPANS"]).open("a")  # noqa: SIM115
exporter = ConsoleSpanExporter(out=saved, formatter=lambda span: span.to_json(None) + "\n")
provider.add_span_processor(SimpleSpanProcessor(exporter))
genaitrace.instrument(tracer_provider=provider)
server = MCPServer("weather", log_level="ERROR")


@server.tool()
def forecast(city: str) -> str:
    client = openai.OpenAI(base_url=os.environ["MODEL_URL"], api_key="dummy")
    reply = client.chat.completions.create(model="small", messages=[{"role": "user", "content": city}])
    return reply.choices[0].message.content


if sys.argv[1] == "stdio":
    server.run()
else:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
