#ifndef RLHOST_SPEC_H
#define RLHOST_SPEC_H
#include <stdint.h>
enum { RLH_MEAN, RLH_SUM, RLH_LAST, RLH_MIN, RLH_MAX };
typedef struct rlh_channel {
  const char *name;
  float low;
  float high;
  uint32_t choices;
  uint32_t reduce;
  const char *help;
  uint64_t reserved[2];
} rlh_channel;
typedef struct rlh_channels {
  uint32_t count;
  const rlh_channel *items;
} rlh_channels;
typedef struct rlh_spec {
  const char *name;
  rlh_channels observations;
  rlh_channels actions;
  rlh_channels costs;
  rlh_channels infos;
  uint32_t max_steps;
  uint32_t fixed_length;
  uint32_t scenarios;
  uint32_t slow;
  uint32_t batched;
  uint32_t masked;
  uint32_t variants;
  const char *needs;
  uint32_t frame_stack;
  uint32_t action_repeat;
  const void *host;
} rlh_spec;
typedef struct rlh_constraint {
  const char *name;
  const double *weights;
  double limit;
  uint32_t enforce;
  uint32_t reserved[3];
} rlh_constraint;
enum { RLH_CONTINUE = 0, RLH_TERMINATED = 1, RLH_TRUNCATED = 2 };
#endif
