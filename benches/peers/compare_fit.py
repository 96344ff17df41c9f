"""Times the large logistic fit as whole processes, downhill and NumPy taking turns. It needs Linux and NumPy.

    cargo build --release && python3 benches/peers/compare_fit.py [BINARY]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROUNDS = 15
HERE = Path(__file__).resolve().parent
JOB = "solve fit --loss logistic --random 12000x5000 --ridge 0.1 --method backtracking --steps 45 --json"

# Some hosts set these to hold OpenBLAS to an old kernel, which would flatter us.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)


def measure(command):
    """Seconds, peak megabytes and the output of one run."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return seconds, usage.ru_maxrss * 1024 / 1e6, json.loads(output)


binary = sys.argv[1] if len(sys.argv) > 1 else HERE.parents[1] / "target/release/downhill"
commands = {"downhill": [binary, *JOB.split()], "NumPy": [sys.executable, HERE / "fit_numpy.py"]}
runs = {name: [] for name in commands}
for _ in range(ROUNDS):
    for name, command in commands.items():
        runs[name].append(measure(command))

print(f"median of {ROUNDS} runs on {len(os.sched_getaffinity(0))} cores")
times = {}
for name, measured in runs.items():
    seconds, megabytes, outputs = zip(*measured)
    times[name] = median(seconds)
    print(
        f"{name:<9} {times[name]:5.2f} s ({min(seconds):.2f} to {max(seconds):.2f})  {max(megabytes):4.0f} MB"
        f"  loss {outputs[0]['values'][-1]:.2f}  gradient {outputs[0]['gradient-norms'][-1]:.4f}"
    )
print(f"downhill is {times['NumPy'] / times['downhill']:.2f} times as fast")
