"""OpenAI's chat format as Bedrock's models speak it: gpt-oss, Qwen, Jamba, Palmyra, Mistral, DeepSeek and others."""

from genaitrace.formats import wire
from genaitrace.formats.openai_chat import ChatMapper
from genaitrace.formats.wire import Json


class OpenAIShapedMapper(ChatMapper):
    """Mistral and DeepSeek say `stop_reason` for `finish_reason`, and in a stream `message` for `delta`."""

    __slots__ = ()

    def read_reply(self, body: Json) -> None:
        super().read_reply(_with_finish_reasons(body))

    def read_chunk(self, event: Json) -> bool:
        try:
            (choice,) = event["choices"]
            as_is = choice.get("stop_reason") is None
        except (KeyError, TypeError, ValueError, AttributeError):
            as_is = False
        return ChatMapper.read_chunk(self, event if as_is else _with_finish_reasons(event))

    def delta_of(self, choice: Json) -> Json:
        return wire.obj(choice.get("delta") or choice.get("message"))


def _with_finish_reasons(body: Json) -> Json:
    choices = [
        choice | {"finish_reason": choice.get("finish_reason") or wire.text(choice.get("stop_reason"))}
        for choice in wire.objects(body.get("choices"))
    ]
    return body | {"choices": choices}
