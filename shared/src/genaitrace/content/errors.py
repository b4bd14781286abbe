"""The words of a failure, which may quote both content and credentials."""

import traceback

from genaitrace.content import credentials
from genaitrace.content.marks import LONGEST_SECRET, UNFINISHED, room_for


def message_of(error: BaseException | None, reported: str | None, sent: list[str], limit: int) -> str:
    try:
        text = reported or "" if error is None else str(error)
    except Exception:
        return ""
    return _without_credentials(text, sent, limit)


def stack_trace_of(error: BaseException, sent: list[str], limit: int) -> str:
    try:
        text = "".join(traceback.format_exception(error))
    except Exception:
        return ""
    return _without_credentials(text, sent, limit)


def _without_credentials(text: str, sent: list[str], limit: int) -> str:
    room = room_for(limit) + LONGEST_SECRET
    masked = credentials.masked_error(text[:room], sent)
    return masked if len(text) <= room else masked[:-LONGEST_SECRET] + UNFINISHED
