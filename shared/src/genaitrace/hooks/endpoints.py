"""The server attributes of a URL."""

from urllib.parse import urlsplit

from genaitrace import names
from genaitrace.records import Attributes


def server_attributes(url: str) -> Attributes:
    """The host and port, and nothing else of the URL, which may hold credentials."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or (80 if parts.scheme == "http" else 443)
    except ValueError:
        return {}
    return {names.SERVER_ADDRESS: host, names.SERVER_PORT: port} if host else {}
