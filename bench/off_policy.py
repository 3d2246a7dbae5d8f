"""Trains a Stable-Baselines3 off-policy algorithm on its defaults, with 64-64 networks."""

import argparse

import stable_baselines3
from stable_baselines3.common.evaluation import evaluate_policy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("algorithm")
parser.add_argument("env")
parser.add_argument("steps", type=int)
parser.add_argument("seed", type=int)
options = parser.parse_args()
model = getattr(stable_baselines3, options.algorithm)(
    "MlpPolicy", options.env, policy_kwargs={"net_arch": [64, 64]}, seed=options.seed, device="cpu"
)
model.learn(options.steps)
print("Mean return:", evaluate_policy(model, model.get_env(), n_eval_episodes=10)[0])
