"""Download a corpus or a noise into the cache that projects share."""

import time

from streamfuse.arrays import Json
from streamfuse.corpus.download import download
from streamfuse.steps.context import Context
from streamfuse.storage.files import PARTIAL, atomically, remove, write_json

SHOWS_PROGRESS = True  # on the console, so its stderr does not go to the log
ABANDONED_S = 86400  # a younger draft may be another project's download


def run(job: Context, sources: list[Json], is_noise: bool, setting: str) -> None:
    for draft in job.output.parents[1].glob(f".*{PARTIAL}"):
        if time.time() - draft.stat().st_mtime > ABANDONED_S:
            remove(draft)
    with atomically(job.output.parent) as folder:
        write_json(folder / job.output.name, {"url": download(sources, is_noise, folder, setting)})
        # Re-runs take a download to be what its source says, so it must not invite edits.
        for path in folder.rglob("*.wav"):
            path.chmod(0o444)
