"""Tells which failed requests cannot have been billed."""

# By name, since the SDK may use httpx, httpx2, aiohttp or requests, and google-auth signs in before any of them.
_BEFORE_SENDING = frozenset(
    {"ConnectError", "ConnectTimeout", "PoolTimeout", "ProxyError", "ClientConnectorError", "RefreshError"}
)


def never_sent(error: BaseException | None) -> bool:
    causes = (error, error and error.__cause__)
    return any(kind.__name__ in _BEFORE_SENDING for cause in causes for kind in type(cause).__mro__)
