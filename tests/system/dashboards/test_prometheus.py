"""A real Prometheus scrapes a traced program on loopback, with the rules and queries as they are shipped."""

import asyncio
import json
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import openai
import prometheus_client
import yaml
from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.sdk.metrics import MeterProvider

import genaitrace
from genaitrace.setup import isolated
from tests.kit.replies import Delay, json_reply, sse_reply

DASHBOARDS = Path(__file__).parents[3] / "dashboards"
VARIABLES = {"$job": ".*", "$model": ".*", "$__rate_interval": "1m", "$__range": "5m"}
LAST_CHUNK = {
    "model": "gpt-4o",
    "choices": [{"index": 0, "delta": {"content": "At last."}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 1_000_000, "completion_tokens": 10},
}


def bad_day(request):
    """One model is slow and costly enough to pass each threshold, and the other is down."""
    if request.json["model"] == "gpt-4o":
        return sse_reply(Delay(21), LAST_CHUNK, "[DONE]")
    return json_reply({"error": {"message": "down"}}, status=503)


async def traffic(url):
    client = openai.AsyncOpenAI(base_url=url, max_retries=0)

    @genaitrace.agent("support")
    async def run(delay, model):
        await asyncio.sleep(delay)
        with genaitrace.tool("look_up"), suppress(openai.APIStatusError):
            async for _ in await client.chat.completions.create(model=model, messages=[], stream=True):
                pass

    async with client:
        await asyncio.gather(*(run(turn / 3, model) for turn in range(15) for model in ("gpt-4o", "gpt-4o-mini")))


@contextmanager
def prometheus(folder, target):
    rules = yaml.safe_load((DASHBOARDS / "alerts.yml").read_text())
    for rule in rules["groups"][0]["rules"]:
        del rule["for"]  # Only the minutes of waiting are taken out.
    (folder / "rules.yml").write_text(yaml.safe_dump(rules))
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "scrape_configs": [{"job_name": "app", "static_configs": [{"targets": [target]}]}],
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def query(expression):
        with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': expression})}", timeout=10) as answer:
            return json.load(answer)["data"]["result"]

    options = [f"--web.listen-address={address}", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with subprocess.Popen(["prometheus", "--log.level=error", *options], cwd=folder) as process:
        try:
            while_up = time.monotonic() + 60
            while not up(query) and time.monotonic() < while_up:
                time.sleep(0.5)
            yield query
        finally:
            process.terminate()


def up(query):
    with suppress(OSError):
        return query("up == 1")


def test_the_rules_are_valid_as_shipped():
    subprocess.run(["promtool", "check", "rules", DASHBOARDS / "alerts.yml"], check=True)


def test_every_panel_has_data_and_every_alert_fires(server, tmp_path):
    server.always(bad_day)
    meters = MeterProvider([PrometheusMetricReader()])
    endpoint, _ = prometheus_client.start_http_server(0, "127.0.0.1")
    dashboard = json.loads((DASHBOARDS / "grafana.json").read_text())
    alerts = set(re.findall(r"alert: (\w+)", (DASHBOARDS / "alerts.yml").read_text()))

    with isolated(meter_provider=meters), prometheus(tmp_path, f"127.0.0.1:{endpoint.server_port}") as query:
        genaitrace.configure(cost=True, prices={"gpt-4o": {"input": 2.5, "output": 10}})
        asyncio.run(traffic(server.url))
        deadline, firing = time.monotonic() + 30, set()
        while firing != alerts and time.monotonic() < deadline:
            time.sleep(1)
            firing = {alert["metric"]["alertname"] for alert in query('ALERTS{alertstate="firing"}')}

        assert firing == alerts
        for panel in dashboard["panels"]:
            [target] = panel["targets"]
            expression = re.sub(r"\$\w+", lambda variable: VARIABLES[variable[0]], target["expr"])
            results = [result for result in query(expression) if float(result["value"][1]) > 0]
            assert results, panel["title"]
            assert set(re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))) == set(results[0]["metric"])
        for variable in dashboard["templating"]["list"][1:]:
            metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
            assert query(f'{metric}{{{label}!=""}}')
    endpoint.shutdown()
    meters.shutdown()
