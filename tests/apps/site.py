"""One small page on loopback, which keeps what is posted to it. `?status=` and `?delay=` shape an answer."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HEAD = """<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width">
<style>body { font: 16px sans-serif; margin: 0 } li { padding: 12px; list-style: none } ul { padding: 0 }
footer { position: fixed; bottom: 0 } button, input { font-size: 16px; padding: 8px }</style>
<script>const post = (url, body = "") => fetch(url, {method: "POST", body})</script>"""


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.page, self.posts = "", []
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        time.sleep(float(query.get("delay", 0)))
        with suppress(ConnectionError):
            self.send_response(int(query.get("status", 200)))
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((HEAD + self.server.page).encode())

    def log_message(self, *_):
        pass
