"""The Python package, as its users call it. The argument is the folder of example configs."""

import faulthandler
import json
import locale
import os
import signal
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import rlhost
from numpy.testing import assert_allclose, assert_array_equal

EXAMPLES = Path(sys.argv.pop())
PENDULUM = EXAMPLES / "pendulum.cfg"
SMALL = {"steps": 2048, "default_hooks": False, "evaluation.episodes": 2, "policy.hidden": [16]}


def train(settings=None, **options):
    return rlhost.train(PENDULUM, SMALL | (settings or {}), quiet=True, threads=1, **options)


def program(*words):
    return subprocess.run(["rlhost", *words], check=True, capture_output=True).stdout


def interrupt_when(ready):
    """The signal goes to a thread other than the main one, as the kernel may choose."""

    def watch():
        time.sleep(0.1)
        while not ready():
            time.sleep(0.01)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cls.plain = train(out="plain", seed=3)
        cls.recurrent = rlhost.load(train({"policy.memory": "lstm", "policy.memory_size": 8}))
        cls.observations = np.random.default_rng(0).normal(size=(150, 3))

    def test_it_trains_and_evaluates_as_the_program_does(self):
        program("run", "plain/config.cfg", "--out", "again")
        self.assertEqual(*(Path(x, "best.safetensors").read_bytes() for x in ("plain", "again")))
        self.assertEqual(self.plain.summary, json.loads(Path("plain/summary.json").read_text()))
        self.assertEqual(
            rlhost.evaluate(self.plain, episodes=3, seed=0, baselines=True).summary,
            json.loads(
                program("eval", "plain", "--episodes=3", "--seed=0", "--baselines", "--json")
            ),
        )

    def test_a_broken_limit_is_a_result_and_bad_input_an_error(self):
        limits = {"constraints": [{"costs": ["grid"], "limit": np.float32(0)}], "env.grid_max": 0}
        self.assertFalse(rlhost.evaluate(EXAMPLES / "dispatch.cfg", limits, policy="zero").met)
        for call, words in (
            (lambda: train({"stepz": 1}), "steps"),
            (lambda: train({"policy.activation": 'a"; seed = "\\\n'}), "activation"),
            (lambda: train(out="plain"), "plain"),
            (lambda: rlhost.evaluate("plain", episodes=2**32 + 1), "episodes"),
            (lambda: rlhost.load("plain\0"), "null"),
            (lambda: rlhost.load("plain", "zero"), "zero"),
            (lambda: self.recurrent.predict([1, 2]), r"needs \(3,\)"),
            (lambda: self.recurrent.predict([[1, 2, 3], [1, np.nan, 3]]), "row 1.*not finite"),
            (lambda: self.recurrent.predict([1, 2, 3], np.zeros(15)), "state"),
        ):
            self.assertRaisesRegex(rlhost.InputError, words, call)

    def test_a_batch_acts_as_its_rows_do_alone(self):
        _, before = self.recurrent.predict(self.observations[::-1])
        kept = before.copy()
        starts = np.arange(len(before)) % 3 == 0
        actions, after = self.recurrent.predict(
            np.asfortranarray(self.observations), before, starts
        )
        assert_array_equal(before, kept)
        for i, observation in enumerate(self.observations):
            action, state = self.recurrent.predict(observation, None if starts[i] else before[i])
            assert_allclose(action, actions[i], atol=1e-5)
            assert_allclose(state, after[i], atol=1e-5)
        self.assertEqual(self.recurrent.predict(np.zeros((0, 3)))[0].shape, (0, 1))

    def test_samples_differ_by_row_and_by_call_and_follow_their_seed(self):
        first, second = (rlhost.load("plain", seed=1) for _ in range(2))
        same = np.zeros((150, 3))
        samples, _ = first.predict(same, deterministic=False)
        self.assertGreater(len(np.unique(samples)), 75)
        assert_array_equal(samples, second.predict(same, deterministic=False)[0])
        self.assertTrue((samples != first.predict(same, deterministic=False)[0]).any())

    def test_threads_may_share_a_policy(self):
        batches = [np.tile(self.observations, (8, 1)) * scale for scale in range(16)]
        with ThreadPoolExecutor(4) as pool:
            for batch, (actions, _) in zip(batches, pool.map(self.recurrent.predict, batches)):
                assert_array_equal(actions, self.recurrent.predict(batch)[0])

    def test_ctrl_c_saves_and_the_run_can_be_resumed(self):
        interrupt_when(Path("stopped/progress.csv").exists)
        with self.assertRaisesRegex(KeyboardInterrupt, "resume.'stopped'"):
            train({"steps": 1e12, "log_every": 1e6}, out="stopped")
        (taken,) = sorted(int(x.stem) for x in Path("stopped/checkpoints").iterdir())[-1:]
        result = rlhost.resume("stopped", steps=taken + 1, quiet=True, threads=1)
        self.assertGreater(result.summary["steps"], taken)

    def test_ctrl_c_ends_an_evaluation(self):
        interrupt_when(lambda: True)
        with self.assertRaises(KeyboardInterrupt):
            rlhost.evaluate("plain", {"env.max_steps": 10**6}, episodes=10**7, threads=1)

    def test_a_python_env_runs_in_this_interpreter(self):
        before = os.environ["PATH"], locale.setlocale(locale.LC_ALL)
        env = {"plugin": "gymnasium", "id": "CartPole-v1"}
        policy = rlhost.load(train({"env": env, "steps": 256, "rollout": {"envs": 1, "steps": 64}}))
        self.assertEqual(policy.predict(np.zeros(4))[0].dtype, np.int64)
        self.assertEqual(policy.predict(np.zeros(4), action_masks=[0, 1])[0], 1)
        self.assertEqual(before, (os.environ["PATH"], locale.setlocale(locale.LC_ALL)))


faulthandler.dump_traceback_later(120, exit=True)
unittest.main()
