import json
import os
import re
import signal
import subprocess
import sys
import venv
from itertools import product
from pathlib import Path
from textwrap import dedent

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.kit.replies import raw_reply

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")

PRELUDE = """
import os, signal, subprocess, sys, time
from opentelemetry import trace
tracer = trace.get_tracer("app")

def work(name="work"):
    tracer.start_span(name).end()
"""
OWN_PROVIDER = """
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(formatter=lambda span: span.name + "\\n")))
trace.set_tracer_provider(provider)
"""
OWN_EXPORTER = """
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
"""
CHAT = """
from openai import OpenAI
OpenAI().chat.completions.create(model="gpt-4o-mini", messages=[{"role": "user", "content": "my secret"}])
"""
COMPLETION = {
    "id": "chatcmpl-1",
    "object": "chat.completion",
    "model": "gpt-4o-mini",
    "choices": [{"index": 0, "message": {"role": "assistant", "content": "Hi"}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
}


@pytest.fixture
def start(tmp_path):
    def start(program="", *arguments, command=(sys.executable, "app.py"), env=(), **options):
        (tmp_path / "app.py").write_text(PRELUDE + dedent(program))
        # If pytest is a background job, the program would inherit that it ignores SIGINT.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        return subprocess.Popen(
            [sys.executable, "-m", "genaitrace_cli", "run", *arguments, "--", *command],
            cwd=tmp_path,
            # Loading the prices would double each program's start-up time.
            env={**os.environ, "GENAITRACE_COST": "false", **dict(env)},
            encoding="utf-8",
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            **options,
        )

    return start


@pytest.fixture
def run(start):
    return lambda *arguments, **options: finish(start(*arguments, **options))


@pytest.fixture
def openai(server):
    pytest.importorskip("openai")
    server.always(lambda request: COMPLETION if "chat" in request.path else raw_reply(b""))
    return {"OPENAI_BASE_URL": server.url, "GENAITRACE_PROVIDER_NAMES": f"{server.host}=openai"}


def finish(process, text=""):
    out, err = process.communicate(text, timeout=60)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def shown(result):
    return re.findall(r"^[├└│─ ]*(\w[\w .-]*?) +[█▏]", result.stderr, re.MULTILINE)


def exported(server):
    bodies = (request.body for request in server.requests if request.path == "/v1/traces")
    resources = (resource for body in bodies for resource in ExportTraceServiceRequest.FromString(body).resource_spans)
    return [span.name for resource in resources for scope in resource.scope_spans for span in scope.spans]


def test_an_unchanged_program_is_traced_priced_saved_and_exported(run, openai, server, show, tmp_path):
    env = openai | {"OTEL_EXPORTER_OTLP_ENDPOINT": server.url, "GENAITRACE_COST": ""}

    result = run(f"{CHAT}assert not os.environ['GENAITRACE_COST']", "--save", "saved.jsonl", env=env)

    assert (result.returncode, result.stdout, shown(result)) == (0, "", ["chat gpt-4o-mini"])
    assert re.search(r"Total +1 +1,000 +100 +\$0\.000210", result.stderr)
    assert show("", "saved.jsonl").out in result.stderr
    assert "my secret" not in (tmp_path / "saved.jsonl").read_text()
    assert exported(server) == ["chat gpt-4o-mini"]
    assert any(b"gen_ai.client.token.usage" in request.body for request in server.requests)


def test_a_program_that_instruments_itself_records_each_call_once(run, openai, tmp_path):
    program = OWN_PROVIDER + "import genaitrace\ngenaitrace.instrument(capture='EVENT_ONLY')" + CHAT

    result = run(program, "--save", "saved.jsonl", env=openai | {"GENAITRACE_COST": "false"})

    assert (result.stdout, shown(result)) == ("chat gpt-4o-mini\n", ["chat gpt-4o-mini"])
    assert result.stderr.startswith("\nTrace ") and "$" not in result.stderr
    assert "my secret" in (tmp_path / "saved.jsonl").read_text()


def test_an_instrumentor_takes_the_programs_provider_without_a_warning(run, openai):
    program = OWN_PROVIDER.replace("trace.set_tracer_provider(provider)", "import genaitrace_openai as package")

    result = run(f"{program}package.OpenAIInstrumentor().instrument(tracer_provider=provider){CHAT}", env=openai)

    assert (result.stdout, shown(result)) == ("chat gpt-4o-mini\n", ["chat gpt-4o-mini"])
    assert result.stderr.startswith("\nTrace ")


def test_input_output_arguments_and_status_pass_through(start):
    program = "work(); print(input(), sys.argv[1:]); print('warning', file=sys.stderr); sys.exit(3)"

    result = finish(start(program, command=(sys.executable, "-m", "app", "--save", "--", "x")), "hello")

    assert (result.returncode, result.stdout, shown(result)) == (3, "hello ['--save', '--', 'x']\n", ["work"])
    assert result.stderr.startswith("warning\n")


def test_scripts_subprocesses_and_forks_are_traced(run, tmp_path):
    script = tmp_path / "tool"
    script.write_text(f"#!{sys.executable}{PRELUDE}work('script')")
    script.chmod(0o755)

    result = run("""
        subprocess.run("./tool", shell=True)
        if not os.fork():
            os.closerange(3, 256)
            work("fork")
            os._exit(0)
        os.wait()
    """)

    assert shown(result) == ["script", "fork"]


def test_a_forked_worker_exports_before_it_ends(run, server):
    server.always(raw_reply(b""))
    program = "import multiprocessing; multiprocessing.get_context('fork').Process(target=work).start()"

    result = run(program, env={"OTEL_EXPORTER_OTLP_ENDPOINT": server.url})

    assert shown(result) == exported(server) == ["work"]


def test_the_program_can_still_choose_its_conventions(run):
    result = run("""
        from opentelemetry.instrumentation import _semconv
        os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "http"
        stability = _semconv._OpenTelemetrySemanticConventionStability
        stability._initialize()
        mode = stability._get_opentelemetry_stability_opt_in_mode(_semconv._OpenTelemetryStabilitySignalType.HTTP)
        print(mode.name)
    """)

    assert result.stdout == "HTTP\n"


def test_an_existing_sitecustomize_still_runs(run, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text("VALUE = 7")

    result = run("import sitecustomize; print(sitecustomize.VALUE); work()", env={"PYTHONPATH": str(tmp_path / "site")})

    assert (result.stdout, shown(result)) == ("7\n", ["work"])


@pytest.mark.parametrize("exporter", ["", OWN_EXPORTER], ids=["console exporter", "OTLP exporter"])
def test_a_program_with_its_own_provider_keeps_working_and_exports_once(run, server, exporter):
    server.always(raw_reply(b""))

    result = run(f"work('early'){OWN_PROVIDER}{exporter}work('late')", env={"OTEL_EXPORTER_OTLP_ENDPOINT": server.url})

    assert (result.stdout, shown(result)) == ("late\n", ["early", "late"])
    assert result.stderr.startswith("\nTrace ")
    assert sorted(exported(server)) == ["early", "late"]


def test_it_works_around_opentelemetry_instrument(run):
    launcher = Path(sys.executable).with_name("opentelemetry-instrument")
    silent = {f"OTEL_{signal}_EXPORTER": "none" for signal in ("TRACES", "METRICS", "LOGS")}

    assert shown(run("work()", command=(launcher, sys.executable, "app.py"), env=silent)) == ["work"]


def test_pytest_has_no_warning_about_the_packages_that_were_imported_before_it(run):
    """Installed as one distribution, they all count as the plugin's, and pytest asks to rewrite them."""
    program = """
        import pytest
        ours = {name.partition(".")[0] for name in sys.modules if name.startswith("genaitrace")}
        pytest.register_assert_rewrite(*ours - {"genaitrace_pytest"})

        def test_works(genai):
            genai.tracer.start_span("work").end()
    """
    command = (sys.executable, "-m", "pytest", "-Werror", "-pgenaitrace", "app.py")

    result = run(program, command=command, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})

    assert (result.returncode, shown(result)) == (0, ["work"]), result.stdout


def test_a_bad_protocol_is_named_and_the_tree_still_printed(run, server):
    result = run("work()", env={"OTEL_EXPORTER_OTLP_ENDPOINT": server.url, "OTEL_EXPORTER_OTLP_PROTOCOL": "smoke"})

    assert result.stderr.count("'smoke'") == 1 and shown(result) == ["work"]


def test_a_value_that_otlp_cannot_hold_stays_out_of_the_programs_log(run):
    result = run("tracer.start_span('work', attributes={'id': 2**70}).end()")

    assert result.stderr.startswith("genaitrace: an attribute is left out") and "Traceback" not in result.stderr
    assert shown(result) == ["work"]


def test_a_crash_shows_the_traceback_and_the_failed_span(run):
    result = run("with tracer.start_as_current_span('divide'): 1 / 0")

    assert result.returncode == 1
    assert "Traceback" in result.stderr and "✗ ZeroDivisionError" in result.stderr


def test_a_signal_reaches_the_program_once(start):
    process = start("""
        received = []
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, frame: received.append(number))
        print("ready", flush=True)
        for _ in range(4):
            while not received:
                time.sleep(0.01)
            time.sleep(0.3)
            arrived, received = received, []
            print(*arrived, flush=True)
        work()
        sys.exit(11)
    """)
    process.stdout.readline()

    for send, number in product((os.killpg, os.kill), (signal.SIGINT, signal.SIGTERM)):
        send(process.pid, number)
        assert process.stdout.readline() == f"{number:d}\n", send

    result = finish(process)
    assert (result.returncode, shown(result)) == (11, ["work"])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["SIGTERM", "SIGKILL"])
def test_a_killed_program_shows_what_was_running_and_the_signal_passes_through(run, number):
    result = run(f"with tracer.start_as_current_span('agent'): work(); os.kill(os.getpid(), {number:d})")

    assert (result.returncode, shown(result)) == (-number, ["agent", "work"])
    assert result.stderr.count("still running") == 1


def test_the_status_passes_through_when_nobody_reads_the_tree(start):
    with start("work(); sys.exit(3)") as process:
        process.stderr.close()

    assert process.returncode == 3


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (["no-such-command"], 127, "no-such-command: command not found"),
        (["./app.py"], 126, "try: genaitrace run -- python ./app.py"),
        ([], 2, "name a command"),
    ],
)
def test_a_command_that_cannot_start_is_explained(run, command, status, message):
    result = run(command=command)

    assert result.returncode == status and message in result.stderr


def test_an_interpreter_without_genaitrace_runs_untraced_and_is_named(run, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)

    result = run(command=(tmp_path / "bare/bin/python", "-c", "print('ran')"))

    assert (result.returncode, result.stdout) == (0, "ran\n")
    assert "bare/bin/python runs untraced: No module named 'genaitrace_cli'" in result.stderr


def test_saving_again_keeps_earlier_traces_in_a_private_file(run, tmp_path):
    saved = tmp_path / "saved.jsonl"
    run("work('first')", "--save", saved)
    assert saved.stat().st_mode & 0o777 == 0o600
    saved.chmod(0o644)

    result = run("work('second')", "--save", saved)

    exports = map(json.loads, saved.read_text().splitlines())
    spans = [export["resourceSpans"][0]["scopeSpans"][0]["spans"][0] for export in exports]
    assert [span["name"] for span in spans] == ["first", "second"]
    assert re.fullmatch("[0-9a-f]{32}", spans[0]["traceId"]) and spans[0]["kind"] == 1
    assert shown(result) == ["second"] and "after those already there" in result.stderr
    assert saved.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("path", "message"), [("app.py", "app.py exists"), ("absent/out", "No such file")])
def test_a_bad_place_to_save_is_refused_before_the_program_runs(run, tmp_path, path, message):
    result = run("print('ran')", "--save", path)

    assert (result.returncode, result.stdout) == (1, "") and message in result.stderr
    assert (tmp_path / "app.py").read_text().endswith("print('ran')")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_fails_the_run_but_the_tree_is_printed(run):
    result = run("work()", "--save", "/dev/full")

    assert (result.returncode, shown(result)) == (1, ["work"])
    assert "could not save to /dev/full: No space left" in result.stderr
