"""Envs as users write them: some awkward, some broken."""

import math
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces


class Plain(gymnasium.Env):
    """Its reward is its action, and it draws on every source of chance that envs do."""

    metadata: ClassVar = {"render_modes": ["rgb_array"], "render_fps": 5}
    observation_space = spaces.Box(0, 3, (2,))
    action_space = spaces.Box(0, 1, (1,))

    def observe(self):
        return np.array([self.np_random.random() + np.random.rand(), random.random()])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.count = 0
        return self.observe(), {}

    def step(self, action):
        self.count += 1
        info = {"cost_grid": 2.0, "grid": 9, "heat": np.array([0.5]), "level": self.count}
        return self.observe(), action, False, self.count == 10, info

    def render(self):
        assert self.render_mode == "rgb_array"
        image = np.zeros((400, 600, 3), np.uint8)
        image[:200, :, 0] = 255
        return image

    def close(self):
        Path("closed").touch()


class Safe(Plain):
    """In Safety-Gymnasium's style."""

    def __init__(self, scale, names, nested):
        assert names == ["a", 'b "c"'] and nested == {"on": True, "n": 3}
        self.cost = scale * float(Path("factor.txt").read_text())

    def step(self, action):
        seen, reward, terminated, truncated, info = super().step(action)
        return seen, reward, self.cost, terminated, truncated, info


class Echo(gymnasium.Env):
    """Observes its last action, which must lie in a space of every kind."""

    observation_space = action_space = spaces.Dict(
        grid=spaces.Box(-1e-3, 1e-3, (2, 2), np.float64),
        gear=spaces.Discrete(3, start=-1),
        pair=spaces.Tuple([spaces.MultiDiscrete([2, 3]), spaces.MultiBinary(2)]),
        units=spaces.Box(1, 9, (), np.int32),
    )

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        assert action in self.action_space, action
        return action, 0, False, False, {}


class Masked(Plain):
    """Allows one choice of each action, and changes it at every step."""

    action_space = spaces.MultiDiscrete([3, 2])

    def action_masks(self):
        return [np.arange(3) == (self.count + 1) % 3, np.arange(2) == self.count % 2]

    def step(self, action):
        assert list(action) == [(self.count + 1) % 3, self.count % 2]
        return super().step(1.0)


class MaskedByInfo(gymnasium.Wrapper):
    def __init__(self):
        super().__init__(Masked())
        self.masks, self.env.action_masks = self.env.action_masks, None

    def reset(self, **kwargs):
        return self.env.reset(**kwargs)[0], {"action_mask": tuple(self.masks())}

    def step(self, action):
        return (*self.env.step(action)[:4], {"action_mask": np.concatenate(self.masks())})


class Faulty(Plain):
    """Goes wrong at step 4 of its episode number `episode`, in the last copy that a worker made."""

    made = 0

    def __init__(self, fault, episode=2):
        self.fault, self.episodes_left = fault, episode + 1
        Faulty.made += 1
        self.number = Faulty.made
        self.child = subprocess.Popen(["sleep", "100"])

    def reset(self, *, seed=None, options=None):
        self.episodes_left -= 1
        return super().reset(seed=seed)

    def step(self, action):
        result = list(super().step(action))
        if self.episodes_left == 0 and self.count == 5 and self.number == Faulty.made:
            Path("reached").touch()
            getattr(self, "do_" + self.fault)(result)
        return result

    def do_raise(self, result):
        raise ValueError("the boiler burst")

    def do_print(self, result):
        print("chatter " * 20000)
        os.write(1, b"\xff\x00 more")
        assert sys.stdin.read() == ""

    def do_nan(self, result):
        result[0][1] = math.nan

    def do_shape(self, result):
        result[0] = np.zeros(1)

    def do_four(self, result):
        del result[3]

    def do_exit(self, result):
        os._exit(0)

    def do_kill(self, result):
        os.kill(os.getpid(), signal.SIGKILL)

    def do_hang(self, result):
        time.sleep(100)


class Year(gymnasium.Env):
    """Sells for a year at an hourly price, and pays a cost of 1 for each unit.

    Under a limit of 2628, selling evenly earns 1314, and selling in the dearest hours 2441.
    """

    observation_space = spaces.Box(0, 1, (2,))
    action_space = spaces.Box(0, 1, (1,))

    def observe(self):
        self.price = 0.5 + 0.5 * math.sin(self.hour * math.pi / 12)
        return np.array([self.price, self.hour / 8760], np.float32)

    def reset(self, *, seed=None, options=None):
        self.hour = 0
        return self.observe(), {}

    def step(self, action):
        sold = float(action[0])
        reward = sold * self.price
        self.hour += 1
        return self.observe(), reward, self.hour == 8760, False, {"cost_fuel": sold}


class Scales(gymnasium.Env):
    """Rewards actions of very different sizes for tracking signals on offsets of 1e6.

    The best return is 0, and the best constant action's is -5.
    """

    observation_space = spaces.Box(-np.inf, np.inf, (3,), np.float64)
    action_space = spaces.Box(np.array([0, 0, -500]), np.array([1e-3, 2000, 2000]), dtype=float)

    def observe(self):
        self.wanted = self.np_random.random(3)
        return 1e6 + self.wanted * [10, 1e3, 1e5]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.count = 0
        return self.observe(), {}

    def step(self, action):
        low, high = self.action_space.low, self.action_space.high
        miss = (action - low) / (high - low) - self.wanted
        self.count += 1
        return self.observe(), -miss @ miss, False, self.count == 20, {}


gymnasium.register("Registered-v0", entry_point=Plain, max_episode_steps=7)
