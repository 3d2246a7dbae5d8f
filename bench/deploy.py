"""Microseconds for one observation through the C export, ONNX Runtime and the Python package.

Usage: deploy.py RUN...    with rlhost on PATH, and onnxruntime and the rlhost package installed
"""

import importlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

onnxruntime = importlib.import_module("onnxruntime")
rlhost = importlib.import_module("rlhost")

ROWS = 1000
ROUNDS = 15

# Every call gets another observation, so that branches are not learnt.
DRIVER = r"""
#define POLICY_HEADER_ONLY
#include "policy.c"
#include <stdio.h>
#include <time.h>
static float rows[ROWS][POLICY_OBSERVATIONS], action[POLICY_ACTIONS], memory[POLICY_MEMORY + 1];
static unsigned char mask[POLICY_CHOICES + 1];
int main(void) {
  int failed = fread(rows, sizeof rows, 1, stdin) != 1;
  for (int i = 0; i < POLICY_CHOICES; i++) mask[i] = 1;
  for (int round = 0; round < ROUNDS; round++) {
    struct timespec a, b;
    clock_gettime(CLOCK_MONOTONIC, &a);
    for (int i = 0; i < ROWS; i++) failed |= policy_act(rows[i], action, memory, mask);
    clock_gettime(CLOCK_MONOTONIC, &b);
    printf("%g\n", ((b.tv_sec - a.tv_sec) * 1e6 + (b.tv_nsec - a.tv_nsec) / 1e3) / ROWS);
  }
  return failed;
}
"""


def time_c(folder: Path, flags: str, rows: Any) -> float:
    sizes = [f"-DROWS={ROWS}", f"-DROUNDS={ROUNDS}"]
    command = ["cc", *flags.split(), *sizes, "driver.c", "policy.c", "-lm", "-o", "driver"]
    subprocess.run(command, cwd=folder, check=True)
    output = subprocess.check_output(folder / "driver", input=rows.tobytes())
    return float(np.median([float(word) for word in output.split()]))


def time_python(act: Callable[[Any], object], inputs: list[Any]) -> float:
    rounds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for each in inputs:
            act(each)
        rounds.append((time.perf_counter() - start) * 1e6 / len(inputs))
    return float(np.median(rounds))


def measure(run: str, folder: Path) -> dict[str, float]:
    policy = rlhost.load(run)
    policy.export(folder / "policy.c")
    policy.export(folder / "policy.onnx")
    (folder / "driver.c").write_text(DRIVER)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(str(folder / "policy.onnx"), options)

    vectors = json.loads(session.get_modelmeta().custom_metadata_map["test_vectors"])
    seen = np.array(vectors["observations"])
    rows = np.random.default_rng(0).normal(seen.mean(0), seen.std(0), (ROWS, seen.shape[1]))
    rows = rows.astype(np.float32)
    memory = np.zeros((1, policy.memory_size), np.float32)
    masks = np.ones((1, sum(policy.choices)), bool) if policy.masked else None
    others = {"memory": memory, "masks": masks}
    extra = {port.name: others[port.name] for port in session.get_inputs()[1:]}
    names = [port.name for port in session.get_outputs()]
    many = None if masks is None else masks.repeat(ROWS, 0)
    return {
        "cc -O2": time_c(folder, "-O2", rows),
        "cc -O2 -march=native": time_c(folder, "-O2 -march=native", rows),
        "ONNX Runtime": time_python(
            lambda feed: session.run(names, feed),
            [{"observations": x[None], **extra} for x in rows],
        ),
        "predict": time_python(
            lambda row: policy.predict(row, memory, action_masks=masks), list(rows[:, None])
        ),
        "predict, in a batch": time_python(lambda x: policy.predict(x, action_masks=many), [rows])
        / ROWS,
    }


for path in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as scratch:
        times = measure(path, Path(scratch))
    print(path, *(f"{name}: {value:.2f}" for name, value in times.items()), sep="\t")
