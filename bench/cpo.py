"""Time CPO on dispatch beside OmniSafe 0.5.0, with the same network, batch and passes.

Run it with an interpreter that has OmniSafe. ENV is FILE.py:Class, a Gymnasium version of the
dispatch env that is made from the data's path and reports cost_grid and cost_heat in `info`.
Both sides hold the sum of the two costs to one limit, since OmniSafe takes only one.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

LIMIT = 20.0
BATCH = 19200  # OmniSafe's default of 20000, cut to whole days

# The rest are OmniSafe's defaults for CPO.
CONFIG = """
env = {{ plugin = "dispatch"; data = {data}; shield = false; }};
constraints = ( {{ costs = ["grid", "heat"]; limit = {limit}; }} );
steps = {steps};
rollout = {{ envs = {envs}; steps = {rollout}; paired = false; }};
policy = {{ hidden = [64, 64]; activation = "tanh"; learn_noise = true; }};
algo = "cpo";
algos = {{ cpo = {{
  max_kl = 0.01; cg_iterations = 15; cg_damping = 0.1; fisher_samples = {batch}; backtracks = 20;
  critic_epochs = 10; minibatch = 128; learning_rate = 1e-3; gamma = 0.99; lambda = 0.95;
}}; }};
default_hooks = false;
evaluation = {{ every = 0; }};
"""


def rlhost_rate(args: argparse.Namespace, envs: int, folder: Path) -> float:
    """Steps a second of the whole process."""
    steps = 10 * BATCH
    config = folder / "cpo.cfg"
    data = json.dumps(str(args.data.resolve()), ensure_ascii=False)
    config.write_text(
        CONFIG.format(
            data=data, limit=LIMIT, steps=steps, envs=envs, rollout=BATCH // envs, batch=BATCH
        )
    )
    command = [args.rlhost, "run", config, "--quiet", "--threads", str(args.threads)]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, "--out", folder / f"envs-{envs}"], stdout=subprocess.DEVNULL, check=False
    )
    if done.returncode not in (0, 3):  # so short a run need not meet the limit
        done.check_returncode()
    return steps / (time.perf_counter() - start)


def register_env(make: Any) -> None:
    torch = importlib.import_module("torch")
    core = importlib.import_module("omnisafe.envs.core")

    class Dispatch(core.CMDP):  # type: ignore[misc,name-defined]
        _support_envs = ("Dispatch-v0",)
        need_auto_reset_wrapper = True
        need_time_limit_wrapper = False
        _num_envs = 1

        def __init__(self, env_id: str, **_: Any) -> None:
            self.env = make()
            self._observation_space = self.env.observation_space
            self._action_space = self.env.action_space

        def step(self, action: Any) -> tuple[Any, ...]:
            observation, reward, terminated, truncated, info = self.env.step(action.tolist())
            values = observation, reward, info["cost_grid"] + info["cost_heat"]
            tensors = (torch.as_tensor(value, dtype=torch.float32) for value in values)
            return *tensors, torch.as_tensor(terminated), torch.as_tensor(truncated), {}

        def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
            return torch.as_tensor(self.env.reset(seed=seed)[0], dtype=torch.float32), {}

        def set_seed(self, seed: int) -> None:
            self.reset(seed)

        def render(self) -> None:
            pass

        def close(self) -> None:
            pass

    core.env_register(Dispatch)


def omnisafe_rate(args: argparse.Namespace, folder: Path) -> float:
    """Steps a second of training alone, without Python's imports and the set-up."""
    file, name = args.env.rsplit(":", 1)
    sys.path.insert(0, str(Path(file).parent))
    env_class = getattr(importlib.import_module(Path(file).stem), name)
    register_env(lambda: env_class(str(args.data)))
    steps = BATCH
    settings = {
        "train_cfgs": {"total_steps": steps, "torch_threads": args.threads},
        "algo_cfgs": {"steps_per_epoch": BATCH, "cost_limit": LIMIT},
        "logger_cfgs": {"use_tensorboard": False, "log_dir": str(folder)},
    }
    with contextlib.redirect_stdout(io.StringIO()):
        agent = importlib.import_module("omnisafe").Agent("CPO", "Dispatch-v0", None, settings)
        start = time.perf_counter()
        agent.learn()
    return steps / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("env", metavar="ENV")
    parser.add_argument("data", type=Path, help="a CSV file of days")
    parser.add_argument("--rlhost", default="rlhost")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        peer = omnisafe_rate(args, Path(folder))
        print(f"OmniSafe, envs = 1: {peer:,.0f} steps/s")
        for envs in (1, 200):
            rate = rlhost_rate(args, envs, Path(folder))
            print(f"rlhost, envs = {envs}: {rate:,.0f} steps/s, {rate / peer:.0f} times OmniSafe")


if __name__ == "__main__":
    main()
