"""CuPy's side of bench_sequence. Each message is a side and a step count; the answer is µs a step, and the mean."""

import importlib
import struct
import sys
import time
from pathlib import Path

import numpy as np


def main() -> None:
    cp = importlib.import_module("cupy")
    heat = cp.RawKernel(Path(sys.argv[1]).read_text(), "heat")
    heat.compile()
    while length := sys.stdin.buffer.read(4):
        side, steps = map(int, sys.stdin.buffer.read(struct.unpack("<I", length)[0]).split())
        u = cp.ones((side, side), np.float32)
        following = cp.zeros_like(u)
        grid, block, n = (side // 32, side // 8), (32, 8), np.int32(side)
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        for _ in range(steps):
            heat(grid, block, (following, u, n))
            u, following = following, u
        cp.cuda.Device().synchronize()
        step_us = 1e6 * (time.perf_counter() - start) / steps
        answer = f"{step_us} {u.get().mean(dtype=np.float64)}".encode()
        sys.stdout.buffer.write(struct.pack("<I", len(answer)) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
