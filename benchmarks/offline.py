"""Makes sure that a benchmark never reaches a provider."""

import socket
from typing import NoReturn

VARIABLES = {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}


def refuse_network() -> None:
    """From now on, any attempt to connect or to look up a host ends the process."""
    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, _refuse)
    for name in ("getaddrinfo", "gethostbyname"):
        setattr(socket, name, _refuse)


def _refuse(*_: object, **__: object) -> NoReturn:
    raise SystemExit("The benchmark tried to use the network.")
