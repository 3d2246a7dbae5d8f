#ifndef RLHOST_ALGO_H
#define RLHOST_ALGO_H
#include <rlhost/batch.h>
#include <rlhost/pass.h>
#include <rlhost/plugin.h>
#include <rlhost/spec.h>
enum { RLH_RELU, RLH_TANH };
enum { RLH_NO_MEMORY, RLH_LSTM, RLH_NORMED_LSTM };
enum { RLH_HEAD_PLAIN, RLH_HEAD_TANH, RLH_HEAD_TANH_GAUSSIAN, RLH_HEAD_GREEDY };
typedef struct rlh_layout {
  uint32_t envs;
  uint32_t steps;
  uint32_t blocks;
  uint32_t paired;
  uint32_t mirrored;
  uint32_t activation;
  rlh_ints hidden;
  rlh_schedule noise;
  uint32_t learn_noise;
  uint32_t normalise;
  const char *warm_start;
  uint32_t head;
  uint32_t memory;
  uint32_t memory_size;
  uint32_t sequence;
  uint32_t dynamic;
  uint32_t block_steps;
  uint32_t basis;
  double damping;
  uint32_t episode_length;
} rlh_layout;
typedef struct rlh_host rlh_host;
typedef struct rlh_replay rlh_replay;
typedef struct rlh_replay_shape rlh_replay_shape;
struct rlh_host {
  uint32_t size;
  uint32_t constraint_count;
  const rlh_constraint *constraints;
  const rlh_spec *spec;
  const rlh_layout *layout;
  uint64_t total_steps;
  double progress;
  rlh_net *actor;
  rlh_error *error;
  void *(*state)(const rlh_host *host, const char *name, size_t bytes);
  void *(*scratch)(const rlh_host *host, size_t bytes);
  double *(*metric)(const rlh_host *host, const char *name, const char *suffix);
  rlh_net *(*critic)(const rlh_host *host, const char *name);
  size_t (*parameter_count)(const rlh_net *net);
  const float *(*parameters)(const rlh_net *net);
  void (*set_parameters)(rlh_net *net, const float *parameters);
  const rlh_batch *(*collect)(const rlh_host *host);
  const rlh_estimates *(*estimate)(const rlh_host *host, rlh_net *critic, double gamma,
                                   double lambda);
  void (*shuffle)(const rlh_host *host);
  void (*pass)(const rlh_host *host, uint32_t part, uint32_t parts, const rlh_job *jobs,
               uint32_t job_count);
  const rlh_replay *(*replay)(const rlh_host *host, const rlh_replay_shape *shape);
  size_t (*factor_count)(const rlh_net *net);
  void (*invert_factors)(const rlh_net *net, double damping, float *factors);
  void (*precondition)(const rlh_host *host, rlh_net *net, const float *inverses, float *gradient);
};
typedef struct rlh_algo {
  rlh_header header;
  const char *name;
  const char *help;
  void (*suggest)(void *self, const rlh_host *host, rlh_layout *layout);
  int (*create)(void *self, const rlh_host *host);
  int (*iterate)(void *self, const rlh_host *host);
  void (*destroy)(void *self);
} rlh_algo;
#define RLH_ALGO(self, ...) RLH_PLUGIN(RLH_KIND_ALGO, rlh_algo, self, params, __VA_ARGS__)
#endif
