"""A loopback proxy in front of PostgreSQL, which misbehaves on demand."""

import asyncio
import contextlib
import threading


class Wire:
    """`mischief(upstream, data)` is asked about each piece, and gives an action below, other bytes, or None."""

    # Drop the piece and the connection; pass the piece on and then drop the connection; pass nothing on any more.
    CUT, CUT_AFTER, STALL, FRAGMENT, DELAY = range(5)

    def __init__(self, target_port):
        self.mischief = lambda upstream, data: None
        self._target_port = target_port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._writers = set()
        self._silent = set()

    def __enter__(self):
        self._listener = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.port = self._listener.sockets[0].getsockname()[1]
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result(10)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def once(self, action, upstream, marker):
        """Acts on the next piece that goes that way and has the marker."""

        def mischief(direction, data):
            if direction != upstream or marker not in data:
                return None
            self.mischief = lambda *_: None
            self.acted = True
            return action

        self.acted = False
        self.mischief = mischief

    def silence(self):
        """The connections that are open pass nothing on any more, as when a firewall has forgotten them."""
        self._silent |= self._writers

    async def _close(self):
        self._listener.close()
        for writer in list(self._writers):
            writer.transport.abort()
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}), return_exceptions=True)

    async def _serve(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
        self._writers |= {client_writer, server_writer}
        await asyncio.gather(
            self._relay(True, client_reader, server_writer, client_writer),
            self._relay(False, server_reader, client_writer, server_writer),
        )
        self._writers -= {client_writer, server_writer}

    async def _relay(self, upstream, reader, writer, back):
        stalled = False
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                action = self.mischief(upstream, data)
                data = action if isinstance(action, bytes) else data
                stalled = stalled or action == self.STALL or writer in self._silent
                if action == self.CUT:
                    break
                if action == self.CUT_AFTER:
                    back.transport.abort()
                step = 1 + len(data) // 5 if action == self.FRAGMENT else len(data)
                for start in range(0, 0 if stalled else len(data), step):
                    if action in (self.FRAGMENT, self.DELAY):
                        await asyncio.sleep(0.001 if action == self.FRAGMENT else 0.03)
                    writer.write(data[start : start + step])
                await writer.drain()
        writer.close()
        back.close()
