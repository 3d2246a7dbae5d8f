#ifndef RLHOST_HOOK_H
#define RLHOST_HOOK_H
#include <rlhost/plugin.h>
#include <rlhost/spec.h>
enum {
  RLH_ON_START = 1 << 0,
  RLH_ON_EPISODES = 1 << 1,
  RLH_ON_ITERATION = 1 << 2,
  RLH_ON_PROGRESS = 1 << 3,
  RLH_ON_EVALUATION = 1 << 4,
  RLH_ON_CHECKPOINT = 1 << 5,
  RLH_ON_END = 1 << 6
};
enum {
  RLH_ASK_EVALUATE = 1 << 0,
  RLH_ASK_SAVE = 1 << 1,
  RLH_ASK_STOP = 1 << 2,
  RLH_ASK_KEEP = 1 << 3
};
typedef struct rlh_episode {
  uint32_t env;
  uint32_t length;
  double total_reward;
  const double *costs;
  const double *infos;
} rlh_episode;
typedef struct rlh_metric {
  const char *name;
  const char *tag;
  double value;
} rlh_metric;
typedef struct rlh_statistic {
  double mean;
  double deviation;
  double min;
  double max;
  double margin;
} rlh_statistic;
typedef struct rlh_verdict {
  rlh_statistic total;
  uint32_t episodes_over;
  uint32_t met;
} rlh_verdict;
typedef struct rlh_evaluation {
  uint32_t episodes;
  uint32_t met;
  rlh_statistic total_reward;
  rlh_statistic length;
  const rlh_statistic *costs;
  const rlh_statistic *infos;
  const rlh_verdict *verdicts;
} rlh_evaluation;
typedef struct rlh_event {
  uint32_t kind;
  uint64_t steps;
  double seconds;
  uint32_t episode_count;
  uint32_t metric_count;
  const rlh_episode *episodes;
  const rlh_metric *metrics;
  const rlh_evaluation *evaluation;
} rlh_event;
typedef struct rlh_log rlh_log;
typedef struct rlh_hook_host rlh_hook_host;
struct rlh_hook_host {
  uint32_t size;
  uint32_t constraint_count;
  const rlh_constraint *constraints;
  const rlh_spec *spec;
  const char *algo;
  const char *folder;
  uint64_t total_steps;
  double start_time;
  rlh_error *error;
  void *(*state)(const rlh_hook_host *host, const char *name, size_t bytes);
  double *(*metric)(const rlh_hook_host *host, const char *tag);
  rlh_log *(*log)(const rlh_hook_host *host, const char *name);
  void (*write)(rlh_log *log, const void *bytes, size_t count);
  void (*write_cell)(rlh_log *log, const char *text);
  uint64_t (*length)(const rlh_log *log);
  void (*say)(const rlh_hook_host *host, const char *message);
};
typedef struct rlh_hook {
  rlh_header header;
  const char *name;
  const char *help;
  uint32_t events;
  int (*create)(void *self, const rlh_hook_host *host);
  int (*notify)(void *self, const rlh_hook_host *host, const rlh_event *event);
  void (*destroy)(void *self);
} rlh_hook;
#define RLH_HOOK(self, ...) RLH_PLUGIN(RLH_KIND_HOOK, rlh_hook, self, params, __VA_ARGS__)
#endif
