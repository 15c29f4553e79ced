"""Download a corpus or a noise into the cache that projects share.

Several projects may want one at once, so it keeps a lock and a receipt in place of a job's record.
"""

import json
import random
import sys
import time
from pathlib import Path

from streamfuse.corpus.download import download
from streamfuse.corpus.origins import RECEIPT_FILE, Download, Receipt, audio_bytes, is_whole
from streamfuse.errors import ERROR_MARK, InputError, in_plain_words
from streamfuse.storage.files import PARTIAL, atomically, remove
from streamfuse.storage.lock import InUse, exclusive
from streamfuse.storage.values import typed, write_value

POLL_S = 2


def _fetch(wanted: Download, final: Path) -> None:
    setting = f"noises.{wanted.name}.path" if wanted.is_noise else "the experiment's corpus.path"
    transfers = final.with_name(f"{final.name}.unfinished")
    for draft in final.parent.glob(f".{final.name}.*{PARTIAL}"):
        remove(draft)
    with atomically(final) as folder:
        url = download(wanted.origins, wanted.is_noise, folder, transfers, setting)
        write_value(folder / RECEIPT_FILE, Receipt(url, audio_bytes(folder)))
        # Re-runs take a download to be what its source says, so it must not invite edits.
        for path in folder.rglob("*.wav"):
            path.chmod(0o444)
    remove(transfers)


def run(wanted: Download, receipt: Path) -> None:
    """If another project is fetching the same files, wait for it and use its copy."""
    folder = receipt.parent
    while True:
        try:
            with exclusive(folder.parent / ".running" / folder.name):
                if not is_whole(folder):
                    _fetch(wanted, folder)
                return
        except InUse:
            time.sleep(random.uniform(0, POLL_S))  # unevenly, or two would keep colliding


if __name__ == "__main__":
    try:
        run(typed(json.loads(sys.argv[1]), Download), Path(sys.argv[2]))
    except (InputError, OSError) as error:
        print(ERROR_MARK + in_plain_words(error))  # to the log; the console has the progress bar
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
