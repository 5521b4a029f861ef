"""A release with a stand-in bundle, in this process or, run as a script, in one that can die.

The script takes a folder and a JSON object: the arguments of `release`, and optionally
  fault, at   "kill" or "full" at that step, counting every system call that changes the disk
  file_limit  RLIMIT_FSIZE in bytes
  peers       wait in `prepare` until this many processes have got there
  user        a user id to switch to
It prints the steps it took and exits with 0, or with 3 after a DptextError.

With no arguments it forks one such process for each [folder, options] line on stdin, which spares
hundreds of interpreter start-ups, and answers each with [exit code, stdout, stderr].
"""

import errno
import json
import os
import resource
import signal
import stat
import sys
import tempfile
import time
import uuid
from dataclasses import asdict
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger.transaction import Request, publish

REFUSED = 3


def noisy_bundle(totals):
    """Every file carries the same fresh noise, so a mix of two bundles shows."""
    noise = uuid.uuid4().hex
    return {
        "privacy.json": json.dumps({"noise": noise, **asdict(totals)}).encode(),
        "top_words.csv": noise.encode() * 200,
    }


def release(folder, epsilon=0.1, *, name="hotel", data="a", **options):
    request = Request(
        dataset=name,
        fingerprints=tuple(options.pop("fingerprints", [f"file-{data}"])),
        content=f"content-{data}",
        settings=options.pop("settings", {"unit": "author"}),
        epsilon=epsilon,
        delta=options.pop("delta", 1e-6),
    )
    ledger = folder / options.pop("ledger", "books/ledger.json")
    out = folder / options.pop("out", "out")
    defaults = {"budget": 1, "delta_budget": None, "prepare": lambda: noisy_bundle}
    return publish(ledger, request, out=out, **(defaults | options))


class Faults:
    def __init__(self, fault, at):
        self.fault, self.at, self.steps = fault, at, []

    def step(self, name, partly=lambda: None):
        self.steps.append(name)
        if self.at is None or len(self.steps) <= self.at:
            return
        if self.fault == "kill":
            partly()
            os.kill(os.getpid(), signal.SIGKILL)
        if name not in ("draw", "unlink", "rmdir"):  # A full disk stays full, but can delete.
            partly()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def watch(self, name):
        real = getattr(os, name)

        def watched(*args, **kwargs):
            if name == "write":
                self.step(name, lambda: real(args[0], args[1][: len(args[1]) // 2]))
            elif name == "fsync":
                is_folder = stat.S_ISDIR(os.fstat(args[0]).st_mode)
                self.step("fsync folder" if is_folder else "fsync file")
            elif name == "replace":
                self.step(f"replace {Path(args[1]).suffix}")
            else:
                self.step(name)
            return real(*args, **kwargs)

        setattr(os, name, watched)


def main(folder, options):
    faults = Faults(options.pop("fault", None), options.pop("at", None))
    peers = options.pop("peers", 0)
    if limit := options.pop("file_limit", None):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    if user := options.pop("user", None):
        os.setuid(user)

    def draw(totals):
        faults.step("draw")
        return noisy_bundle(totals)

    def prepare():
        if peers:
            (folder / f"{os.getpid()}.ready").touch()
            while len(list(folder.glob("*.ready"))) < peers:
                time.sleep(0.01)
        return draw

    for name in ("write", "fsync", "replace", "rename", "mkdir", "unlink", "rmdir"):
        faults.watch(name)
    try:
        release(folder, prepare=prepare, **options)
    except DptextError as error:
        print(error, file=sys.stderr)
        return REFUSED
    finally:
        print(json.dumps(faults.steps))
    return 0


def serve():
    for line in sys.stdin:
        folder, options = json.loads(line)
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            child = os.fork()
            if child == 0:
                os.dup2(stdout.fileno(), 1)
                os.dup2(stderr.fileno(), 2)
                code = main(Path(folder), options)
                sys.stdout.flush()
                os._exit(code)
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            stdout.seek(0)
            stderr.seek(0)
            print(json.dumps([code, stdout.read(), stderr.read()]), flush=True)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), json.loads(sys.argv[2])) if sys.argv[1:] else serve())
