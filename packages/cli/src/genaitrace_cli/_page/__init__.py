"""Write traces as one HTML page. The data goes in as JSON, and `page.js` draws the rows that are in view."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import orjson

from .. import _wording as wording
from .._private_file import open_private
from .._steps import Step
from .._traces import Trace
from .._usage import Totals, add_up, by_model

_SIGNATURE = b'<meta name="generator" content="genaitrace">'


def write_page(traces: list[Trace], warnings: list[str], path: Path) -> None:
    script = _asset("conversation.js") + _asset("page.js")
    style = _asset("page.css")
    template = Template(_asset("page.html"))
    page = template.substitute(script=script, style=style, script_hash=_hash(script), style_hash=_hash(style))
    before, _, after = page.encode().partition(b"@DATA@")
    # With no `<` in it, nothing in the data can close its element.
    data = _json(_data(traces, warnings)).replace(b"<", rb"\u003c")
    with open_private(
        path, append=False, what="a page that genaitrace wrote", is_ours=lambda file: _SIGNATURE in file.read(256)
    ) as file:
        file.writelines((before, data, after))


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _json(data: object) -> bytes:
    try:
        return orjson.dumps(data)
    except orjson.JSONEncodeError:  # A lone surrogate, or very deep nesting
        return json.dumps(data).encode()


def _data(traces: list[Trace], warnings: list[str]) -> dict[str, Any]:
    overall = add_up(trace.totals for trace in traces)
    models = by_model(call for trace in traces for call in trace.calls)
    spans = sum(len(trace.steps) for trace in traces)
    return {
        "summary": f"{wording.plural(len(traces), 'trace')} · {wording.plural(spans, 'span')}",
        "warnings": [*warnings, wording.INCOMPLETE] if wording.is_incomplete(overall) else warnings,
        "total": _totals(overall),
        "models": [[model, *_totals(totals)] for model, totals in models.items()],
        "traces": [_trace(trace) for trace in traces],
    }


def _totals(totals: Totals) -> list[str]:
    return [f"{totals.calls:,}", *wording.usage(totals)]


def _trace(trace: Trace) -> dict[str, Any]:
    return {
        "id": trace.steps[0].trace_id,
        "service": wording.service(trace.steps[0]),
        "start": trace.start // 1_000_000,
        "duration": float(trace.duration),
        "cells": (wording.duration(trace.duration), *wording.usage(trace.totals)),
        "steps": [_step(step, trace) for step in trace.steps],
    }


def _step(step: Step, trace: Trace) -> dict[str, Any]:
    return {
        "id": step.span_id,
        "name": step.name,
        "kind": step.kind,
        "scope": step.scope,
        "service": step.service,
        "depth": step.depth,
        "offset": float(step.start - trace.start),
        "duration": float(step.duration),
        "tone": wording.tone(step),
        "cells": (wording.duration(step.duration), *wording.usage(step)),
        "note": step.note,
        "marks": trace.marks.get(step, ()),
        "remarks": wording.remarks(step),
        "attributes": step.attributes,
        "events": [{"name": event.name, "attributes": event.attributes, "body": event.body} for event in step.events],
    }
