"""Each API on a cassette, with spans compared to what the SDK returned."""

import base64
import io
import json
import wave

import openai
import pytest

from tests.kit.replies import json_reply, raw_reply
from tests.openai import bodies
from tests.openai.bodies import MODEL, QUESTION, WEATHER, answer, inputs, needs, outputs, text, under

pytestmark = pytest.mark.usefixtures("capture")


def identity(span):
    return span.attributes["gen_ai.response.id"], span.attributes["gen_ai.response.model"]


def test_a_chat_completion(genai, cassette, recorded, mode):
    cassette.llama()
    reply = mode.call(recorded.chat.completions.create(model=MODEL, messages=QUESTION, max_tokens=100))

    span = genai.span(f"chat {MODEL}")
    assert span.attributes["gen_ai.provider.name"] == "openai"
    assert under("server.", span) == {"address": "api.openai.com", "port": 443}
    assert identity(span) == (reply.id, reply.model)
    assert span.attributes["gen_ai.response.finish_reasons"] == (reply.choices[0].finish_reason,)
    assert span.attributes["openai.api.type"] == "chat_completions"
    assert (genai.tokens.input, genai.tokens.total) == (reply.usage.prompt_tokens, reply.usage.total_tokens)
    assert inputs(genai) == [{"role": "user", "parts": [text(QUESTION[0]["content"])]}]
    assert outputs(genai) == answer(text(reply.choices[0].message.content))


def test_a_streamed_chat_completion(genai, cassette, recorded, mode):
    cassette.llama()
    request = {"model": MODEL, "messages": QUESTION, "max_tokens": 12, "stream_options": {"include_usage": True}}
    *chunks, last = mode.iterate(mode.call(recorded.chat.completions.create(**request, stream=True)))

    assert identity(genai.span()) == (last.id, last.model)
    assert genai.span().attributes["gen_ai.request.stream"] is True
    assert "gen_ai.response.time_to_first_chunk" in genai.span().attributes
    assert (genai.tokens.input, genai.tokens.total) == (last.usage.prompt_tokens, last.usage.total_tokens)
    assert outputs(genai) == answer(text("".join(chunk.choices[0].delta.content or "" for chunk in chunks)))


def test_a_chat_completion_that_calls_a_tool(genai, cassette, recorded, mode):
    call = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": '{"city":"Oslo"}'}}
    cassette.script(bodies.completion(None, "tool_calls", {"tool_calls": [call]}))
    messages, tools = [{"role": "user", "content": "Rain in Oslo?"}], [{"type": "function", "function": WEATHER}]
    reply = mode.call(recorded.chat.completions.create(model=MODEL, messages=messages, tools=tools))

    (call,) = reply.choices[0].message.tool_calls
    assert outputs(genai) == answer(bodies.weather_call(call.id, json.loads(call.function.arguments)["city"]))
    assert genai.span().attributes["gen_ai.response.finish_reasons"] == ("tool_call",)
    assert genai.content("gen_ai.tool.definitions") == [{"type": "function", **WEATHER}]


def test_a_stored_chat_completion(genai, cassette, recorded, mode):
    cassette.script(bodies.completion(), live=False)
    reply = mode.call(recorded.chat.completions.retrieve("chatcmpl-1"))

    assert identity(genai.span("fetch_response")) == (reply.id, reply.model)
    assert outputs(genai) == answer(text(reply.choices[0].message.content))
    assert under("gen_ai.usage.", genai.span()) == {}


def test_an_unknown_model(genai, cassette, recorded, mode):
    error = {"message": "There is no such model.", "type": "invalid_request_error", "code": "model_not_found"}
    cassette.script(json_reply({"error": error}, status=404))
    with pytest.raises(openai.NotFoundError):
        mode.call(recorded.chat.completions.create(model="no-such-model", messages=QUESTION))

    assert genai.span("chat no-such-model").attributes["error.type"] == "openai.NotFoundError"
    assert "genaitrace.usage.incomplete" not in genai.span().attributes


def test_a_response(genai, cassette, recorded, mode):
    cassette.llama()
    reply = mode.call(recorded.responses.create(model=MODEL, instructions="Be brief.", input=QUESTION))

    assert identity(genai.span(f"chat {MODEL}")) == (reply.id, reply.model)
    assert genai.span().attributes["openai.api.type"] == "responses"
    assert (genai.tokens.input, genai.tokens.total) == (reply.usage.input_tokens, reply.usage.total_tokens)
    assert genai.content("gen_ai.system_instructions") == [text("Be brief.")]
    assert outputs(genai) == answer(text(reply.output_text))


@pytest.mark.skipif(openai.__version__ == "1.66.0", reason="It misparses events with missing fields, traced or not.")
def test_a_streamed_response(genai, cassette, recorded, mode):
    cassette.llama()
    stream = mode.call(recorded.responses.create(model=MODEL, input=QUESTION, max_output_tokens=16, stream=True))
    *_, last = mode.iterate(stream)

    assert identity(genai.span()) == (last.response.id, last.response.model)
    assert genai.tokens.total == last.response.usage.total_tokens
    assert outputs(genai) == answer(text(last.response.output_text))


def test_a_stored_response_is_not_counted_again(genai, cassette, recorded, mode):
    cassette.script(*[bodies.response(bodies.said("Oslo."))] * 2)
    made = mode.call(recorded.responses.create(model=MODEL, input=QUESTION))
    fetched = mode.call(recorded.responses.retrieve(made.id))

    assert identity(genai.span("fetch_response")) == (fetched.id, fetched.model)
    assert genai.span("fetch_response").attributes["gen_ai.response.status"] == fetched.status
    assert outputs(genai, "fetch_response") == outputs(genai, "chat")
    assert sum(point.sum for point in genai.metrics["gen_ai.client.token.usage"]) == made.usage.total_tokens


def test_a_compacted_response(genai, cassette, recorded, mode):
    compact = needs(recorded, "responses.compact")
    output = [
        {"type": "message", **QUESTION[0]},
        {"type": "compaction", "id": "cmp_1", "encrypted_content": "b3BhcXVl"},
    ]
    cassette.script({"id": "resp_1", "object": "response.compaction", "output": output, "usage": bodies.USAGE})
    reply = mode.call(compact(model="gpt-5", input=QUESTION))

    assert genai.span("chat gpt-5").attributes["gen_ai.conversation.compacted"] is True
    assert genai.tokens.total == reply.usage.total_tokens
    assert outputs(genai) == answer({"type": "compaction", "id": reply.output[-1].id})


@pytest.mark.parametrize("form", ["whole", "streamed"])
@pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")
def test_a_legacy_completion(genai, cassette, recorded, mode, form):
    cassette.llama()
    request = {"model": "gpt-3.5-turbo-instruct", "prompt": "Oslo is", "max_tokens": 6}
    result = mode.call(recorded.completions.create(**request, stream=form == "streamed"))
    replies = list(mode.iterate(result)) if form == "streamed" else [result]

    span = genai.span("text_completion gpt-3.5-turbo-instruct")
    assert span.attributes["gen_ai.response.finish_reasons"] == (replies[-1].choices[0].finish_reason,)
    assert genai.tokens.total == (replies[-1].usage.total_tokens if replies[-1].usage else 0)
    assert inputs(genai) == [{"role": "user", "parts": [text("Oslo is")]}]
    assert outputs(genai) == answer(text("".join(reply.choices[0].text for reply in replies)))


@pytest.mark.parametrize("encoding", ["float", "default"])
def test_embeddings(genai, cassette, recorded, mode, encoding):
    cassette.llama()
    asked = {"encoding_format": "float"} if encoding == "float" else {}
    reply = mode.call(recorded.embeddings.create(model="text-embedding-3-small", input="Oslo", **asked))

    span = genai.span("embeddings text-embedding-3-small")
    assert span.attributes["gen_ai.embeddings.dimension.count"] == len(reply.data[0].embedding)
    assert under("gen_ai.usage.", span) == {"input_tokens": reply.usage.prompt_tokens}
    assert genai.content("gen_ai.input.messages") is None


def test_a_vector_store_search(genai, cassette, recorded, mode):
    found = {"file_id": "file-1", "filename": "faq.md", "score": 0.8, "content": [{"type": "text", "text": "14 days."}]}
    cassette.script({"object": "vector_store.search_results.page", "data": [found], "has_more": False}, live=False)
    page = mode.call(recorded.vector_stores.search("vs_1", query="refunds", max_num_results=3))

    span, (result,) = genai.span("retrieval vs_1"), page.data
    assert (span.kind.name, span.attributes["gen_ai.retrieval.top_k"]) == ("CLIENT", 3)
    assert genai.content("gen_ai.retrieval.query.text") == "refunds"
    assert genai.content("gen_ai.retrieval.documents") == [
        {"id": result.file_id, "score": result.score, "filename": result.filename, "content": result.content[0].text}
    ]


def test_an_image(genai, cassette, recorded, mode):
    usage = {**bodies.USAGE, "input_tokens_details": {"text_tokens": 12, "image_tokens": 0}}
    cassette.script({"created": 1, "data": [{"b64_json": "cGljdHVyZQ=="}], "output_format": "png", "usage": usage})
    reply = mode.call(recorded.images.generate(model="gpt-image-1", prompt="A fjord."))

    span, size = genai.span("generate_content gpt-image-1"), len(base64.b64decode(reply.data[0].b64_json))
    assert span.attributes["gen_ai.output.type"] == "image"
    assert span.attributes["gen_ai.usage.image.output_tokens"] == reply.to_dict()["usage"]["output_tokens"]
    assert outputs(genai) == answer({"type": "blob", "modality": "image", "mime_type": "image/png", "size": size})


def test_speech(genai, cassette, recorded, mode):
    cassette.script(raw_reply(b"\xff\xfb sound", content_type="audio/mpeg"))
    reply = mode.call(recorded.audio.speech.create(model="tts-1", voice="alloy", input="Hello."))

    assert genai.span("generate_content tts-1").attributes["gen_ai.output.type"] == "speech"
    assert inputs(genai) == [{"role": "user", "parts": [text("Hello.")]}]
    sound = {"type": "blob", "modality": "audio", "mime_type": "audio/mpeg", "size": len(reply.content)}
    assert outputs(genai) == answer(sound)


def test_a_transcription(genai, cassette, recorded, mode):
    cassette.script({"text": "Hello.", "usage": {"type": "tokens", **bodies.USAGE}}, live=False)
    with wave.open(sound := io.BytesIO(), "wb") as silence:
        silence.setparams((1, 1, 8000, 0, "NONE", ""))
        silence.writeframes(bytes(16))
    reply = mode.call(recorded.audio.transcriptions.create(model="gpt-4o-transcribe", file=("a.wav", sound.getvalue())))

    assert genai.tokens.total == reply.to_dict()["usage"]["total_tokens"]
    assert inputs(genai)[0]["parts"][0]["size"] == len(sound.getvalue())
    assert outputs(genai) == answer(text(reply.text))
