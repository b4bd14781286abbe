"""The SDK's tool runners."""

from types import SimpleNamespace

import pytest
from opentelemetry import trace

import genaitrace
from tests.openai.bodies import MODEL, USAGE, WEATHER, called, response, said, streamed

runners = pytest.importorskip("openai.lib.responses_tool_runner", reason="This SDK has no tool runners.")
decisions = pytest.importorskip("openai.lib.decisions_tool_runner", reason="This SDK has no tool runners.")

ASK = {"model": MODEL, "input": "Rain in Oslo or Rome?"}
TURNS = [response(called("a", "Oslo"), called("b", "Rome")), response(said("In Oslo."), id="resp_2")]


def in_mode(mode, function):
    async def awaited(*args):
        return function(*args)

    return mode.pick(function, awaited)


def runner_of(mode, execute, **options):
    register = mode.pick(runners.RegisteredFunction, runners.AsyncRegisteredFunction)
    function = register({"type": "function", "strict": False, **WEATHER}, execute, **options)
    return mode.pick(runners.ResponsesToolRunner, runners.AsyncResponsesToolRunner)(functions=[function])


def forecast(arguments):
    return f"Rain in {arguments['city']}."


def children(genai, parent):
    return [span.name for span in genai.spans if span.parent and span.parent.span_id == parent.context.span_id]


STEPS = [f"chat {MODEL}", "execute_tool weather", "execute_tool weather", f"chat {MODEL}"]


@pytest.mark.parametrize("options", [{}, {"stream": True}, {"stream": True, "eager": True}], ids=str)
def test_a_run_is_one_tree(genai, capture, client, server, mode, options):
    server.queue(*(map(streamed, TURNS) if options else TURNS))
    final = mode.call(runner_of(mode, in_mode(mode, forecast), independent=True).run(client, ASK, **options))

    agent = genai.span("invoke_agent")
    assert final.output_text == "In Oslo."
    assert (children(genai, agent), len(genai.spans), agent.status.status_code.name) == (STEPS, 5, "UNSET")
    assert (agent.attributes["gen_ai.request.model"], agent.attributes["gen_ai.usage.input_tokens"]) == (MODEL, 24)
    tools = {span.attributes["gen_ai.tool.call.id"]: span for span in genai.spans[2:4]}
    assert genai.content("gen_ai.tool.call.arguments", tools["b"]) == {"city": "Rome"}
    assert genai.content("gen_ai.tool.call.result", tools["b"]) == "Rain in Rome."


def test_the_applications_own_agent_and_tool_are_not_doubled(genai, client, server, mode):
    server.queue(*TURNS)
    with genaitrace.agent("guide"):
        mode.call(runner_of(mode, genaitrace.tool(in_mode(mode, forecast))).run(client, ASK))

    assert (children(genai, genai.span("invoke_agent guide")), len(genai.spans)) == (STEPS, 5)


def test_work_between_turns_is_outside_the_run(genai, client, server, mode):
    server.queue(TURNS[0])
    turns = runner_of(mode, in_mode(mode, forecast)).iterate(client, ASK)
    next(mode.iterate(turns))
    assert trace.get_current_span() is trace.INVALID_SPAN
    mode.close(turns)

    assert children(genai, genai.span("invoke_agent")) == STEPS[:1]


def test_a_failing_tool_fails_the_run(genai, client, server, mode):
    server.queue(TURNS[0])
    with pytest.raises(runners.ToolRunnerError):
        mode.call(runner_of(mode, in_mode(mode, lambda arguments: arguments["country"])).run(client, ASK))

    assert genai.span("execute_tool").attributes["error.type"] == "KeyError"
    assert genai.span("invoke_agent").attributes["error.type"].endswith("ToolRunnerError")


def test_a_suppressed_run_leaves_no_trace(genai, client, server, mode):
    server.queue(*TURNS)
    with genaitrace.suppress():
        mode.call(runner_of(mode, in_mode(mode, forecast)).run(client, ASK))

    assert (len(server.requests), genai.spans) == (2, [])


def decision(choice):
    odds = [{"value": value, "probability": float(value == choice)} for value in ("refund", "done")]
    answer = {"type": "choice", "name": "next_action", "choice": choice, "confidence": 1.0, "probabilities": odds}
    details = {"input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}}
    usage = {**USAGE, **details, "output_tokens_details": {"reasoning_tokens": 0}}
    return {"model": MODEL, "answers": [answer], "usage": usage}


def test_a_decisions_run_is_one_tree(genai, capture, client, server, mode):
    server.queue(decision("refund"), decision("done"))
    refund = in_mode(mode, lambda: genai.tracer.start_span("payment").end())
    candidates = [
        {"id": "refund", "description": "Refund the order.", "execute": lambda: refund()},
        {"id": "done", "description": "Stop.", "done": True},
    ]
    runner = mode.pick(decisions.DecisionsToolRunner, decisions.AsyncDecisionsToolRunner)(
        observe=in_mode(mode, lambda: "An open order."), candidates=in_mode(mode, lambda _: candidates)
    )
    mode.call(runner.run(client, ASK))

    assert children(genai, genai.span("invoke_agent")) == [f"chat {MODEL}", "execute_tool refund", f"chat {MODEL}"]
    assert (children(genai, genai.span("execute_tool")), genai.tokens.total) == (["payment"], 34)


def test_browser_and_computer_actions_are_tools(genai, capture, client, server, mode):
    from openai.lib import browser, computer

    tabs = {"tabs": [{"id": "t", "title": "Weather", "url": "https://x.example/", "active": True}]}
    picture = "data:image/png;base64,iVBORw0KGgo="
    driver = SimpleNamespace(state=in_mode(mode, lambda: tabs))
    actions = ("screenshot", "click", "double_click", "drag", "keypress", "move", "scroll", "type", "wait")
    shoot = in_mode(mode, lambda: {"type": "computer_screenshot", "image_url": picture})
    screen = SimpleNamespace(**dict.fromkeys(actions, shoot))
    runner = mode.pick(runners.ResponsesToolRunner, runners.AsyncResponsesToolRunner)(
        browser=mode.pick(browser.BrowserToolset, browser.AsyncBrowserToolset)(driver),
        computer=mode.pick(computer.ComputerToolset, computer.AsyncComputerToolset)(screen),
    )
    look = {"type": "computer_call", "id": "cu_1", "call_id": "b", "status": "completed", "pending_safety_checks": []}
    listing = {**called("a", name="browser_list_tabs"), "arguments": "{}"}
    server.queue(response(listing, {**look, "actions": [{"type": "screenshot"}]}), TURNS[1])
    mode.call(runner.run(client, ASK))

    assert genai.tools == ["browser_list_tabs", "computer"]
    assert genai.content("gen_ai.tool.call.arguments", "execute_tool computer") == [{"type": "screenshot"}]
    assert genai.content("gen_ai.tool.call.result", "execute_tool computer") == [
        {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 8}
    ]
