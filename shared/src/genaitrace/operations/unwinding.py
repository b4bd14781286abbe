"""Leaves a stretch of work that has raised, which the collector may have brought about from anywhere."""

from contextvars import Token

from opentelemetry.context import Context, detach


def unwound(token: Token[Context], error: BaseException) -> bool:
    """Detach `token` and return true, unless a suspended coroutine is being closed where the token means nothing.

    That shows as `GeneratorExit`, or as whatever the code inside raised when it met one.
    """
    if isinstance(error, GeneratorExit):
        return False
    if not isinstance(token, Token):  # OpenTelemetry's context can be given another implementation.
        detach(token)
        return True
    try:
        token.var.reset(token)  # `detach` would log the error.
    except ValueError:
        return False
    return True
