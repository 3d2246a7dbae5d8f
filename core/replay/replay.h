/* The host's side of rlhost/replay.h. */
#ifndef RLH_REPLAY_REPLAY_H
#define RLH_REPLAY_REPLAY_H

#include <rlhost/replay.h>

/* `host` is that of an rlh_learner. */
const rlh_replay *rlh_replay_new(const rlh_host *host, const rlh_replay_shape *shape);

#endif
