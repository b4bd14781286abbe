"""Every operation of every package, with a different marker in each position that can hold content.

A scenario takes a `Story`. Its markers are named `story.KIND.position`, and the kind says where they may be recorded.
"""

import base64
from functools import cache

from tests.kit.replies import json_reply


class _Markers:
    def __init__(self, kind, made):
        self._kind, self._made = kind, made

    def __getattr__(self, position):
        marker = f"zq_{self._kind}_{position}_qz"
        self._made[marker] = self._kind
        return marker


@cache
def _image(size):
    return b"\x89PNG" + b"pixels" * (size // 6)


class Story:
    KINDS = ("said", "variable", "agent", "local", "judged", "error", "never")

    def __init__(self, server, fails=False, image_size=60):
        self.server, self.fails = server, fails
        self.made = {}
        self.read = list
        """What a scenario does with its stream."""
        self.image = _image(image_size)
        for kind in self.KINDS:
            setattr(self, kind, _Markers(kind, self.made))

    @property
    def image_base64(self):
        return base64.b64encode(self.image).decode()

    @property
    def image_url(self):
        return f"data:image/png;base64,{self.image_base64}"

    @property
    def signed_url(self):
        return f"https://ada:{self.never.password}@example.org/{self.said.path}.png?sig={self.never.signature}"

    def replies(self, *makers, key=""):
        """Queue replies, which are made only if they will be sent; or else a refusal that quotes the request."""
        if not self.fails:
            self.server.queue(*(make() for make in makers))
            return
        text = f"Cannot take {self.error.echo} from {key}"
        body = {"type": "error", "message": text, "error": {"type": "invalid", "code": 400, "message": text}}
        self.server.queue(json_reply(body, status=400, headers={"x-amzn-errortype": "ValidationException"}))

    def maybe_fail(self):
        if self.fails:
            raise ValueError(self.error.raised)
