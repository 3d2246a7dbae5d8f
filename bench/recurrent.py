"""Trains sb3-contrib's recurrent PPO on its defaults, with LSTMs of 64 and 64-64 networks."""

import argparse
import time

import gymnasium
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.evaluation import evaluate_policy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("env")
parser.add_argument("steps", type=int)
parser.add_argument("seed", type=int)
options = parser.parse_args()
shape = {"lstm_hidden_size": 64, "net_arch": [64, 64]}
model = RecurrentPPO(
    "MlpLstmPolicy", options.env, policy_kwargs=shape, seed=options.seed, device="cpu"
)
start = time.perf_counter()
model.learn(options.steps)
print("Seconds of training alone:", time.perf_counter() - start)
print("Mean return:", evaluate_policy(model, gymnasium.make(options.env), n_eval_episodes=10)[0])
