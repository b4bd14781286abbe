"""An HTTP server on loopback that answers each request with the next scripted reply."""

import json
import socket
import socketserver
import struct
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler

from tests.kit.replies import RESET, STALL, Delay, Ending, json_reply

SERVER_NAME = "scripted"


@dataclass
class Request:
    method: str
    path: str  # With the query.
    headers: Message  # Names ignore case.
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host, self.port = self.server_address
        self.url = f"http://{self.host}:{self.port}"
        self.requests = []
        self.unexpected = []
        self.replies = deque()
        self.stopping = threading.Event()
        self._fallback = None
        self._lock = threading.Lock()
        self._connections = []
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def queue(self, *replies):
        """Answer the next requests with these, in order: a `Reply`, a dict for JSON, or a function of the request."""
        self.replies.extend(replies)

    def always(self, reply):
        """Answer with this whenever the queue is empty."""
        self._fallback = reply

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self.replies.popleft() if self.replies else self._fallback
        if reply is None:
            self.unexpected.append(f"{request.method} {request.path}")
            # No SDK retries this status.
            return json_reply({"error": {"message": "The test queued no reply for this request."}}, status=418)
        reply = reply(request) if callable(reply) else reply
        return json_reply(reply) if isinstance(reply, dict | list) else reply

    def _accept(self):
        # `serve_forever` polls, which would add its interval to every test.
        while True:
            connection, address = self.get_request()
            self._connections.append(connection)
            if self.stopping.is_set():
                return
            self.process_request(connection, address)

    def server_close(self):
        self.stopping.set()
        socket.create_connection(self.server_address).close()
        self._thread.join()
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            connection.close()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def version_string(self):
        return SERVER_NAME

    def handle(self):
        with suppress(OSError):  # Clients hang up on purpose.
            super().handle()

    def respond(self):
        reply = self.server.answer(Request(self.command, self.path, self.headers, self._read_body()))
        for step in reply.before:
            self._take(step)
        steps = _gzipped(reply.steps) if reply.gzip else reply.steps
        self._send_head(reply, length=sum(len(step) for step in steps if isinstance(step, bytes)))
        for step in steps:
            if not isinstance(step, bytes):
                self._take(step)
            elif step:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(step), step) if reply.chunked else step)
        if reply.chunked:
            self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def _read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def _send_head(self, reply, length):
        headers = {"server": SERVER_NAME, "content-type": reply.content_type}
        headers |= {"transfer-encoding": "chunked"} if reply.chunked else {"content-length": length}
        headers |= {"content-encoding": "gzip"} if reply.gzip else {}
        headers |= {name.lower(): value for name, value in reply.headers.items()}
        self.send_response_only(reply.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _take(self, step):
        if isinstance(step, Delay):
            self.server.stopping.wait(step.seconds)
        elif isinstance(step, threading.Event):
            while not (step.wait(0.05) or self.server.stopping.is_set()):
                pass
        elif isinstance(step, Ending):
            self._end(step)
        else:
            step()

    def _end(self, ending):
        if ending is STALL:
            self.server.stopping.wait()
        elif ending is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()
        raise ConnectionAbortedError


def _gzipped(steps):
    """Each piece is flushed, so that a client can decode it on arrival."""
    gzip = zlib.compressobj(wbits=31)
    pieces = [
        gzip.compress(step) + gzip.flush(zlib.Z_SYNC_FLUSH) if isinstance(step, bytes) else step for step in steps
    ]
    return [*pieces, gzip.flush()]
