"""Stand-ins for the download hosts and the package index, on a loopback server."""

import dataclasses
import hashlib
import io
import os
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

from motrellis.core.downloads import catalogue

WHEEL_NAME = "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
_WHEEL_INFO = "mediapipe-0.10.21.dist-info"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Hosts(ThreadingHTTPServer):
    """`files` maps paths to bytes; those in `broken` stop half-way; anything else is a 404."""

    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.broken, self.requests = {}, set(), []
        self._monkeypatch = monkeypatch

    def offer(self, key, content):
        """Serve one of `catalogue.ADDRESSES`, and return its path."""
        path = catalogue.ADDRESSES[key].removeprefix(self.address)
        self.files[path] = content
        return path

    def offer_wheel(self, files, pinned=True):
        information = {
            f"{_WHEEL_INFO}/METADATA": "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n",
            f"{_WHEEL_INFO}/WHEEL": "Wheel-Version: 1.0\nTag: cp311-cp311-manylinux_2_28_x86_64\n",
        }
        wheel = self.files[f"/{WHEEL_NAME}"] = zipped(files | information)
        self.files["/simple/mediapipe/"] = f'<!DOCTYPE html><a href="/{WHEEL_NAME}">{WHEEL_NAME}</a>'.encode()
        if pinned:
            pin = dataclasses.replace(catalogue.MEDIAPIPE_WHEEL, sha256=hashlib.sha256(wheel).hexdigest())
            self._monkeypatch.setattr(catalogue, "MEDIAPIPE_WHEEL", pin)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header(
            "Content-Type", "text/html" if self.path.endswith("/") else "application/octet-stream"
        )
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if self.path in self.server.broken else content)

    def log_message(self, *arguments):
        pass


@contextmanager
def loopback_hosts(monkeypatch, cache_folder):
    """Within this, every download and pip go to the server, and nothing is downloaded yet."""
    with Hosts(monkeypatch) as hosts:
        for key, address in catalogue.ADDRESSES.items():
            monkeypatch.setitem(catalogue.ADDRESSES, key, f"{hosts.address}/{PurePosixPath(address).name}")
        for variable in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(variable)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"{hosts.address}/simple")
        monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(cache_folder))
        monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
        thread = threading.Thread(target=hosts.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield hosts
        finally:
            hosts.shutdown()
            thread.join()
