"""Opens a run of the ledger env with the readers that its files are meant for."""

import importlib.util
import json
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal
from safetensors import safe_open
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def check_monitor(run, progress):
    # Importing the package itself would need torch.
    package = importlib.util.find_spec("stable_baselines3").submodule_search_locations[0]
    episodes = runpy.run_path(package + "/common/monitor.py")["load_results"](str(run))
    assert_array_equal(episodes["index"], np.arange(progress.episodes.iloc[-1]))
    assert (np.diff(episodes.t) > 0).all()
    assert_array_equal(episodes.cost_rent, episodes.l / 4)
    assert_array_equal(episodes.info_taken, episodes.l)
    assert_array_equal(episodes.cost_wear, episodes.r)
    assert episodes.groupby("env").l.sum().between(1000 - 11, 1000).all()
    rows = np.searchsorted(progress.episodes, episodes["index"], side="right")
    assert_allclose(episodes.groupby(rows).r.mean(), progress["return"], rtol=1e-6)


def check_events(run, progress):
    events = EventAccumulator(str(run)).Reload()
    assert events.file_version == 2
    evaluations = pd.read_csv(run / "evaluation.csv")
    for table, column, tag in [
        (progress, "return", "rollout/ep_rew_mean"),
        (progress, "length", "rollout/ep_len_mean"),
        (progress, "cost_rent", "rollout/cost_rent"),
        (progress, "steps_per_second", "time/fps"),
        (progress, "approx_kl", "train/approx_kl"),
        (progress, "script/evaluations", "script/evaluations"),
        (evaluations, "return", "eval/mean_reward"),
        (evaluations, "length", "eval/mean_ep_length"),
        (evaluations, "length", "eval/info_taken"),
        (evaluations, "cost_rent", "eval/cost_rent"),
        (evaluations, "constraint_wear", "eval/constraint_wear"),
        (evaluations, "met", "eval/met"),
    ]:
        logged = table.dropna(subset=column)
        scalars = events.Scalars(tag)
        assert_array_equal([scalar.step for scalar in scalars], logged.steps, tag)
        assert_allclose([scalar.value for scalar in scalars], logged[column], 1e-6, err_msg=tag)
        assert abs(scalars[-1].wall_time - time.time()) < 600


def check_policy(path, trace):
    """Acts as docs/files.md says, and compares that with what rlhost did."""
    with safe_open(path, "np") as file:
        about = file.metadata()
    assert (about["rlhost"], about["activation"]) == ("policy", "tanh")
    assert json.loads(about["observations"]) == {"left": 0}
    tensors = load_file(path)
    x = trace[["obs_left"]].to_numpy()
    x = (x - tensors["observation.shift"]) * tensors["observation.scale"]
    x = x.clip(-tensors["observation.clip"], tensors["observation.clip"])
    x = np.tanh(x @ tensors["layer0.weight"].T + tensors["layer0.bias"])
    x = x @ tensors["layer1.weight"].T + tensors["layer1.bias"]
    low, high = tensors["action.low"], tensors["action.high"]
    actions = ((low + high) / 2 + x * (high - low) / 2).clip(low, high)
    assert_allclose(actions, trace[["act_effort"]], atol=1e-5)


folder = Path(sys.argv[1])
check_monitor(folder, pd.read_csv(folder / "progress.csv"))
check_events(folder, pd.read_csv(folder / "progress.csv"))
check_policy(folder / "best.safetensors", pd.read_csv(sys.argv[2]))
assert load_file(folder / "checkpoints" / "4000.safetensors")
