import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks.overhead import page
from benchmarks.overhead.results import SCENARIOS, Figure, Run
from benchmarks.overhead.targets import judge

PAGE = Path(__file__).parents[2] / "docs" / "overhead.md"


def run_of(values):
    return Run([Figure(name, scenario, value) for scenario, row in values.items() for name, value in row.items()])


def verdict(run, title):
    (found,) = [verdict for verdict in judge(run) if verdict.target.startswith(title)]
    return found


def test_the_mean_is_taken_against_the_best_peer_that_is_not_broken():
    run = run_of(
        {
            "openai/chat/off": {"genaitrace": 100, "official": 400, "openllmetry": 125},
            "openai/stream/off": {"genaitrace": 100, "official": 500},
            "openai/embed/off": {"genaitrace": -3, "official": 150},
            "openai/raw/off": {"genaitrace": 900, "official": 1},
        }
    )
    run.figures.append(Figure("openinference", "openai/stream/off", 1, broken="no span"))

    mean = verdict(run, "Geometric mean against the best peer")

    assert (mean.outcome, mean.measured) == ("met", "0.40 over 2 of 29 scenarios")


@pytest.mark.parametrize(
    ("title", "scenario", "others", "meets", "misses"),
    [
        ("Behind the best peer", "openai/raw/off", {"openai/raw/off": {"official": 100}}, 99, 101),
        ("Small call", "google/chat/off", {"google/chat/off": {"floor": 100}}, 119, 121),
        ("Stream, capture off", "openai/stream/off", {"openai/stream/off": {"floor": 100}}, 299, 301),
        ("Stream, capture on", "openai/stream/on", {"openai/stream/on": {"floor": 100}}, 499, 501),
        ("History, capture on", "bedrock/history/on", {"bedrock/history/on": {"floor": 600}}, 599, 601),
        (
            "History, capture off",
            "openai/history/off",
            {"openai/chat/off": {"floor": 100, "genaitrace": 120}, "openai/history/off": {"floor": 150}},
            169,
            171,
        ),
        ("No OpenTelemetry SDK", "openai/chat/suppressed", {}, 24, 26),
        ("`chunk_timing`", "openai/stream/chunk-timing", {"openai/stream/off": {"official": 1000}}, 349, 351),
        ("Import", "anthropic/import/off", {"anthropic/import/off": {"official": 20, "native": 0}}, 29, 31),
        ("Decorators", "app/tool/off", {"app/tool/off": {"floor": 100}}, 129, 131),
        ("Ten times", "openai/tools-10x/on", {"openai/tools/on": {"genaitrace": 100}}, 999, 1001),
    ],
)
def test_a_target_is_met_up_to_its_limit(title, scenario, others, meets, misses):
    def outcome(**figure):
        run = run_of(others)
        run.figures.append(Figure("genaitrace", scenario, **figure))
        return verdict(run, title).outcome

    assert outcome(value=meets) == "met"
    assert outcome(value=misses) == "MISSED in 1 of 1"
    assert outcome(value=meets, broken="no span") == "MISSED"
    assert verdict(run_of(others), title).outcome == "not measured"


def test_the_page_and_its_chart_are_rewritten_from_a_saved_run(tmp_path):
    copy, saved = Path(shutil.copy(PAGE, tmp_path)), tmp_path / "run.json"
    for ours in (31337, 27182):
        run_of({scenario: {"floor": 100, "genaitrace": ours, "official": 300} for scenario in SCENARIOS}).save(saved)
        page.rewrite(copy, Run.load(saved))

    text = copy.read_text(encoding="utf-8")
    assert "31337" not in text
    assert all(f"| {scenario} " in text for scenario in SCENARIOS)
    assert text.endswith(PAGE.read_text(encoding="utf-8").partition("<!-- /setup -->")[2])
    assert "google/history/on" in ElementTree.parse(tmp_path / "overhead.svg").getroot().itertext()
