"""Download a corpus or a noise into the cache that projects share."""

import random
import time

from streamfuse.arrays import Json
from streamfuse.corpus.download import download
from streamfuse.steps.context import Context
from streamfuse.storage.files import PARTIAL, atomically, audio_bytes, remove, write_json
from streamfuse.storage.lock import InUse, exclusive

SHOWS_PROGRESS = True  # on the console, so its stderr does not go to the log
MAY_USE_NETWORK = True
POLL_S = 2


def _download(job: Context, sources: list[Json], is_noise: bool, setting: str) -> None:
    final = job.output.parent
    transfers = final.with_name(f"{final.name}.unfinished")
    for draft in final.parent.glob(f".{final.name}.*{PARTIAL}"):
        remove(draft)
    with atomically(final) as folder:
        url = download(sources, is_noise, folder, transfers, setting)
        write_json(folder / job.output.name, {"url": url, "bytes": audio_bytes(folder)})
        # Re-runs take a download to be what its source says, so it must not invite edits.
        for path in folder.rglob("*.wav"):
            path.chmod(0o444)
    remove(transfers)


def run(job: Context, sources: list[Json], is_noise: bool, setting: str) -> None:
    """If another project is fetching the same files, wait for it and use its copy."""
    while True:
        try:
            with exclusive(job.output.parents[1] / ".running" / job.output.parent.name):
                if not job.output.exists():
                    _download(job, sources, is_noise, setting)
                return
        except InUse:
            time.sleep(random.uniform(0, POLL_S))  # unevenly, or two would keep colliding
