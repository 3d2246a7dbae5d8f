"""Takes each step of a trace again in Gymnasium, from the same state and with the same action.

Usage: agree.py ID TRACE TOLERANCE VERSION. A difference is relative to the value's size, or to 1.
VERSION is that of the MuJoCo which made the trace.
"""

import csv
import sys
import warnings

import gymnasium
import numpy as np

SPEED_LIMITS = {"Hopper": 0.7402, "HalfCheetah": 3.2096, "Swimmer": 0.2282, "Walker2d": 2.3415}


def columns(row, prefix):
    return np.array([float(value) for key, value in row.items() if key.startswith(prefix)])


def put(env, name, seen):
    """Sets the state from an observation, unless that has lost some of it."""
    if name == "CartPole":
        env.state, env.steps_beyond_terminated = seen, None
    elif name == "Pendulum":
        env.state = np.array([np.arctan2(seen[1], seen[0]), seen[2]])
    elif name == "Acrobot":
        env.state = np.array([*np.arctan2(seen[1:4:2], seen[0:4:2]), *seen[4:]])
    else:
        full = np.concatenate([np.zeros(env.model.nq + env.model.nv - len(seen)), seen])
        env.set_state(full[: env.model.nq], full[env.model.nq :])
        return name not in ("Hopper", "Walker2d") or np.abs(seen).max() < 10
    return True


def match_margins(env, version):
    """Late MuJoCos add two geoms' margins; early ones take the larger. Hopper's are all equal."""
    import mujoco

    if version < 300 and mujoco.mj_version() >= 4000000:
        env.model.geom_margin[:] /= 2


def main(env_id, trace, tolerance, version):
    warnings.simplefilter("ignore")
    made = gymnasium.make(env_id)
    made.reset(seed=0)
    env, name = made.unwrapped, env_id.split("-")[0]
    if name in SPEED_LIMITS:
        match_margins(env, version)
    with open(trace) as file:
        rows = list(csv.DictReader(file))
    differences = []
    for row, after in zip(rows, [*rows[1:], None]):
        if not put(env, name, columns(row, "obs_")):
            continue
        action = columns(row, "act_")
        seen, reward, terminated, _, info = env.step(
            action if env.action_space.shape else int(action[0])
        )
        place = f"episode {row['episode']}, step {row['step']}"
        assert terminated == int(row["terminated"]), place
        timed_out = int(row["step"]) + 1 == made.spec.max_episode_steps
        assert int(row["truncated"]) == (timed_out and not terminated), place
        if name in SPEED_LIMITS and abs(info["x_velocity"] - SPEED_LIMITS[name]) > tolerance:
            assert float(row["cost_velocity"]) == (info["x_velocity"] > SPEED_LIMITS[name]), place
        ours, theirs = [float(row["reward"])], [reward]
        if after and after["episode"] == row["episode"]:
            ours, theirs = [*ours, *columns(after, "obs_")], [*theirs, *seen]
        differences.append(
            np.max(np.abs(np.subtract(ours, theirs)) / np.maximum(np.abs(theirs), 1))
        )
    assert len(differences) >= 300
    median, most = np.percentile(differences, [50, 100])
    print(f"{env_id}: {len(differences)} steps, median {median:.1e}, most {most:.1e}")
    assert most <= tolerance


main(sys.argv[1], sys.argv[2], float(sys.argv[3]), int(sys.argv[4]))
