"""The OpenTelemetry calls that no conforming instrumentation can avoid, fed with constants. No reply is read."""

import json
import pkgutil
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from inspect import iscoroutinefunction, unwrap
from time import perf_counter
from typing import Any

from opentelemetry import context, logs, metrics, trace

from benchmarks.overhead.scenarios import MODES
from benchmarks.workloads.shapes import SHAPES, USAGE, Json

Function = Callable[..., Any]

_HOOKS = {
    "openai": (
        "openai.resources.chat:Completions.create",
        "openai.resources.chat:AsyncCompletions.create",
        "openai.resources.embeddings:Embeddings.create",
        "openai.resources.responses:Responses.create",
    ),
    "anthropic": ("anthropic.resources:Messages.create", "anthropic.resources:AsyncMessages.create"),
    "bedrock": ("botocore.client:BaseClient._make_api_call", "aiobotocore.client:AioBaseClient._make_api_call"),
    "google": tuple(
        f"google.genai.models:{models}.{method}"
        for models in ("Models", "AsyncModels")
        for method in ("generate_content", "generate_content_stream")
    ),
    "app": tuple(f"benchmarks.workloads.app:{name}" for name in ("tool", "async_tool", "agent", "workflow")),
    "mcp": ("mcp:Client.call_tool",),
}
_START: Json = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "provider",
    "gen_ai.request.model": "model",
    "server.address": "host",
    "server.port": 443,
}
_END: Json = {
    "gen_ai.response.id": "id",
    "gen_ai.response.model": "model-1",
    "gen_ai.response.finish_reasons": ("stop",),
    "gen_ai.usage.input_tokens": USAGE.input,
    "gen_ai.usage.output_tokens": USAGE.output,
    "gen_ai.usage.cache_read.input_tokens": 0,
}
_LABELS: Json = {**_START, "gen_ai.response.model": "model-1"}
_FUNCTION_LABELS: Json = {"gen_ai.tool.name": "name", "gen_ai.tool.type": "function"}
_FUNCTION_START: Json = {"gen_ai.operation.name": "execute_tool", **_FUNCTION_LABELS}
_OUTPUT = SHAPES["chat"].output() + SHAPES["stream"].output()
_SECONDS = [0.01 * 2**power for power in range(14)]
_COUNTS = [4**power for power in range(14)]


class _Floor:
    def instrument(self, provider: str, mode: str) -> None:
        self.provider, self.mode = provider, mode
        capture = MODES[mode].settings.get("capture", "SPAN_ONLY") if MODES[mode].content else "NO_CONTENT"
        self.on_span, self.in_event = "SPAN" in str(capture), "EVENT" in str(capture)
        self.tracer, meter = trace.get_tracer("floor"), metrics.get_meter("floor")
        self.logger = logs.get_logger("floor")
        self.duration = meter.create_histogram("duration", explicit_bucket_boundaries_advisory=_SECONDS)
        self.gaps = meter.create_histogram("gaps", explicit_bucket_boundaries_advisory=_SECONDS)
        self.counts = meter.create_histogram("counts", explicit_bucket_boundaries_advisory=_COUNTS)
        self.originals = []
        for hook in _HOOKS[provider]:
            module, _, path = hook.partition(":")
            if module in sys.modules:
                holder, _, name = path.rpartition(".")
                owner = pkgutil.resolve_name(f"{module}:{holder}")
                original = getattr(owner, name)
                self.originals.append((owner, name, original))
                setattr(owner, name, _checking(original) if mode == "suppressed" else self.wrap(original))

    def uninstrument(self) -> None:
        for owner, name, original in self.originals:
            setattr(owner, name, original)

    def wrap(self, original: Function) -> Function:
        raise NotImplementedError


def _checking(original: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        context.get_value("suppress_instrumentation")
        return original(*args, **kwargs)

    return call


def _fields(model: Any) -> Json:
    return {name: getattr(model, name) for name in model.model_fields_set}


def _messages(request: Json) -> Any:
    return request.get("messages") or request.get("contents") or request.get("input") or request.get("body")


class ModelFloor(_Floor):
    """One span with 11 attributes, made current, and three histogram records. Content is one `json.dumps`."""

    def wrap(self, original: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            request = kwargs or args[2]  # botocore passes its parameters by position.
            if "TableName" in request:
                return original(*args, **kwargs)
            span, token, started = self._start(request)
            response = original(*args, **kwargs)
            context.detach(token)
            return self._follow(response, span, started)

        async def async_call(*args: Any, **kwargs: Any) -> Any:
            span, token, started = self._start(kwargs or args[2])
            response = await original(*args, **kwargs)
            context.detach(token)
            return self._follow(response, span, started)

        return async_call if iscoroutinefunction(unwrap(original)) else call

    def _start(self, request: Json) -> tuple[trace.Span, Any, float]:
        span = self.tracer.start_span("chat model", kind=trace.SpanKind.CLIENT, attributes=_START)
        if self.on_span and span.is_recording():
            messages = json.dumps(_messages(request), default=_fields)
            span.set_attributes({"gen_ai.input.messages": messages, "gen_ai.output.messages": _OUTPUT})
        if self.in_event:
            content = {"gen_ai.input.messages": _messages(request), "gen_ai.output.messages": _OUTPUT}
            self.logger.emit(event_name="details", attributes=_START | _END | content)
        return span, context.attach(trace.set_span_in_context(span)), perf_counter()

    def _follow(self, response: Any, span: trace.Span, started: float) -> Any:
        if type(response) is dict:
            for key in ("stream", "body"):
                if "EventStream" in type(stream := response.get(key)).__name__:
                    relay = self._async_relay if hasattr(stream, "__aiter__") else self._relay
                    return {**response, key: relay(stream, span, started)}
        elif hasattr(type(response), "__next__"):
            return self._relay(response, span, started)
        elif hasattr(type(response), "__anext__"):
            return self._async_relay(response, span, started)
        self._end(span, started)
        return response

    def _relay(self, chunks: Any, span: trace.Span, started: float) -> Iterator[Any]:
        yield from chunks
        self._end(span, started)
        if self.mode == "chunk-timing":
            for _ in range(SHAPES["stream"].chunks):
                self.gaps.record(0.01, _LABELS)

    async def _async_relay(self, chunks: Any, span: trace.Span, started: float) -> AsyncIterator[Any]:
        async for chunk in chunks:
            yield chunk
        self._end(span, started)

    def _end(self, span: trace.Span, started: float) -> None:
        span.set_attributes(_END)
        span.end()
        self.duration.record(perf_counter() - started, _LABELS)
        self.counts.record(USAGE.input, {**_LABELS, "gen_ai.token.type": "input"})
        self.counts.record(USAGE.output, {**_LABELS, "gen_ai.token.type": "output"})


class FunctionFloor(_Floor):
    """A bare span with its duration. A run also records its two counts, and an MCP call has a span at each end."""

    def wrap(self, original: Function) -> Function:
        counts = 2 if original.__name__ in ("agent", "workflow") else 0
        traced = self._traced(original, counts)
        return self._traced(traced, counts) if self.provider == "mcp" else traced

    def _traced(self, original: Function, counts: int) -> Function:
        def call(*args: Any) -> Any:
            begun = self._start(args)
            return self._end(original(*args), counts, *begun)

        async def async_call(*args: Any) -> Any:
            begun = self._start(args)
            return self._end(await original(*args), counts, *begun)

        return async_call if iscoroutinefunction(original) else call

    def _start(self, arguments: tuple[Any, ...]) -> tuple[trace.Span, Any, float]:
        span = self.tracer.start_span("execute_tool name", attributes=_FUNCTION_START)
        if self.on_span:
            text = json.dumps(arguments[-2:])  # Leaves out the MCP client, which comes first.
            span.set_attributes({"gen_ai.tool.call.arguments": text, "gen_ai.tool.call.result": _OUTPUT})
        return span, context.attach(trace.set_span_in_context(span)), perf_counter()

    def _end(self, result: Any, counts: int, span: trace.Span, token: Any, started: float) -> Any:
        context.detach(token)
        span.end()
        self.duration.record(perf_counter() - started, _FUNCTION_LABELS)
        for _ in range(counts):
            self.counts.record(0, _FUNCTION_LABELS)
        return result
