"""A sound Python env, but for the fault that its argument picks."""

import random

import gymnasium
import numpy as np


class Plant(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-1, 1, (1,))
    action_space = gymnasium.spaces.Box(-1, 1, (1,))

    def __init__(self, fault=""):
        self.fault = fault
        self.heat = 0.0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        source = random.SystemRandom() if self.fault == "unseeded" else self.np_random
        self.level = source.uniform(-1, 1)
        self.steps = 0
        if self.fault != "kept":
            self.heat = 0.0
        return np.float32([self.level]), {}

    def step(self, action):
        self.steps += 1
        self.level = (self.level + action[0]) / 2
        self.heat += abs(action[0])
        if self.fault == "raises" and action[0] == 1:
            raise ValueError("the valve is stuck")
        return np.float32([self.level]), -self.heat, self.steps == 20, False, {}
