"""Times PPO on shapes that nothing was tuned to, as a share of the processor's limit.

The limit counts only the networks' multiplications and additions, at the given rates. The time is
that of the whole process, at its best of a few runs.
"""

import argparse
import itertools
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

EPOCHS = 4
BATCH = 4096
SECONDS = 0.12  # of arithmetic in each run, unless that takes over MOST_STEPS
MOST_STEPS = 300_000


@dataclass
class Shape:
    width: int = 64
    envs: int = 32
    frames: int = 1  # of Pendulum's 3 observations
    activation: str = "relu"
    constraints: int = 0  # with any, the env is dispatch

    def sizes(self) -> tuple[int, int]:
        """The number of observations, and of actions."""
        return (14, 4) if self.constraints else (3 * self.frames, 1)

    def config(self, steps: int) -> str:
        plugin = "dispatch" if self.constraints else "pendulum"
        limits = (f'{{name="c{i}"; costs=["grid"]; limit=1e6;}}' for i in range(self.constraints))
        return f"""
            env = {{ plugin = "{plugin}"; frame_stack = {self.frames}; }};
            constraints = ({", ".join(limits)});
            rollout = {{ envs = {self.envs}; steps = {BATCH // self.envs}; paired = false; }};
            policy = {{ hidden = [{self.width}, {self.width}]; activation = "{self.activation}"; }};
            algo = "ppo";
            algos = {{ ppo = {{ epochs = {EPOCHS}; minibatch = 256; }}; }};
            steps = {steps};
            default_hooks = false;
            evaluation = {{ every = 0; episodes = 1; }};
        """

    def limit(self, forward_rate: float, backward_rate: float) -> float:
        """The least seconds for one step, through the actor and the critic."""
        inputs, actions = self.sizes()
        first = 2 * inputs * self.width
        rest = 2 * self.width**2 + (actions + 1 + self.constraints) * self.width
        forward, backward = (1 + EPOCHS) * (first + rest), EPOCHS * (first + 2 * rest)
        rough = EPOCHS * self.width**2  # the critic goes forward at the backward rate as it learns
        return 2e-9 * ((forward - rough) / forward_rate + (backward + rough) / backward_rate)


SHAPES = [
    *(Shape(width=width) for width in (16, 32, 64, 100, 256, 512)),
    *(Shape(width=width, activation="tanh") for width in (64, 256)),
    *(Shape(envs=envs) for envs in (1, 4, 256, 4096)),
    *(Shape(frames=frames) for frames in (9, 133)),
    *(Shape(constraints=count) for count in (1, 8)),
]


def seconds_of(rlhost: str, config: str, threads: int, busy: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shape.cfg").write_text(config)
        command = [rlhost, "run", "shape.cfg", "--quiet", "--threads", str(threads)]

        def clock() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime if busy else time.perf_counter()

        start = clock()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gflops", type=float, help="the most that one core does in float32")
    parser.add_argument("--backward", type=float, help="the same in bfloat16, if it has that")
    parser.add_argument("--rlhost", default=str(Path(__file__).parent / "../build/bin/rlhost"))
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--busy", action="store_true", help="use processor time, with 1 thread")
    options = parser.parse_args()
    rlhost = str(Path(options.rlhost).resolve())
    print("width activation  envs observations constraints threads    steps/s  share")
    for shape, threads in itertools.product(SHAPES, [1] if options.busy else options.threads):
        limit = shape.limit(options.gflops, options.backward or options.gflops)
        steps = BATCH * round(max(min(SECONDS / limit, MOST_STEPS) / BATCH, 2))
        config = shape.config(steps)
        seconds = min(
            seconds_of(rlhost, config, threads, options.busy) for _ in range(options.runs)
        )
        print(
            f"{shape.width:5} {shape.activation:10} {shape.envs:5} {shape.sizes()[0]:12} "
            f"{shape.constraints:11} {threads:7} {steps / seconds:10,.0f} "
            f"{limit * steps / threads / seconds:6.0%}"
        )


if __name__ == "__main__":
    main()
