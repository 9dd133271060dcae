"""The server's end of an HTTP/2 connection, scripted frame by frame.

It sits on hyperframe and hpack because h2's state machine refuses what real
servers do daily, such as finishing a response after GOAWAY.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import hpack
from h2.errors import ErrorCodes
from h2.settings import SettingCodes
from hyperframe import frame as frames

from .check import expect
from .request import Request
from .wire import Wire

Fields = Sequence[tuple[str, str]]

_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_DEFAULT_WINDOW = 65535
_FRAME_SIZE = 16384
_HTTP1_ONLY = {"connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade"}


class Http2:
    def __init__(self, wire: Wire, record: list[Request], settings: Mapping[int, int]) -> None:
        self.wire = wire
        self.replenish = True  # whether to return flow-control credit for request bodies
        self.pings_answered = 0
        self._record = record
        self._encoder = hpack.Encoder()
        self._decoder = hpack.Decoder()
        self._arrivals: deque[Request] = deque()
        self._uploading: dict[int, Request] = {}
        self._open: set[int] = set()
        self._stream_limit = settings.get(SettingCodes.MAX_CONCURRENT_STREAMS)
        self._limit_acknowledged = False
        self._initial_window = _DEFAULT_WINDOW
        self._credit: dict[int, int] = {0: 0}  # window updates minus bytes sent, by stream
        self.send_settings(settings)
        expect(wire.read(len(_PREFACE)) == _PREFACE, "the client did not speak HTTP/2")

    def __iter__(self) -> Iterator[Request]:
        while True:
            yield self.read_request()

    def read_request(self) -> Request:
        request = self.read_head()
        self.read_body(request)
        return request

    def read_head(self) -> Request:
        while not self._arrivals:
            self.read_frame()
        return self._arrivals.popleft()

    def read_body(self, request: Request) -> None:
        while request.stream in self._uploading:
            self.read_frame()

    def read_burst(self, quiet: float = 0.1) -> list[Request]:
        """One request, and all that follow until the client pauses for `quiet` seconds."""
        burst = [self.read_request()]
        while self.wire.has_input(within=quiet):
            self.read_frame()
        while self._arrivals:
            burst.append(self.read_request())
        return burst

    def respond(
        self, request: Request, body: bytes, fields: Fields = (), status: int = 200
    ) -> None:
        self.send_head(request, [*fields, ("content-length", str(len(body)))], status)
        self.send_data(request, body, end=True)

    def echo_targets(self) -> None:
        """Answer every further request with its own target."""
        for request in self:
            self.respond(request, request.target.encode())

    def send_head(
        self, request: Request, fields: Fields = (), status: int = 200, *, end: bool = False
    ) -> None:
        self._send_fields(request.stream, [(":status", str(status)), *fields], end=end)
        if end:
            self._open.discard(request.stream)

    def send_trailers(self, request: Request, fields: Fields) -> None:
        self._send_fields(request.stream, fields, end=True)
        self._open.discard(request.stream)

    def send_data(self, request: Request, data: bytes, *, end: bool = False) -> None:
        """Send within the client's windows, waiting for credit when they are shut."""
        stream, rest = request.stream, memoryview(data)
        while stream in self._open:
            room = min(_FRAME_SIZE, self._window(0), self._window(stream))
            if rest and room <= 0:
                self.read_frame()
                continue
            piece, rest = bytes(rest[:room]), rest[room:]
            self._credit[0] -= len(piece)
            self._credit[stream] -= len(piece)
            flags = ["END_STREAM"] if end and not rest else []
            self.send_frame(frames.DataFrame(stream, piece, flags=flags))
            if not rest:
                break
        if end:
            self._open.discard(stream)

    def reset(self, request: Request, code: ErrorCodes) -> None:
        self._forget(request.stream)
        self.send_frame(frames.RstStreamFrame(request.stream, code))

    def go_away(self, last_stream: int, code: ErrorCodes = ErrorCodes.NO_ERROR) -> None:
        self.send_frame(frames.GoAwayFrame(0, last_stream, code))

    def ping(self) -> None:
        self.send_frame(frames.PingFrame(0, b"anybody?"))

    def grant(self, stream: int, amount: int) -> None:
        self.send_frame(frames.WindowUpdateFrame(stream, amount))

    def send_settings(self, settings: Mapping[int, int]) -> None:
        self.send_frame(frames.SettingsFrame(0, dict(settings)))

    def send_frame(self, frame: frames.Frame) -> None:
        self.wire.send(frame.serialize())

    def read_frame(self) -> None:
        """Take in one frame and do the housekeeping it calls for."""
        match frame := self._next_frame():
            case frames.HeadersFrame():
                self._on_headers(frame)
            case frames.DataFrame():
                self._on_data(frame)
            case frames.SettingsFrame() if "ACK" in frame.flags:
                self._limit_acknowledged = True
            case frames.SettingsFrame():
                self._initial_window = frame.settings.get(
                    SettingCodes.INITIAL_WINDOW_SIZE, self._initial_window
                )
                self.send_frame(frames.SettingsFrame(0, flags=["ACK"]))
            case frames.PingFrame() if "ACK" in frame.flags:
                self.pings_answered += 1
            case frames.PingFrame():
                self.send_frame(frames.PingFrame(0, frame.opaque_data, flags=["ACK"]))
            case frames.WindowUpdateFrame() if frame.stream_id in self._credit:
                self._credit[frame.stream_id] += frame.window_increment
            case frames.RstStreamFrame():
                self._forget(frame.stream_id)

    def _next_frame(self) -> frames.Frame:
        frame, length = frames.Frame.parse_frame_header(memoryview(self.wire.read(9)))
        frame.parse_body(memoryview(self.wire.read(length)))
        return frame

    def _on_headers(self, first: frames.HeadersFrame) -> None:
        last, block = first, first.data
        while "END_HEADERS" not in last.flags:
            last = self._next_frame()
            block += last.data
        fields = list(self._decoder.decode(block))
        for name, _ in fields:
            expect(name == name.lower() and name not in _HTTP1_ONLY, f"{name!r} sent over HTTP/2")
        named, stream = dict(fields), first.stream_id
        request = Request(named[":method"], named[":path"], fields, self.wire.number, stream)
        if self._stream_limit is not None and len(self._open) >= self._stream_limit:
            expect(not self._limit_acknowledged, "exceeded a stream limit it had acknowledged")
            self.reset(request, ErrorCodes.REFUSED_STREAM)
            return
        self._open.add(stream)
        self._credit[stream] = 0
        if "END_STREAM" not in first.flags:
            self._uploading[stream] = request
        self._record.append(request)
        self._arrivals.append(request)

    def _on_data(self, frame: frames.DataFrame) -> None:
        stream, size = frame.stream_id, frame.flow_controlled_length
        if stream in self._uploading:
            self._uploading[stream].body += frame.data
        if "END_STREAM" in frame.flags:
            self._uploading.pop(stream, None)
        if self.replenish and size:
            self.grant(0, size)
            if stream in self._uploading:
                self.grant(stream, size)

    def _send_fields(self, stream: int, fields: Fields, *, end: bool) -> None:
        block = self._encoder.encode(fields, huffman=False)
        flags = ["END_STREAM"] if end else []
        run = [frames.HeadersFrame(stream, block[:_FRAME_SIZE], flags=flags)]
        for start in range(_FRAME_SIZE, len(block), _FRAME_SIZE):
            run.append(frames.ContinuationFrame(stream, block[start : start + _FRAME_SIZE]))
        run[-1].flags.add("END_HEADERS")
        self.wire.send(b"".join(frame.serialize() for frame in run))

    def _window(self, stream: int) -> int:
        return (self._initial_window if stream else _DEFAULT_WINDOW) + self._credit[stream]

    def _forget(self, stream: int) -> None:
        self._open.discard(stream)
        self._uploading.pop(stream, None)
