"""Times Python envs through rlhost, beside a bare Python loop and beside Stable-Baselines3.

Run it with an interpreter that has gymnasium and, for `train`, stable-baselines3.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium

WORK = Path(__file__).resolve().parent / "works" / "ppo-pendulum.cfg"

# The same settings as WORK.
PEER = """
import sys, torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
torch.set_num_threads(1)
env = make_vec_env("Pendulum-v1", n_envs=4, seed=1)
model = PPO("MlpPolicy", env, n_steps=1024, batch_size=256, n_epochs=2, learning_rate=1e-3,
            gamma=0.9, gae_lambda=0.95, policy_kwargs={"activation_fn": torch.nn.ReLU}, seed=1)
model.learn(int(sys.argv[1]))
print(evaluate_policy(model, env, 100)[0])
"""


def bare_speed(env_id: str, steps: int) -> float:
    """Steps a second, with the actions drawn beforehand."""
    env = gymnasium.make(env_id)
    actions = [env.action_space.sample() for _ in range(1000)] * (steps // 1000)
    env.reset(seed=1)
    start = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return len(actions) / (time.perf_counter() - start)


def run(rlhost: str, config: Path, out: Path, settings: list[str]) -> None:
    settings = ["env.plugin=gymnasium", f"env.python={sys.executable}", *settings]
    options = [word for setting in settings for word in ("--set", setting)]
    command = [rlhost, "run", str(config), "--quiet", "--out", str(out), *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)


def bridge_speed(rlhost: str, env_id: str, steps: int, settings: list[str]) -> float:
    """Steps a second after start-up, of PPO on default settings that stays a random policy."""
    with tempfile.TemporaryDirectory() as folder:
        config, out = Path(folder, "step.cfg"), Path(folder, "run")
        config.write_text(
            f'algo = "ppo"; steps = {steps}; evaluation = {{ every = 0; episodes = 1; }};\n'
            "algos = { ppo = { learning_rate = 0; epochs = 1; }; };\n"
        )
        run(rlhost, config, out, [f"env.id={env_id}", *settings])
        with open(out / "progress.csv") as file:
            first, *_, last = csv.DictReader(file)
    seconds = float(last["seconds"]) - float(first["seconds"])
    return (float(last["steps"]) - float(first["steps"])) / seconds


def compare_stepping(rlhost: str, env_ids: list[str], steps: int, settings: list[str]) -> None:
    for env_id in env_ids:
        bare, bridge = bare_speed(env_id, steps), bridge_speed(rlhost, env_id, steps, settings)
        print(f"{env_id}: bare loop {bare:.0f} steps/s, rlhost {bridge:.0f}, {bridge / bare:.2f}x")


def compare_training(rlhost: str, steps: int, settings: list[str]) -> None:
    """Whole processes, with their start-up and 100 episodes of evaluation."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        ours = ["env.id=Pendulum-v1", f"steps={steps}", "evaluation.episodes=100", *settings]
        run(rlhost, WORK, Path(folder), ours)
        seconds = time.perf_counter() - start
        score = json.loads(Path(folder, "summary.json").read_text())["return"]["mean"]
    print(f"rlhost: {seconds:.2f} s, return {score:.0f}")
    start = time.perf_counter()
    score = float(subprocess.check_output([sys.executable, "-c", PEER, str(steps)]))
    theirs = time.perf_counter() - start
    print(f"Stable-Baselines3: {theirs:.2f} s, return {score:.0f}, {theirs / seconds:.1f}x as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["step", "train"])
    parser.add_argument("--rlhost", default="build/bin/rlhost")
    parser.add_argument("--envs", nargs="+", default=["CartPole-v1", "Pendulum-v1", "Acrobot-v1"])
    parser.add_argument("--steps", type=int, default=303104)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    given = parser.parse_args()
    if given.work == "step":
        compare_stepping(given.rlhost, given.envs, given.steps, given.set)
    else:
        compare_training(given.rlhost, given.steps, given.set)


if __name__ == "__main__":
    main()
