"""A TCP proxy on loopback, which can drop idle connections or stall all of them."""

import select
import socket
import threading
import time
from contextlib import suppress


class Proxy:
    def __init__(self, target_port, idle_seconds=3600):
        self._target, self.idle_seconds = ("127.0.0.1", target_port), idle_seconds
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._stalled_before = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def stall(self):
        self._stalled_before = float("inf")

    def heal(self):
        """New connections work. Those that were stalled stay so, as after a failover."""
        self._stalled_before = time.monotonic()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        opened = time.monotonic()
        with suppress(OSError), client, socket.create_connection(self._target) as server:
            peers = {client: server, server: client}
            for each in peers:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while ready := select.select(list(peers), [], [], self.idle_seconds)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                if opened > self._stalled_before:
                    peers[ready[0]].sendall(data)
