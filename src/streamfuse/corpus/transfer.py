"""One attempt at an HTTP transfer, which goes on from where the last one stopped."""

from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from importlib import metadata
from pathlib import Path

import requests
import urllib3
from tqdm import tqdm

TIMEOUT_S = 60
CHUNK_BYTES = 1 << 20
# Zenodo refuses clients that do not name themselves, and answers 403 when it throttles.
USER_AGENT = f"streamfuse/{metadata.version('streamfuse')} (speech recognition research)"
MAY_PASS = {HTTPStatus.FORBIDDEN, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}


class Interrupted(Exception):
    """A failure that waiting may cure. `wait_s` is how long the host asked to be left alone."""

    def __init__(self, cause: str, wait_s: float = 0) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _raise_if_refused(response: requests.Response) -> None:
    if response.ok:
        return
    answer = f"the host answered {response.status_code} {response.reason}"
    if response.status_code not in MAY_PASS and response.status_code < 500:
        raise ValueError(answer)
    try:
        wait_s = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        wait_s = 0
    raise Interrupted(answer, wait_s)


def _chunks(response: requests.Response, start: int) -> Iterator[bytes]:
    length = int(response.headers.get("Content-Length", 0))
    total = start + length if length else None
    with tqdm(total=total, initial=start, unit="B", unit_scale=True) as bar:
        # Unlike `iter_content`, `read1` hands over the bytes that came just before a cut.
        for chunk in iter(partial(response.raw.read1, CHUNK_BYTES, decode_content=True), b""):
            bar.update(len(chunk))
            yield chunk


def _attempt(url: str, part: Path) -> bool:
    headers, start = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}, size_of(part)
    version = part.with_suffix(".etag")
    if start:
        headers["Range"] = f"bytes={start}-"
        if size_of(version):  # if the file has changed since, the host sends all of it
            headers["If-Range"] = version.read_text(encoding="latin-1")
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
        if start and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return True  # nothing was missing
        _raise_if_refused(response)
        resumes = response.status_code == HTTPStatus.PARTIAL_CONTENT
        if start and not resumes and "text/html" in response.headers.get("Content-Type", ""):
            raise Interrupted("the host sent a web page instead of the file")
        with part.open("ab" if resumes else "wb") as file:
            tag = response.headers.get("ETag", "")
            # Hosts answer a weak tag in If-Range by sending everything again.
            version.write_text("" if tag.startswith("W/") else tag, encoding="latin-1")
            file.writelines(_chunks(response, start if resumes else 0))
        return "Content-Length" in response.headers or response.raw.chunked


def transfer(url: str, part: Path) -> bool:
    """Complete the file `part`. False if the host gave no length, so that a cut would not show.

    A ValueError is a failure that waiting will not cure.
    """
    try:
        return _attempt(url, part)
    except requests.exceptions.SSLError as error:
        raise Interrupted(f"no secure connection could be made: {error}") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise Interrupted("the host could not be reached") from error
    except requests.RequestException as error:
        raise ValueError(error) from error
    except urllib3.exceptions.HTTPError as error:
        raise Interrupted(f"the transfer broke off after {size_of(part):,} bytes") from error
