"""Serves copies of a Gymnasium env to rlhost, by the protocol in docs/plugins.md.

Its arguments are ID FOLDER KWARGS, then any of masks, cost=NAME and info=NAME. It runs on Python
3.8 and later.
"""

from __future__ import annotations

import faulthandler
import importlib
import importlib.util
import inspect
import json
import mmap
import os
import random
import signal
import struct
import sys
import traceback
from collections.abc import Callable
from typing import Any

SOCKET, MEMORY, LIFELINE = 3, 4, 5
START, PROBE, RESET, STEP, DRAW = range(5)
TERMINATED, TRUNCATED = 1, 2
MOST_CHANNELS = 65536
LONGEST_CAUSE = 4000  # bytes


def reply(answer: bytes, failed: bool = False) -> None:
    unsent = memoryview(struct.pack("II", failed, len(answer)) + answer)
    while unsent:
        unsent = unsent[os.write(SOCKET, unsent) :]


try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces
except ImportError as missing:
    advice = "install gymnasium there, or set env.python to an interpreter that has it"
    reply(f"{sys.executable}: {missing}; {advice}".encode(errors="replace"), failed=True)
    sys.exit(1)


class Fault(Exception):
    """A breach of Gymnasium's conventions, which a traceback would not explain."""


def shaped(value: Any, shape: tuple[int, ...], what: str) -> Any:
    """The value as an array of numbers. A bare number will do for an array of one."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    try:
        array = np.asarray(value)
    except ValueError:
        raise Fault(f"{what} is ragged, and should have the shape {shape}") from None
    if array.dtype.kind not in "biuf" and not all(hasattr(x, "__float__") for x in array.flat):
        raise Fault(f"{what} is not numeric: {value!r:.200}")
    if array.shape == shape:
        return array
    if array.size == 1 == np.prod(shape):
        return array.reshape(shape)
    raise Fault(f"{what} has the shape {array.shape}, and should have {shape}")


def number(value: Any, what: str) -> float:
    return float(value if isinstance(value, (float, int, np.floating)) else shaped(value, (), what))


class Leaf:
    """A space that is not a container, and where its numbers lie among a row's channels."""

    def __init__(self, space: Any, path: tuple[Any, ...], start: int, one_hot: bool) -> None:
        self.space, self.path, self.one_hot = space, path, one_hot
        self.what = "the observation" + "".join(f"[{key!r}]" for key in path)
        self.choices: Any = None
        self.single = isinstance(space, spaces.Discrete)
        if self.single:
            self.choices = np.array([space.n])
        elif isinstance(space, spaces.MultiDiscrete):
            self.choices = space.nvec.ravel().astype(np.int64)
        elif isinstance(space, spaces.MultiBinary):
            self.choices = None if one_hot else np.full(int(np.prod(space.shape)), 2)
        elif not isinstance(space, spaces.Box):
            raise Fault(
                f"the space {space!r:.200} is not Gymnasium's Box, Discrete, MultiDiscrete, "
                "MultiBinary, Dict or Tuple"
            )
        self.shape: tuple[int, ...] = tuple(space.shape)
        self.plain = self.choices is None and len(self.shape) == 1 and space.dtype == np.float32
        self.first = np.ravel(getattr(space, "start", 0)).astype(np.int64)
        spread = one_hot and self.choices is not None
        end = start + int(self.choices.sum() if spread else np.prod(self.shape))
        if end > MOST_CHANNELS:
            raise Fault(f"the space {space!r:.200} passes the limit of {MOST_CHANNELS} channels")
        self.columns = slice(start, end)

    def channels(self) -> list[dict[str, Any]]:
        def name(*parts: Any) -> str:
            return ".".join(map(str, self.path + parts)) or "0"

        places = list(np.ndindex(*self.shape))
        if self.choices is None:
            lows = np.broadcast_to(getattr(self.space, "low", 0), self.shape).ravel().tolist()
            highs = np.broadcast_to(getattr(self.space, "high", 1), self.shape).ravel().tolist()
            # The largest float is Gymnasium's usual way to say that there is no bound.
            return [
                {
                    "name": name(*at),
                    **{k: float(v) for k, v in (("low", low), ("high", high)) if abs(v) < 3e38},
                }
                for at, low, high in zip(places, lows, highs)
            ]
        firsts = np.broadcast_to(self.first, len(places)).tolist()
        if self.one_hot:
            return [
                {"name": name(*at, first + choice), "low": 0, "high": 1}
                for at, first, count in zip(places, firsts, self.choices)
                for choice in range(count)
            ]
        return [{"name": name(*at), "choices": int(n)} for at, n in zip(places, self.choices)]

    def write(self, observation: Any, row: Any) -> None:
        try:
            for key in self.path:
                observation = observation[key]
        except (LookupError, TypeError):
            raise Fault(f"{self.what} is missing") from None
        out = row[self.columns]
        if self.choices is None:
            out[:] = shaped(observation, self.shape, self.what).ravel()
            return
        out[:] = 0
        start = 0
        index = shaped(observation, self.shape, self.what).ravel() - self.first
        for choice, count in zip(index.tolist(), self.choices.tolist()):
            if choice not in range(count):
                raise Fault(f"{self.what} is {observation!r:.200}, which is not in {self.space}")
            out[start + int(choice)] = 1
            start += count

    def read(self, rows: Any) -> Any:
        """An action for each row. Each is new memory, as an env may keep or change it."""
        space, values = self.space, rows[:, self.columns]
        if self.single:
            first = int(space.start)
            return [int(choice) + first for (choice,) in values.tolist()]
        if self.plain:
            return values.copy()
        if self.choices is not None:
            values = values + self.first
        else:
            values = values if space.dtype.kind == "f" else np.rint(values)
            # A bound that float32 cannot hold may have been rounded outwards.
            values = np.clip(values.astype(float), space.low.ravel(), space.high.ravel())
        actions = values.astype(space.dtype).reshape(len(rows), *self.shape)
        return actions if self.shape else [np.asarray(action) for action in actions]


class Layout:
    """How the values of a space map to rows of float32. Observed choices are one-hot."""

    def __init__(self, space: Any, one_hot: bool) -> None:
        self.leaves: list[Leaf] = []
        self.width = 0
        self.read = self.visit(space, (), one_hot)

    def visit(self, space: Any, path: tuple[Any, ...], one_hot: bool) -> Callable[[Any], Any]:
        """Adds a space's leaves, and returns the function that reads its values from rows."""
        if isinstance(space, spaces.Dict):
            named = {key: self.visit(part, (*path, key), one_hot) for key, part in space.items()}
            return lambda rows: [
                dict(zip(named, parts)) for parts in zip(*(read(rows) for read in named.values()))
            ]
        if isinstance(space, spaces.Tuple):
            listed = [self.visit(part, (*path, i), one_hot) for i, part in enumerate(space.spaces)]
            return lambda rows: list(zip(*(read(rows) for read in listed)))
        leaf = Leaf(space, path, self.width, one_hot)
        self.leaves.append(leaf)
        self.width = leaf.columns.stop
        return leaf.read

    def channels(self) -> list[dict[str, Any]]:
        return [channel for leaf in self.leaves for channel in leaf.channels()]


def import_file(path: str) -> Any:
    if not os.path.isfile(path):
        raise Fault(f"there is no file {path}")
    sys.path.insert(0, os.path.dirname(path))
    name = os.path.basename(path)[: -len(".py")]
    name = name + "_env" if name in sys.modules else name
    found = importlib.util.spec_from_file_location(name, path)
    assert found and found.loader
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def find_maker(identifier: str) -> Callable[..., Any]:
    source, _, name = identifier.rpartition(":")
    if source:
        module = import_file(source) if source.endswith(".py") else importlib.import_module(source)
        if hasattr(module, name):
            maker: Callable[..., Any] = getattr(module, name)
            offered = getattr(maker, "_support_envs", None)  # OmniSafe's classes take an id
            if offered and "env_id" in inspect.signature(maker).parameters:
                return lambda **kwargs: maker(**{"env_id": offered[0], **kwargs})
            return maker
        if not any(known.startswith(name) for known in gymnasium.registry):
            raise Fault(f"{source} neither defines nor registers '{name}'")
    return lambda **kwargs: gymnasium.make(name, **kwargs)


def without_checks(env: Any) -> tuple[Any, int]:
    """Takes off the wrappers whose work the host does, and returns the time limit too."""
    limits = []
    if not isinstance(env, gymnasium.Wrapper) and getattr(
        env, "need_time_limit_wrapper", False
    ):  # OmniSafe's
        limits.append(getattr(env, "max_episode_steps", None))
    while type(env).__name__ in ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker"):
        limits.append(vars(env).get("_max_episode_steps"))
        env = env.env
    return env, min((int(limit) for limit in limits if limit), default=0)


class Server:
    def __init__(self, identifier: str, folder: str, kwargs: str, *named: str) -> None:
        self.identifier, self.folder, self.kwargs = identifier, folder, kwargs
        self.cost_names = [word[5:] for word in named if word.startswith("cost=")]
        self.info_names = [word[5:] for word in named if word.startswith("info=")]
        self.may_mask, self.mask_size = "masks" in named, 0
        self.envs: list[Any] = []
        self.seeds: dict[int, int] = {}
        self.tensor: Any = None  # makes an action a tensor, for an env that gives tensors
        self.memory = mmap.mmap(MEMORY, 0)
        self.current = memoryview(self.memory)[:4].cast("I")
        self.shared = False

    def start(self, _: int, count: int) -> bytes:
        if not os.path.isdir(self.folder):
            raise Fault(f"there is no folder {self.folder}; set env.folder")
        os.chdir(self.folder)
        sys.path.insert(0, os.getcwd())
        self.seed_globals(0)
        make = find_maker(self.identifier)
        for index in range(count):
            self.current[0] = index
            self.seed_globals(index)
            env, self.max_steps = without_checks(make(**json.loads(self.kwargs)))
            self.envs.append(env)
        self.observed = Layout(env.observation_space, one_hot=True)
        self.acted = Layout(env.action_space, one_hot=False)
        return self.describe()

    def describe(self) -> bytes:
        description = {
            "name": os.path.basename(self.identifier)
            if ".py:" in self.identifier
            else self.identifier,
            "observations": self.observed.channels(),
            "actions": self.acted.channels(),
            "costs": [{"name": name} for name in self.cost_names],
            "infos": [{"name": name} for name in self.info_names],
            "max_steps": self.max_steps,
            "masked": int(self.mask_size > 0),
        }
        return json.dumps(description).encode()

    def probe(self, *_: int) -> bytes:
        """Only a reset shows whether the env has masks, and a step whether it returns a cost."""
        channels = self.acted.channels()
        choices = sum(channel.get("choices", 0) for channel in channels)
        info = self.begin(0, 0)[1]
        allowed = self.mask_of(0, info, choices) if choices and self.may_mask else None
        self.mask_size = 0 if allowed is None else choices
        action = []  # a legal one, near zero
        for channel in channels:
            if "choices" in channel and allowed is not None:
                own, allowed = np.split(allowed, [channel["choices"]])
                action.append(own.argmax())
            else:
                action.append(min(max(0, channel.get("low", 0)), channel.get("high", np.inf)))
        result = self.envs[0].step(self.read_actions(np.array([action], np.float32))[0])
        if isinstance(result, (tuple, list)) and len(result) == 6:
            self.cost_names += [] if "cost" in self.cost_names else ["cost"]
        return self.describe()

    def share(self, costs: int, mask_size: int) -> None:
        """Maps the arrays. A memoryview takes single numbers faster than an array does."""
        count, offset = len(self.envs), 64

        def take(width: int, size: int = 4) -> memoryview:
            nonlocal offset
            start, length = offset, count * width * size
            offset += (length + 63) // 64 * 64
            return memoryview(self.memory)[start : start + length]

        self.streams = take(2, 8).cast("Q")
        take(1)  # the scenarios
        self.actions = np.frombuffer(take(self.acted.width), np.float32).reshape(count, -1)
        rows = np.frombuffer(take(self.observed.width), np.float32).reshape(count, -1)
        self.rows = list(rows)
        self.rewards = take(1).cast("f")
        self.costs = take(costs).cast("f")
        self.infos = take(len(self.info_names)).cast("f")
        self.endings = take(1, 1)
        self.masks, self.mask_size = take(mask_size, 1), mask_size
        self.cost_names += ["cost"] * (costs - len(self.cost_names))
        leaf = self.observed.leaves[0]
        # An array that is the whole observation is copied straight in.
        self.whole = leaf.shape if not leaf.path and leaf.choices is None else None
        self.shaped_rows = [row.reshape(self.whole or -1) for row in rows]
        self.shared = True

    @staticmethod
    def seed_globals(seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)
        if "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(seed)

    def begin(self, index: int, seed: int) -> Any:
        self.seeds[index] = seed
        self.seed_globals(seed)
        result = self.envs[index].reset(seed=seed)
        if not isinstance(result, (tuple, list)) or len(result) != 2:
            raise Fault(f"reset should return (observation, info), and returned {result!r:.200}")
        if hasattr(result[0], "detach"):
            self.tensor = sys.modules["torch"].as_tensor
        return result

    def mask_of(self, index: int, info: Any, size: int) -> Any:
        """Whether each choice is allowed, by Gymnasium's convention or sb3-contrib's, or None."""
        env = self.envs[index]
        if isinstance(info, dict) and "action_mask" in info:
            mask = info["action_mask"]
        else:
            while isinstance(env, gymnasium.Wrapper) and "action_masks" not in dir(env):
                env = env.env
            if not hasattr(env, "action_masks"):
                return None
            mask = env.action_masks()
        flat = np.ravel(mask) if isinstance(mask, np.ndarray) else np.hstack(mask)
        return shaped(flat, (size,), "the action mask") != 0

    def write_mask(self, index: int, info: Any) -> None:
        allowed = self.mask_of(index, info, self.mask_size)
        if allowed is None:
            raise Fault("info has no 'action_mask', and had one after the first reset")
        self.masks[index * self.mask_size : (index + 1) * self.mask_size] = allowed.tobytes()

    def reset(self, first: int, count: int) -> bytes:
        for index in range(first, first + count):
            self.current[0] = index
            # Some simulators take a seed as a signed 32-bit integer.
            observation, info = self.begin(index, self.streams[2 * index] >> 33)
            self.observe(index, observation)
            if self.mask_size:
                self.write_mask(index, info)
        return b""

    def observe(self, index: int, observation: Any) -> None:
        if type(observation) is np.ndarray and observation.shape == self.whole:
            self.shaped_rows[index][...] = observation
        else:
            for leaf in self.observed.leaves:
                leaf.write(observation, self.rows[index])

    def read_actions(self, rows: Any) -> Any:
        actions = self.acted.read(rows)
        return [self.tensor(action) for action in actions] if self.tensor else actions

    def step(self, first: int, count: int) -> bytes:
        envs, current, rewards, endings = self.envs, self.current, self.rewards, self.endings
        rows, whole, array = self.shaped_rows, self.whole, np.ndarray
        has_extras = bool(self.cost_names or self.info_names or self.mask_size)
        actions = self.read_actions(self.actions[first : first + count])
        for index, action in zip(range(first, first + count), actions):
            current[0] = index
            result = envs[index].step(action)
            try:
                observation, reward, terminated, truncated, info = result
                cost = None
            except (ValueError, TypeError):
                observation, reward, cost, terminated, truncated, info = self.six_values(result)
            if type(observation) is array and observation.shape == whole:
                rows[index][...] = observation  # as `observe` would, less the call
            else:
                self.observe(index, observation)
            try:
                rewards[index] = reward
            except TypeError:
                rewards[index] = number(reward, "the reward")
            endings[index] = TERMINATED if terminated else TRUNCATED if truncated else 0
            if has_extras:
                self.write_extras(index, cost, info)
        return b""

    def six_values(self, result: Any) -> Any:
        if not isinstance(result, (tuple, list)) or len(result) != 6:
            raise Fault(
                "step should return (observation, reward, terminated, truncated, info), or those "
                f"with a cost third, and returned {result!r:.200}"
            )
        if isinstance(result[5], dict) and "final_observation" in result[5] and any(result[3:5]):
            return (result[5]["final_observation"], *result[1:])  # it has reset itself
        return result

    def write_extras(self, index: int, cost: Any, info: Any) -> None:
        if not hasattr(info, "keys"):
            raise Fault(f"info should be a dict, and is {info!r:.200}")
        for place, name in enumerate(self.cost_names, index * len(self.cost_names)):
            value = cost if name == "cost" else None
            if value is None:
                value = info.get("cost_" + name, info.get(name))
            if value is None:
                raise Fault(
                    f"the cost '{name}' is absent: info has neither 'cost_{name}' nor '{name}', "
                    f"only {list(info)}"
                )
            self.costs[place] = number(value, "the cost " + name)
        for place, name in enumerate(self.info_names, index * len(self.info_names)):
            if name not in info:
                raise Fault(f"info has no '{name}', only {list(info)}")
            self.infos[place] = number(info[name], "the info " + name)
        if self.mask_size and not self.endings[index]:
            self.write_mask(index, info)

    def draw(self, index: int, _: int) -> bytes:
        env = self.envs[index]
        metadata = getattr(env, "metadata", None) or {}
        if "rgb_array" not in metadata.get("render_modes", ()):
            return b""
        # Set only now, as an env may render at every step once it has a mode.
        getattr(env, "unwrapped", env).render_mode = "rgb_array"
        frame = env.render()
        image = np.asarray(frame)
        if image.ndim != 3 or image.shape[2] not in (3, 4):
            raise Fault(f"render should return an RGB image, and returned {frame!r:.200}")
        header = struct.pack(
            "IIf", image.shape[1], image.shape[0], metadata.get("render_fps") or 30
        )
        return header + image[:, :, :3].astype(np.uint8).tobytes()

    def explain(self, error: BaseException) -> bytes:
        """The cause comes first and last, so that a long traceback loses only its middle."""
        seed = self.seeds.get(self.current[0])
        note = "" if seed is None else f" (after reset(seed={seed}))"
        if isinstance(error, (Fault, gymnasium.error.UnregisteredEnv)):
            return f"{error}{note}".encode(errors="replace")
        trace = error.__traceback__
        while trace and trace.tb_next and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        lines = "".join(traceback.format_exception(type(error), error, trace)).rstrip()
        cause = f"it raised {error!r:.200}{note}\n".encode(errors="replace")
        rest = lines.encode(errors="replace")
        half = (LONGEST_CAUSE - len(cause)) // 2 - 5
        if len(rest) > 2 * half:
            rest = (rest[:half] + b"\n...\n" + rest[-half:]).decode(errors="ignore").encode()
        return cause + rest

    def serve(self) -> None:
        tasks = (self.start, self.probe, self.reset, self.step, self.draw)
        done = struct.pack("II", 0, 0)
        while request := os.read(SOCKET, 20):
            task, first, count, costs, mask_size = struct.unpack("5I", request)
            try:
                if task == RESET and not self.shared:
                    self.share(costs, mask_size)
                answer = tasks[task](first, count)
            except BaseException as error:  # noqa: BLE001 - the host reports it, even SystemExit
                reply(self.explain(error), failed=True)
                continue
            if answer:
                reply(answer)
            else:
                os.write(SOCKET, done)

    def close(self) -> None:
        for env in self.envs:
            if hasattr(env, "close"):
                env.close()


def main() -> None:
    for descriptor in (SOCKET, MEMORY, LIFELINE):
        os.set_inheritable(descriptor, False)
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1, chain=True)
    server = Server(*sys.argv[1:])
    del sys.argv[1:]  # an env may parse the command line
    try:
        server.serve()
    except ConnectionError:
        pass  # the host has stopped listening
    server.close()


if __name__ == "__main__":
    main()
