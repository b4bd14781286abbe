"""OpenTelemetry tracing for the Google GenAI SDK.

PYTEST_DONT_REWRITE, or pytest warns when this was imported before it started, as under `genaitrace run`.
"""

from genaitrace.hooks.instrumentor import Instrumentor
from genaitrace.hooks.patching import Hooks

__all__ = ["GoogleGenAIInstrumentor"]

# From a module of the SDK to the modules of ours that hook it. The SDK loads its Interactions client on first use,
# and has had two of them, from different code generators.
_HOOKS = {
    "google.genai": ("_transport", "_turns", "_tools"),
    "google.genai._gaos.basesdk": ("_speakeasy",),
    "google.genai._interactions._base_client": ("_stainless",),
}


class GoogleGenAIInstrumentor(Instrumentor):
    """Traces `google.genai.Client`, sync and async, on the Gemini API and on Vertex AI."""

    requirement = "google-genai>=1.20"

    def install(self, hooks: Hooks) -> None:
        for sdk_module, modules in _HOOKS.items():
            for module in modules:
                hooks.install_with(sdk_module, f"{__name__}.{module}:install")
