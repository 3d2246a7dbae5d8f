"""Times a dispatch run, and the same with ten times each of its sizes; or two runs at once."""

import argparse
import math
import os
import subprocess
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

USUAL = {"days": 300, "envs": 64, "steps": 300_000, "constraints": 2, "width": 64}


def write_config(folder: Path, sizes: dict[str, int]) -> Path:
    with (folder / "days.csv").open("w") as file:
        print("time,load_kw,heat_kw,pv_kw,price_e,price_q", file=file)
        for step in range(96 * sizes["days"]):
            moment = datetime(2020, 1, 1) + timedelta(minutes=15 * step)
            wave = math.sin(step * math.tau / 96 + step // 96 % 7 / 10)
            values = 900 - 300 * wave, 500 + 100 * wave, max(0, 400 * wave), 0.12 - wave / 20, 0.05
            print(moment, *(f"{value:.4f}" for value in values), sep=",", file=file)
    constraints = ", ".join(
        f'{{ name = "c{i}"; costs = ["grid", "heat"]; weights = [1, {i}]; limit = 1e4; }}'
        for i in range(sizes["constraints"])
    )
    path = folder / "run.cfg"
    path.write_text(f"""
        env = {{ plugin = "dispatch"; data = "days.csv"; }}; algo = "ppo"; steps = {sizes["steps"]};
        rollout = {{ envs = {sizes["envs"]}; steps = 96; }}; constraints = ({constraints});
        policy = {{ hidden = [{sizes["width"]}, {sizes["width"]}]; }};
        algos = {{ ppo = {{ epochs = 1; minibatch = 512; }}; }};
        """)
    return path


def measure(rlhost: Path, config: Path, runs: int, *options: str) -> tuple[float, float]:
    """The seconds until the last of some runs has ended, and the most MB that one has held."""
    start = time.perf_counter()
    command = [str(rlhost), "run", config.name, "--quiet", *options]
    processes = [
        subprocess.Popen(command, cwd=config.parent, stdout=subprocess.DEVNULL) for _ in range(runs)
    ]
    endings = [os.wait4(process.pid, 0) for process in processes]
    if any(os.waitstatus_to_exitcode(status) not in (0, 3) for _, status, _ in endings):
        raise SystemExit("a run failed")
    return time.perf_counter() - start, max(usage.ru_maxrss for _, _, usage in endings) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rlhost", type=Path)
    parser.add_argument("--together", action="store_true")
    options = parser.parse_args()
    rlhost = options.rlhost.resolve()
    with tempfile.TemporaryDirectory() as name:
        if options.together:
            config = write_config(Path(name), USUAL | {"steps": 5_000_000})
            for _ in range(3):
                alone, both = (measure(rlhost, config, runs)[0] for runs in (1, 2))
                print(f"alone {alone:.2f} s, two at once {both:.2f} s: {both / alone:.2f} times")
            return
        for key in ["usual", *USUAL]:
            sizes = {k: size * (10 if k == key else 1) for k, size in USUAL.items()}
            seconds, memory = measure(rlhost, write_config(Path(name), sizes), 1, "--threads", "1")
            print(f"{key:12}{sizes.get(key, ''):>9}{seconds:8.2f} s{memory:7.0f} MB", flush=True)


if __name__ == "__main__":
    main()
