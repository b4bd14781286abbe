import base64

import pytest
from google.genai import _transformers, errors, types

import genaitrace
from tests.google_genai.replies import checked, needs, refusal
from tests.kit.schema import check_content

pytestmark = pytest.mark.filterwarnings("ignore:.*(deprecated|experimental)")

VECTOR = {"values": [0.125, 0.25, 0.5]}
IMAGE = {"bytesBase64Encoded": base64.b64encode(b"\x89PNG12").decode(), "mimeType": "image/png"}
IMAGE_PART = {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 6}


def prediction(tokens):
    return {"embeddings": checked(types.ContentEmbedding, {**VECTOR, "statistics": {"token_count": tokens}})}


def test_gemini_embeddings_are_traced(genai, cassette, connect, mode):
    cassette.script(
        checked(types.EmbedContentResponse, {"embeddings": [VECTOR], "usageMetadata": {"promptTokenCount": 4}})
    )
    genaitrace.configure(capture="SPAN_ONLY")

    reply = mode.call(connect().models.embed_content(model="gemini-embedding-2", contents="private words"))

    span = genai.span("embeddings gemini-embedding-2")
    assert span.attributes["gen_ai.embeddings.dimension.count"] == len(reply.embeddings[0].values)
    assert span.attributes["gen_ai.usage.input_tokens"] > 0
    assert "private" not in span.to_json()
    assert str(reply.embeddings[0].values[0]) + "," not in span.to_json()


def test_vertex_embeddings_add_up_their_inputs(genai, cassette, connect, mode):
    cassette.script({"predictions": [prediction(3), prediction(4.0)]}, live=False)

    reply = mode.call(connect(vertex=True).models.embed_content(model="text-embedding-005", contents=["a", "b"]))

    assert genai.span("embeddings text-embedding-005").attributes["gen_ai.provider.name"] == "gcp.vertex_ai"
    assert genai.tokens.input == sum(item.statistics.token_count for item in reply.embeddings)


@needs(_transformers, "t_is_vertex_embed_content_model")
def test_vertex_embeddings_from_a_gemini_model_are_traced(genai, cassette, connect, mode):
    tokens = {"promptTokenCount": 4, "promptTokensDetails": [{"modality": "TEXT", "tokenCount": 4}]}
    cassette.script({"embedding": checked(types.ContentEmbedding, VECTOR), "usageMetadata": tokens}, live=False)

    reply = mode.call(connect(vertex=True).models.embed_content(model="gemini-embedding-2", contents="a"))

    attributes = genai.span("embeddings").attributes
    assert [key for key in attributes if key.startswith("gen_ai.usage")] == ["gen_ai.usage.input_tokens"]
    assert genai.tokens.input == reply.embeddings[0].statistics.token_count
    assert attributes["gen_ai.embeddings.dimension.count"] == len(reply.embeddings[0].values)


def test_refused_embeddings_keep_the_size_asked_for(genai, client, server, mode):
    server.queue(refusal())

    with pytest.raises(errors.ClientError):
        mode.call(client.models.embed_content(model="models/e", contents="a", config={"output_dimensionality": 8}))

    attributes = genai.span("embeddings models/e").attributes
    assert (attributes["error.type"], attributes["gen_ai.embeddings.dimension.count"]) == ("429", 8)


def test_generated_images_are_choices(genai, cassette, connect, mode):
    rating = {"contentType": "Positive Prompt", "safetyAttributes": {"categories": ["Violence"], "scores": [0.1]}}
    cassette.script({"predictions": [IMAGE, {"raiFilteredReason": "Filtered."}, rating]}, live=False)
    genaitrace.configure(capture="SPAN_ONLY")

    models = connect(vertex=True).models
    reply = mode.call(models.generate_images(model="imagen-4.0", prompt="A cat", config={"number_of_images": 2}))

    span = genai.span("generate_content imagen-4.0")
    check_content(span)
    assert span.attributes["gen_ai.output.type"] == "image"
    assert span.attributes["gen_ai.request.choice.count"] == len(reply.generated_images)
    assert span.attributes["gen_ai.response.finish_reasons"] == ("stop", "content_filter")
    assert genai.content("gen_ai.input.messages") == [{"role": "user", "parts": [{"type": "text", "content": "A cat"}]}]
    size = len(reply.generated_images[0].image.image_bytes)
    assert [message["parts"] for message in genai.content("gen_ai.output.messages")] == [
        [{**IMAGE_PART, "size": size}],
        [],
    ]


@pytest.mark.parametrize("method", ["edit_image", "upscale_image", "recontext_image", "segment_image"])
def test_a_given_image_is_noted_by_size(genai, connect, server, mode, method):
    models, image = (
        connect(server.url, vertex=True).models,
        types.Image(image_bytes=b"\x89PNG12", mime_type="image/png"),
    )
    if not hasattr(models, method):
        pytest.skip(f"This SDK has no {method}.")
    arguments = {
        "edit_image": {
            "prompt": "Bluer",
            "reference_images": [types.RawReferenceImage(reference_image=image, reference_id=1)],
        },
        "upscale_image": {"image": image, "upscale_factor": "x2"},
        "recontext_image": {"source": {"product_images": [{"product_image": image}]}},
        "segment_image": {"source": {"image": image}},
    }
    server.queue({"predictions": [IMAGE]})
    genaitrace.configure(capture="SPAN_ONLY")

    mode.call(getattr(models, method)(model="imagen-3.0", **arguments[method]))

    assert genai.content("gen_ai.input.messages")[0]["parts"][-1] == IMAGE_PART
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [IMAGE_PART]
