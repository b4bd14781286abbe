"""Build OTLP JSON as the Collector's file exporter writes it."""

import json

EPOCH = 1_800_000_000 * 10**9
TRACE = "5b8efff798038103d269b633813fc60c"


def value(item):
    if isinstance(item, bool):
        return {"boolValue": item}
    if isinstance(item, int):
        return {"intValue": str(item)}
    if isinstance(item, float):
        return {"doubleValue": item}
    if isinstance(item, list):
        return {"arrayValue": {"values": [value(element) for element in item]}}
    if isinstance(item, dict):
        return {"kvlistValue": {"values": pairs(item)}}
    return {"stringValue": item}


def pairs(attributes):
    return [{"key": key, "value": value(item)} for key, item in attributes.items()]


def span(number, name, parent=None, attributes=None, ms=(0, 100), trace=TRACE, **fields):
    return {
        "traceId": trace,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "kind": 1,
        "startTimeUnixNano": str(EPOCH + ms[0] * 10**6),
        "endTimeUnixNano": str(EPOCH + ms[1] * 10**6),
        "attributes": pairs(attributes or {}),
        "status": {},
        **fields,
    }


def operation(name, tokens=None, cost=None, finish=None, model=None):
    attributes = {"gen_ai.operation.name": name}
    if model or name == "chat":
        attributes["gen_ai.request.model"] = model or "gpt-4o-mini"
    if tokens:
        attributes |= {"gen_ai.usage.input_tokens": tokens[0], "gen_ai.usage.output_tokens": tokens[1]}
    if cost is not None:
        attributes["genaitrace.cost.usd"] = cost
    if finish:
        attributes["gen_ai.response.finish_reasons"] = [finish]
    return attributes


def support_run(last_call=None, trace=TRACE):
    """An agent's spans in the order in which they end."""
    answer = operation("chat", (232, 42), 0.00006, "stop") | (last_call or {})
    return [
        span(2, "chat gpt-4o-mini", 1, operation("chat", (180, 21), 0.00004, "tool_call"), (0, 310), trace),
        span(3, "retrieval faq", 1, operation("retrieval"), (310, 350), trace),
        span(4, "execute_tool lookup_order", 1, operation("execute_tool"), (350, 1550), trace),
        span(5, "chat gpt-4o-mini", 1, answer, (1550, 1920), trace),
        span(1, "invoke_agent support", None, operation("invoke_agent", (412, 63), 0.0001), (0, 1920), trace),
    ]


def export(*spans):
    resource = {"attributes": pairs({"service.name": "shop"})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"scope": {"name": "app"}, "spans": spans}]}]}


def log(number, name, attributes=None, body=None):
    record = {"eventName": name, "attributes": pairs(attributes or {}), "body": value(body) if body else {}}
    record |= {"traceId": TRACE, "spanId": f"{number:016x}"} if number else {}
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}


def lines(*documents):
    return "".join(json.dumps(document, separators=(",", ":"), ensure_ascii=False) + "\n" for document in documents)
