"""Prints the bytes a second that a copy within a GPU reads and writes. Usage: copy_bandwidth.py cuda:N"""

import json
import sys

import cupy

BYTES, COPIES = 1 << 30, 20  # far more than any cache holds


def main() -> None:
    cupy.cuda.Device(int(sys.argv[1].removeprefix("cuda:"))).use()
    source, target = cupy.cuda.alloc(BYTES), cupy.cuda.alloc(BYTES)
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    target.copy_from_device(source, BYTES)
    start.record()
    for _ in range(COPIES):
        target.copy_from_device(source, BYTES)
    end.record()
    end.synchronize()
    print(json.dumps({"bandwidth": 2e3 * BYTES * COPIES / cupy.cuda.get_elapsed_time(start, end)}))


if __name__ == "__main__":
    main()
