"""Keeps a test on this machine, whichever HTTP or WebSocket library it uses."""

import ipaddress
import os
import re
import socket
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import pytest


def loopback_only(patch: pytest.MonkeyPatch, refuse: Callable[[str], NoReturn], allowed: Sequence[str] = ()) -> None:
    """Call `refuse` on a look-up of, or connection to, any host that is not loopback or matched by `allowed`."""
    resolved: set[str] = set()
    real_getaddrinfo = socket.getaddrinfo

    def check(host: str | bytes | None) -> None:
        name = os.fsdecode(host or "localhost")
        if not (_is_local(name) or name in resolved or any(re.match(pattern, name) for pattern in allowed)):
            refuse(name)

    def getaddrinfo(host: str | bytes | None, *args: Any, **kwargs: Any) -> Any:
        check(host)
        results = real_getaddrinfo(host, *args, **kwargs)
        resolved.update(str(address[0]) for *_, address in results)
        return results

    def checked(real_connect: Callable[..., Any]) -> Callable[..., Any]:
        def connect(self: socket.socket, address: Any) -> Any:
            if self.family in (socket.AF_INET, socket.AF_INET6):
                check(address[0])
            return real_connect(self, address)

        return connect

    patch.setattr(socket, "getaddrinfo", getaddrinfo)
    patch.setattr(socket.socket, "connect", checked(socket.socket.connect))
    patch.setattr(socket.socket, "connect_ex", checked(socket.socket.connect_ex))
    # A proxy on loopback would be a way out.
    for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
        patch.delenv(name)


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
