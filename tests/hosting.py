"""A download host on loopback."""

import io
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def archive(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        host = self.server
        host.requests.append(self.headers)
        if (data := host.files.get(self.path[1:])) is None:
            return self.send_error(404)
        if isinstance(mishap := host.mishaps.pop(0) if host.mishaps else None, tuple):
            return self.reply(*mishap)
        version = f'"{zlib.crc32(data)}"'
        resumes = host.resumes and "Range" in self.headers
        if resumes := resumes and self.headers.get("If-Range", version) == version:
            data = data[int(self.headers["Range"].strip("bytes=-")) :]
        self.reply(206 if resumes else 200, {"Content-Length": len(data), "ETag": version})
        data = data[: len(data) // 2] if mishap == "cut" else data
        host.sent += len(data)
        return self.wfile.write(data)


class Host(ThreadingHTTPServer):
    """Serves `files`. Each of `mishaps` spoils one request: "cut", or a status with headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.mishaps, self.resumes = {}, [], True
        self.requests, self.sent = [], 0
