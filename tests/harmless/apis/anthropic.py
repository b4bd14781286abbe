from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS, QUESTION, RESPONSE_ID, WORDS
from tests.harmless.apis.stainless import Stainless

MODEL = "claude-haiku-4-5"


def message(input_tokens):
    envelope = {"id": RESPONSE_ID, "type": "message", "role": "assistant", "model": MODEL}
    usage = {"input_tokens": input_tokens, "output_tokens": OUTPUT_TOKENS}
    content = [{"type": "text", "text": "".join(WORDS)}]
    return {**envelope, "content": content, "stop_reason": "end_turn", "usage": usage}


def message_events(input_tokens):
    usage = {"input_tokens": input_tokens, "output_tokens": 1}
    start = {**message(input_tokens), "content": [], "stop_reason": None, "usage": usage}
    return [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}} for word in WORDS),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": OUTPUT_TOKENS}},
        {"type": "message_stop"},
    ]


class Messages(Stainless):
    package, client_class, resource_path = "anthropic", "Anthropic", "messages"
    instrumentor = "genaitrace_anthropic:AnthropicInstrumentor"
    provider, model = "anthropic", MODEL
    request_id_header = "request-id"
    opening, usage_at_opening = 3, (INPUT_TOKENS, 1)

    def arguments(self, text=QUESTION):
        return {"model": self.model, "max_tokens": 64, "messages": [{"role": "user", "content": text}]}

    def body(self, input_tokens=INPUT_TOKENS):
        return message(input_tokens)

    def events(self, input_tokens=INPUT_TOKENS):
        return message_events(input_tokens)

    def error_event(self):
        return {"type": "error", "error": {"type": "overloaded_error", "message": "No."}}
