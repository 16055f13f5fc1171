"""A loopback proxy that puts the database a round trip of 2 ms away."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Iterator

DELAY = 0.002


def relay(source: socket.socket, sink: socket.socket, delay: float) -> None:
    pieces: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def deliver() -> None:
        with contextlib.suppress(OSError):
            for due, piece in iter(pieces.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_WR)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=deliver, daemon=True).start()
    with contextlib.suppress(OSError):
        while piece := source.recv(1 << 18):
            pieces.put((time.monotonic() + delay, piece))
    pieces.put((0, b""))


@contextlib.contextmanager
def distant(port: int) -> Iterator[int]:
    """Gives the port to connect to."""

    def accept() -> None:
        with contextlib.suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for way in (client, server, DELAY), (server, client, 0):
                    threading.Thread(target=relay, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]
