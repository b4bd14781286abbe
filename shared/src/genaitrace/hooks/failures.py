"""Tells which failed requests cannot have been billed."""

# By name, since an SDK may use httpx, httpx2 or aiohttp, and google-auth signs in before any of them.
_BEFORE_SENDING = frozenset(
    {
        *("ConnectError", "ConnectTimeout", "PoolTimeout", "ProxyError", "UnsupportedProtocol"),
        *("ClientConnectorError", "ConnectionTimeoutError"),
        *("DefaultCredentialsError", "RefreshError"),
    }
)


def never_sent(error: BaseException) -> bool:
    return any(kind.__name__ in _BEFORE_SENDING for cause in (error, error.__cause__) for kind in type(cause).__mro__)
