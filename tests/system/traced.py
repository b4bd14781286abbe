"""`python traced.py SDK URL` runs app.py with tracing on, and prints its spans and the modules that we asked for."""

import json
import runpy
import sys
from pathlib import Path

from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

wanted = set()


class Watch:
    """Sees an import even if it fails and the failure is caught."""

    def find_spec(self, name, path=None, target=None):
        frame = sys._getframe(1)
        while frame.f_globals["__name__"].startswith(("importlib", "_frozen_importlib", "pkgutil", "wrapt")):
            frame = frame.f_back
        if frame.f_globals["__name__"].startswith("genaitrace"):
            wanted.add(name.partition(".")[0])


def main():
    sys.meta_path.insert(0, Watch())
    import genaitrace

    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    genaitrace.instrument(tracer_provider=provider, capture="SPAN_ONLY")
    runpy.run_path(str(Path(__file__).with_name("app.py")), run_name="__main__")
    spans = [dict(span.attributes) for span in exporter.get_finished_spans()]
    print(json.dumps({"spans": spans, "wanted": sorted(wanted)}))


main()
