"""A job's command. It hands the job to the run's worker, or without one does the job itself.

Every job starts it, so it runs without `site` and imports almost nothing.
"""

import marshal
import os
import sys
from _socket import AF_UNIX, SCM_RIGHTS, SOL_SOCKET, socket

ADDRESS_VARIABLE, DONE = "STREAMFUSE_WORKER", b"done"
ALONE = [sys.executable, "-P", "-m", "streamfuse.pipeline.runner"]


def main() -> bool:
    worker = socket(AF_UNIX)
    try:
        worker.connect(os.environ[ADDRESS_VARIABLE])
    except KeyError, OSError:
        os.execv(sys.executable, [*ALONE, *sys.argv[1:]])
    streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in (1, 2))
    worker.sendmsg([b"\0"], [(SOL_SOCKET, SCM_RIGHTS, streams)])
    worker.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ))))
    return b"".join(iter(lambda: worker.recv(len(DONE)), b"")) == DONE


if __name__ == "__main__":
    try:
        sys.exit(not main())
    except KeyboardInterrupt, ConnectionError:
        sys.exit(1)
