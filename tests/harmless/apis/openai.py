from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS, QUESTION, RESPONSE_ID, WORDS
from tests.harmless.apis.stainless import Stainless
from tests.kit.replies import sse_reply


class _OpenAI(Stainless):
    package, client_class = "openai", "OpenAI"
    instrumentor = "genaitrace_openai:OpenAIInstrumentor"
    provider, model = "openai", "gpt-4o-mini"
    request_id_header = "x-request-id"


class Chat(_OpenAI):
    resource_path = "chat.completions"
    opening = 2

    def arguments(self, text=QUESTION):
        return {"model": self.model, "messages": [{"role": "user", "content": text}]}

    def body(self, input_tokens=INPUT_TOKENS):
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "".join(WORDS)}}
        usage = {"prompt_tokens": input_tokens, "completion_tokens": OUTPUT_TOKENS}
        envelope = {"id": RESPONSE_ID, "object": "chat.completion", "created": 1, "model": self.model}
        return {**envelope, "choices": [choice], "usage": {**usage, "total_tokens": sum(usage.values())}}

    def events(self, input_tokens=INPUT_TOKENS):
        last = {**self.body(input_tokens), "object": "chat.completion.chunk", "choices": []}
        choices = [{"delta": {"role": "assistant"}}, *({"delta": {"content": word}} for word in WORDS)]
        choices.append({"delta": {}, "finish_reason": "stop"})
        return [*({**last, "choices": [{"index": 0, **choice}], "usage": None} for choice in choices), last]

    def framed(self, *steps, **options):
        return sse_reply(*steps, "[DONE]", **options)

    def error_event(self):
        return {"error": {"type": "server_error", "message": "No."}}


class Responses(_OpenAI):
    resource_path = "responses"
    opening = 4

    def arguments(self, text=QUESTION):
        return {"model": self.model, "input": [{"role": "user", "content": text}]}

    def body(self, input_tokens=INPUT_TOKENS):
        content = [{"type": "output_text", "text": "".join(WORDS), "annotations": []}]
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
        usage = {"input_tokens": input_tokens, "output_tokens": OUTPUT_TOKENS}
        envelope = {"id": RESPONSE_ID, "object": "response", "created_at": 1, "model": self.model, "tools": []}
        # openai 1.66.0 misparses an event that lacks any required field.
        usage |= {"total_tokens": sum(usage.values()), "output_tokens_details": {"reasoning_tokens": 0}}
        envelope |= {"tool_choice": "auto", "parallel_tool_calls": True}
        return {**envelope, "status": "completed", "output": [item], "usage": usage}

    def events(self, input_tokens=INPUT_TOKENS):
        whole = self.body(input_tokens)
        (item,) = whole["output"]
        place = {"output_index": 0, "content_index": 0, "item_id": item["id"]}
        return [
            {"type": "response.created", "response": {**whole, "status": "in_progress", "output": [], "usage": None}},
            {"type": "response.output_item.added", "output_index": 0, "item": {**item, "content": []}},
            {"type": "response.content_part.added", **place, "part": {**item["content"][0], "text": ""}},
            *({"type": "response.output_text.delta", **place, "delta": word} for word in WORDS),
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ]

    def error_event(self):
        return {"type": "error", "error": {"type": "server_error", "code": "server_error", "message": "No."}}
