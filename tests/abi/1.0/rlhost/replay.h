#ifndef RLHOST_REPLAY_H
#define RLHOST_REPLAY_H
#include <rlhost/algo.h>
struct rlh_replay_shape {
  uint32_t capacity;
  uint32_t minibatch;
  uint32_t n_step;
  double gamma;
  uint64_t reserved[4];
};
enum { RLH_NOW, RLH_NEXT };
typedef struct rlh_moves {
  float *draws;
  const float *noise;
  const float *log_probabilities;
} rlh_moves;
typedef struct rlh_transitions {
  const float *draws;
  const float *returns;
  const float *discounts;
  const float *barriers;
  float *targets;
  rlh_moves moves[2];
} rlh_transitions;
struct rlh_replay {
  rlh_net *(*critic)(const rlh_replay *replay, const char *name);
  rlh_net *(*target)(const rlh_replay *replay, const rlh_net *net, const char *name);
  const rlh_batch *(*collect)(const rlh_replay *replay, double randomness);
  void (*sample)(const rlh_replay *replay);
  void (*pass)(const rlh_replay *replay, const rlh_job *jobs, uint32_t job_count);
  void (*fold)(const rlh_replay *replay, const rlh_net *critic, const float *weights);
  const rlh_transitions *(*transitions)(const rlh_replay *replay, const rlh_tile *tile);
  float *(*value)(const rlh_replay *replay, rlh_tile *tile, const rlh_net *critic, uint32_t when,
                  const float *draws);
  const rlh_moves *(*act)(const rlh_replay *replay, rlh_tile *tile, const rlh_net *actor,
                          uint32_t when);
  void (*judge)(const rlh_replay *replay, rlh_tile *tile, const rlh_net *critic, uint32_t when);
  const float *(*verdict)(const rlh_replay *replay, const rlh_tile *tile, const rlh_net *critic);
  void (*judge_backward)(const rlh_replay *replay, rlh_tile *tile, const rlh_net *critic,
                         const float *by_signal, const float *by_sample);
  void (*act_backward)(const rlh_replay *replay, rlh_tile *tile, float log_probability,
                       float excess);
};
#endif
