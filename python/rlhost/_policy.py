"""Acting with a trained policy."""

import ctypes
import random
import weakref
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import InputError, PathName, Report, check, encode, library, take

Floats = NDArray[np.float32]

# Several times as fast as an array's own `ctypes`.
_pointer_to: Any = (ctypes.c_char * 0).from_buffer


def _rows(name: str, values: ArrayLike, kind: type, shape: tuple[int, ...]) -> NDArray[Any]:
    """A copy, which must have this shape."""
    array: NDArray[Any] = np.array(values, kind, order="C")
    if array.shape != shape:
        raise InputError(f"{name} has the shape {array.shape}, and needs {shape}")
    return array


class Policy:
    """A trained policy, from `load`. Threads may share it."""

    observation_names: tuple[str, ...]
    action_names: tuple[str, ...]
    low: Floats
    high: Floats
    choices: tuple[int, ...]
    """Of each action; 0 if it is continuous."""
    memory_size: int
    masked: bool
    action_repeat: int
    """Hold each action for this many steps."""
    needs: str | None
    """What must be deployed with it, such as a shield."""

    def __init__(self, handle: ctypes.c_void_p, seed: int | None) -> None:
        self._handle = handle
        self._random = random.Random(seed)
        weakref.finalize(self, library.rlhost_policy_free, handle).atexit = False
        info = library.rlhost_policy_describe(handle).contents
        observations = info.observations.items[: info.observations.count]
        actions = info.actions.items[: info.actions.count]
        self.observation_names = tuple(x.name.decode() for x in observations)
        self.action_names = tuple(x.name.decode() for x in actions)
        self.low = np.array([0 if x.choices else x.low for x in actions], np.float32)
        self.high = np.array([x.choices - 1 if x.choices else x.high for x in actions], np.float32)
        self.choices = tuple(x.choices for x in actions)
        self.memory_size = info.memory_size
        self.masked = bool(info.masked)
        self.action_repeat = info.action_repeat
        self.needs = info.needs and info.needs.decode()
        self._mask_size: int = info.mask_size
        self._discrete = all(self.choices)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Policy cannot be copied or pickled; load its file again")

    def predict(
        self,
        observation: ArrayLike,
        state: ArrayLike | None = None,
        episode_start: ArrayLike | None = None,
        deterministic: bool = True,
        action_masks: ArrayLike | None = None,
    ) -> tuple[NDArray[Any], Floats | None]:
        """Returns the actions and the next state, for one raw observation or a row each of many.

        Actions are float32, or int64 if all are discrete. The state is None for a policy without
        memory. Pass None to start an episode, or say in `episode_start` which rows start one.
        `action_masks` has a value for each choice of each discrete action, false if forbidden.
        """
        inputs = np.asarray(observation, np.float32)
        width = len(self.observation_names)
        if not 1 <= inputs.ndim <= 2 or inputs.shape[-1] != width:
            raise InputError(
                f"observation has the shape {inputs.shape}, and needs ({width},) or (N, {width})"
            )
        batch = inputs.shape[:-1]
        actions = np.empty((*batch, len(self.choices)), np.float32)
        memory = self._recall(state, episode_start, batch) if self.memory_size else None
        masks = None
        if action_masks is not None:
            masks = _rows("action_masks", action_masks, bool, (*batch, self._mask_size)).tobytes()
        arguments = (
            self._handle,
            inputs.size // width,
            inputs.tobytes(),
            _pointer_to(actions),
            None if memory is None else _pointer_to(memory),
            masks,
        )
        if deterministic:
            check(library.rlhost_policy_act(*arguments))
        else:
            check(library.rlhost_policy_sample(*arguments, self._random.getrandbits(64)))
        return actions.astype(np.int64) if self._discrete else actions, memory

    def _recall(
        self, state: ArrayLike | None, starts: ArrayLike | None, batch: tuple[int, ...]
    ) -> Floats:
        if state is None:
            return np.zeros((*batch, self.memory_size), np.float32)
        memory = _rows("state", state, np.float32, (*batch, self.memory_size))
        if starts is not None:
            memory[_rows("episode_start", starts if batch else np.squeeze(starts), bool, batch)] = 0
        return memory

    def export(self, path: PathName, *, name: str | None = None) -> str:
        """Writes FILE.c or FILE.onnx, and returns what whoever deploys it must know."""
        report = Report()
        check(
            library.rlhost_policy_export(
                self._handle, encode(path), encode(name), ctypes.byref(report)
            )
        )
        return take(report)[2]


def load(path: PathName, policy: str | int | None = None, *, seed: int | None = None) -> Policy:
    """From a policy file, or a run folder's "best" (the default), "last" or snapshot's steps.

    `seed` is for `predict(..., deterministic=False)`.
    """
    handle = ctypes.c_void_p()
    check(library.rlhost_policy_load(encode(path), encode(policy), ctypes.byref(handle)))
    return Policy(handle, seed)
