"""Calls on a client that has middleware, which may answer from a cache or send the model several requests.

Such a call has no span of its own. Each request that leaves the chain gets one, which covers its retries too.
"""

from copy import copy
from time import time_ns
from types import TracebackType
from typing import Any, NamedTuple, Self

from opentelemetry.context import Context, get_current

from genaitrace import names
from genaitrace.hooks.api_client import body_field
from genaitrace.hooks.exchange import Exchange


class _Failure(NamedTuple):
    exchange: Exchange
    error: BaseException
    at: int


class Turn:
    """One call of the application's. `with turn:` covers the SDK's `request`, which a stream's requests can outlast."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting = False
        self._failures: list[_Failure] = []

    def marked(self, options: Any, key: str) -> Any:
        """Options that lead back here. Middleware copies them for each request, this entry included."""
        options = copy(options)
        vars(options)[key] = self
        return options

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __enter__(self) -> None:
        self._waiting = True

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._waiting = False
        if error is not None and kind is not GeneratorExit and self._failures:
            self._failures.pop().exchange.end(error)
        self._give_up()

    @property
    def context(self) -> Context:
        """A request made while the application reads the stream still belongs where the call was made."""
        return get_current() if self._waiting else self._context

    def failed(self, exchange: Exchange, error: BaseException) -> None:
        """Keep a failed request's span open while a retry may still come."""
        self._failures.append(_Failure(exchange, error, time_ns()))
        if not self._waiting:
            self._give_up()

    def retried(self, options: Any) -> Exchange | None:
        """The failed exchange that a request repeats. One that turns to another model is a new request."""
        if self._failures:
            model = self._failures[-1].exchange.attributes.get(names.REQUEST_MODEL)
            if model == body_field(options, "model"):
                return self._failures.pop().exchange
            self._give_up()
        return None

    def _give_up(self) -> None:
        while self._failures:
            exchange, error, at = self._failures.pop()
            exchange.finish(error, False, at)


class Attempt:
    """One trip to the provider from the end of the chain, with its exchange's span current."""

    def __init__(self, turn: Turn, exchange: Exchange) -> None:
        self._turn = turn
        self.exchange = exchange

    def __enter__(self) -> None:
        self.exchange.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, Exception):
            self.exchange.__exit__(None, None, None)
            self._turn.failed(self.exchange, error)
        else:
            self.exchange.__exit__(kind, error, traceback)

    def answered(self, client: Any, response: Any, stream: bool, key: str) -> None:
        if response.is_success:
            self.exchange.answered(response, stream, key)
            self.exchange.handed_over()
        else:
            # The error that the SDK would raise for this status, in case middleware recovers and nothing is raised.
            error = client._make_status_error(f"Error code: {response.status_code}", body=None, response=response)
            self._turn.failed(self.exchange, error)
