"""The environment in which every test runs, whatever the developer's shell holds."""

import os

_AMBIENT = ("OTEL_", "GENAITRACE_", "OPENAI_", "AZURE_", "ANTHROPIC_", "CLOUD_ML_", "GOOGLE_", "GEMINI_", "AWS_")
_FIXED = {
    "OPENAI_API_KEY": "dummy",
    "ANTHROPIC_API_KEY": "dummy",
    "GOOGLE_API_KEY": "dummy",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
}
# By the provider's folder under tests/. A provider is recorded live when the first of its variables is set.
_KEYS = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google_genai": ("GOOGLE_API_KEY",),
    "bedrock": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
}


def real_keys():
    """Each provider's variables, for those providers that the shell has a key for."""
    return {
        provider: {name: os.environ[name] for name in names if name in os.environ}
        for provider, names in _KEYS.items()
        if os.environ.get(names[0], "") not in ("", "dummy")
    }


def clean(patch):
    for name in [name for name in os.environ if name.startswith(_AMBIENT)]:
        patch.delenv(name)
    for name, value in _FIXED.items():
        patch.setenv(name, value)
