"""Each API against a cassette, with the span compared to what the SDK returned."""

import anthropic
import pytest

import genaitrace
from tests.anthropic.wire import ASK, REASONS, ask, events, feature, message, reply, sdk, tokens, tool_use
from tests.kit.replies import aws_chunk, aws_reply, json_reply, sse_reply
from tests.kit.schema import check_content

SHORT = {**ASK, "max_tokens": 16}


@pytest.fixture
def client(mode):
    return mode.pick(anthropic.Anthropic, anthropic.AsyncAnthropic)()


def assert_describes(genai, answer, span=None):
    span, usage = span or genai.span(), answer.usage.to_dict()
    cached = (usage.get("cache_read_input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0)
    assert tokens(span) == (usage["input_tokens"] + cached, usage["output_tokens"])
    assert span.attributes["gen_ai.response.id"] == answer.id
    assert span.attributes["gen_ai.response.model"] == answer.model
    assert span.attributes[REASONS] == ({"end_turn": "stop", "max_tokens": "length"}[answer.stop_reason],)
    [output] = genai.content("gen_ai.output.messages", span)
    assert output["parts"] == [{"type": "text", "content": block.text} for block in answer.content]
    check_content(span)


@pytest.fixture(autouse=True)
def _capture(genai):
    genaitrace.configure(capture="SPAN_ONLY")


def test_a_message(genai, cassette, mode, client):
    cassette.llama()
    assert_describes(genai, mode.call(client.messages.create(**SHORT, system="Be brief.")))
    assert genai.span().attributes["server.address"] == "api.anthropic.com"


def test_a_beta_message(genai, cassette, mode, client):
    cassette.llama()
    assert_describes(genai, mode.call(client.beta.messages.create(**SHORT)))


def test_a_streamed_message(genai, cassette, mode, client):
    cassette.llama()
    with mode.enter(client.messages.stream(**SHORT)) as stream:
        pieces = "".join(mode.iterate(stream.text_stream))
    assert genai.content("gen_ai.output.messages")[0]["parts"] == [{"type": "text", "content": pieces}]
    answer = mode.call(stream.get_final_message())
    assert genai.span().attributes["gen_ai.response.id"] == answer.id
    assert genai.tokens.output == answer.usage.output_tokens


def test_a_message_from_bedrock(genai, cassette, mode):
    cassette.script(json_reply(message()), live=False)
    client = mode.pick(anthropic.AnthropicBedrock, anthropic.AsyncAnthropicBedrock)(aws_region="us-east-1")
    assert_describes(genai, ask(mode, client.messages.create, model="anthropic.claude-haiku-4-5"))


def test_a_stream_from_bedrock(genai, cassette, mode):
    cassette.script(aws_reply(*map(aws_chunk, events(message()))), live=False)
    client = mode.pick(anthropic.AnthropicBedrock, anthropic.AsyncAnthropicBedrock)(aws_region="us-east-1")
    with mode.enter(client.messages.stream(**{**ASK, "model": "anthropic.claude-haiku-4-5"})) as stream:
        answer = mode.call(stream.get_final_message())
    assert_describes(genai, answer)


def test_a_message_from_vertex(genai, cassette, mode):
    cassette.script(json_reply(message()), live=False)
    vertex = mode.pick(anthropic.AnthropicVertex, anthropic.AsyncAnthropicVertex)
    client = vertex(region="us-east5", project_id="demo", access_token="dummy")
    assert_describes(genai, ask(mode, client.messages.create))


def test_a_message_from_foundry(genai, cassette, mode):
    foundry = sdk(mode.pick("AnthropicFoundry", "AsyncAnthropicFoundry"))
    cassette.script(json_reply(message()), live=False)
    assert_describes(genai, ask(mode, foundry(resource="demo", api_key="dummy").messages.create))


def test_a_tool_runner(genai, cassette, mode, client):
    decorate = sdk(mode.pick("beta_tool", "beta_async_tool"))
    cassette.script(reply(message(tool_use("locate", {}), stop_reason="tool_use")), reply(message()), live=False)

    def locate() -> str:
        return "Norway"

    async def async_locate() -> str:
        return "Norway"

    tool = decorate(name="locate")(mode.pick(locate, async_locate))
    answers = list(mode.iterate(client.beta.messages.tool_runner(**ASK, tools=[tool])))

    assert genai.span("execute_tool").attributes["gen_ai.tool.call.id"] == answers[0].content[0].id
    assert tokens(genai.span("invoke_agent"))[1] == sum(answer.usage.output_tokens for answer in answers)
    assert_describes(genai, answers[-1], genai.spans[-1])


def test_a_legacy_completion(genai, cassette, mode, client, stream):
    completions = feature(client, "completions")
    whole = {"type": "completion", "id": "compl_1", "model": "claude-2.1", "stop_reason": "stop_sequence"}
    pieces = [{**whole, "completion": " In", "stop_reason": None}, {**whole, "completion": " Norway."}]
    script = sse_reply(*pieces, named=True) if stream else json_reply({**whole, "completion": " In Norway."})
    cassette.script(script, live=False)
    prompt = "\n\nHuman: Where is Oslo?\n\nAssistant:"

    result = mode.call(completions.create(model="claude-2.1", prompt=prompt, max_tokens_to_sample=9, stream=stream))
    answers = list(mode.iterate(result)) if stream else [result]

    attributes = genai.span("text_completion claude-2.1").attributes
    assert (attributes["gen_ai.response.id"], attributes[REASONS]) == (answers[-1].id, ("stop",))
    assert attributes["gen_ai.request.max_tokens"] == 9
    assert genai.content("gen_ai.input.messages")[0]["parts"][0]["content"] == prompt
    [output] = genai.content("gen_ai.output.messages")
    assert output["parts"] == [{"type": "text", "content": "".join(answer.completion for answer in answers)}]
