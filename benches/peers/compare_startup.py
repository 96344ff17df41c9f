#!/usr/bin/env python3
"""Times start to first frame for downhill and rustlings, in turn, in an 80x24 pseudo-terminal.

    cargo build --release && python3 benches/peers/compare_startup.py RUSTLINGS_FOLDER

RUSTLINGS_FOLDER was made by `rustlings init`, and rustlings has been run in it once: n to pass the first exercise, then q.
"""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

DOWNHILL = Path(__file__).resolve().parents[2] / "target/release/downhill"
RUNS = 31
# What a dark terminal says when asked for its background.
QUERY, REPLY = b"\x1b]11;?", b"\x1b]11;rgb:1e1e/1e1e/1e1e\x07"


def times_to(texts, command, **options):
    """The milliseconds from starting `command` until each of `texts` has been drawn."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    started = time.perf_counter()
    child = subprocess.Popen(command, preexec_fn=lambda: os.login_tty(theirs), **options)
    os.close(theirs)
    drawn, times = b"", []
    for text in texts:
        while text not in drawn:
            if not select.select([ours], [], [], 10)[0]:
                child.kill()
                sys.exit(f"{command[0]} never drew {text}: {drawn[-300:]}")
            chunk = os.read(ours, 65536)
            drawn += chunk
            if QUERY in chunk:
                os.write(ours, REPLY)
        times.append(1000 * (time.perf_counter() - started))
    child.kill()
    child.wait()
    os.close(ours)
    return times


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "DOWNHILL_HOME": home, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        runs = [
            times_to([b"help"], [DOWNHILL], env=environment)
            + times_to([b"Please wait", b"quit"], ["rustlings"], cwd=sys.argv[1])
            for _ in range(RUNS)
        ]
    home, waiting, frame = map(statistics.median, zip(*runs))
    print(f"downhill, to the whole home screen   {home:7.1f} ms")
    print(f"rustlings, to its 'Please wait' line {waiting:7.1f} ms  {waiting / home:5.1f}x")
    print(f"rustlings, to its first whole screen {frame:7.1f} ms  {frame / home:5.1f}x")


if __name__ == "__main__":
    main()
