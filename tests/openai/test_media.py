"""Images, speech, transcription and video."""

import io

import pytest

from tests.kit.replies import raw_reply, sse_reply
from tests.openai.bodies import USAGE, answer, inputs, needs, outputs, text, under

pytestmark = pytest.mark.usefixtures("capture")
IMAGE = {"type": "blob", "modality": "image", "mime_type": "image/png"}


def test_an_edit_notes_its_files_without_reading_them(genai, client, server, mode):
    server.queue({"data": [{"url": f"https://x.example/{n}.png?sig=secret", "revised_prompt": "Snow."} for n in "ab"]})
    files = {"image": ("a.png", io.BytesIO(b"picture")), "mask": ("b.png", b"mask")}
    mode.call(client.images.edit(model="dall-e-2", prompt="Add snow.", n=2, **files))

    assert b"picture" in server.requests[0].body
    assert inputs(genai) == [{"role": "user", "parts": [text("Add snow."), IMAGE, {**IMAGE, "size": 4}]}]
    assert [message["parts"] for message in outputs(genai)] == [
        [text("Snow."), {"type": "uri", "modality": "image", "uri": f"https://x.example/{n}.png"}] for n in "ab"
    ]


def test_a_streamed_image_is_complete_at_its_last_event(genai, client, server, mode):
    generate = needs(client, "images.generate", "stream")
    partial = {"type": "image_generation.partial_image", "b64_json": "AAAA"}
    last = {"type": "image_generation.completed", "b64_json": "AAAAAAAA", "output_format": "png", "usage": USAGE}
    server.queue(sse_reply(partial, last, named=True))
    with mode.enter(mode.call(generate(model="gpt-image-1", prompt="A fjord.", stream=True))) as stream:
        next(event for event in mode.iterate(stream) if event.type == last["type"])

    assert set(under("gen_ai.response.", genai.span())) == {"time_to_first_chunk"}
    assert (genai.tokens.total, outputs(genai)) == (17, answer({**IMAGE, "size": 6}))


@pytest.mark.parametrize("read", ["whole", "as it comes"])
def test_speech_sent_as_events_has_its_usage(genai, client, server, mode, read):
    piece = {"type": "speech.audio.delta", "audio": "AAAA"}
    server.queue(sse_reply(piece, piece, {"type": "speech.audio.done", "usage": USAGE}))
    request = {"model": "gpt-4o-mini-tts", "voice": "alloy", "input": "Hello."}
    request["extra_body"] = {"stream_format": "sse", "instructions": "Whisper."}
    if read == "whole":
        mode.call(client.audio.speech.create(**request))
    else:
        with mode.enter(client.audio.speech.with_streaming_response.create(**request)) as raw:
            list(mode.iterate(raw.iter_lines()))

    assert under("gen_ai.usage.", genai.span()) == {"input_tokens": 12, "output_tokens": 5, "audio.output_tokens": 5}
    assert genai.content("gen_ai.system_instructions") == [text("Whisper.")]
    assert outputs(genai) == answer({"type": "blob", "modality": "audio", "size": 6})


def test_streamed_audio_reaches_the_application_unchanged(genai, client, server, mode):
    server.queue(raw_reply(b"\xff\xfb", b"sound", content_type="audio/mpeg"))
    with mode.enter(
        client.audio.speech.with_streaming_response.create(model="tts-1", voice="alloy", input="Hi")
    ) as raw:
        assert b"".join(mode.iterate(raw.iter_bytes())) == b"\xff\xfbsound"

    assert outputs(genai) == answer({"type": "blob", "modality": "audio", "mime_type": "audio/mpeg"})


def test_a_streamed_transcription_has_its_usage(genai, client, server, mode):
    create = needs(client, "audio.transcriptions.create", "stream")
    pieces = [{"type": "transcript.text.delta", "delta": piece} for piece in ("Hel", "lo.")]
    usage = {**USAGE, "input_token_details": {"audio_tokens": 12}}
    server.queue(sse_reply(*pieces, {"type": "transcript.text.done", "text": "Hello.", "usage": usage}))
    list(mode.iterate(mode.call(create(model="gpt-4o-transcribe", file=b"sound", stream=True))))

    assert under("gen_ai.usage.", genai.span()) == {"input_tokens": 12, "output_tokens": 5, "audio.input_tokens": 12}
    assert outputs(genai) == answer(text("Hello."))


@pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")
def test_a_translation_in_plain_text(genai, client, server, mode):
    server.queue(raw_reply(b"Hello.", content_type="text/plain; charset=utf-8"))
    reply = mode.call(client.audio.translations.create(model="whisper-1", file=b"sound", response_format="text"))

    assert outputs(genai, "generate_content whisper-1") == answer(text(reply))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_video_job_is_recorded_when_it_starts(genai, client, server, mode):
    create = needs(client, "videos.create")
    server.queue({"id": "video_1", "model": "sora-2", "status": "queued", "error": None})
    mode.call(create(model="sora-2", prompt="A fjord."))

    assert under("gen_ai.response.", genai.span("generate_content sora-2")) == {"id": "video_1", "model": "sora-2"}
