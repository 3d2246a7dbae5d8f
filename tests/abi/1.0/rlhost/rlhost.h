#ifndef RLHOST_RLHOST_H
#define RLHOST_RLHOST_H
#include <rlhost/spec.h>
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
typedef enum rlhost_status {
  RLHOST_OK,
  RLHOST_FAILED,
  RLHOST_BAD_INPUT,
  RLHOST_NOT_MET,
  RLHOST_STOPPED
} rlhost_status;
const char *rlhost_error(void);
const char *rlhost_version(void);
typedef struct rlhost_report {
  char *folder;
  char *json;
  char *text;
  uint64_t reserved[5];
} rlhost_report;
void rlhost_report_clear(rlhost_report *report);
typedef struct rlhost_policy rlhost_policy;
rlhost_status rlhost_policy_load(const char *path, const char *which, rlhost_policy **policy);
void rlhost_policy_free(rlhost_policy *policy);
typedef struct rlhost_policy_info {
  rlh_channels observations;
  rlh_channels actions;
  size_t memory_size;
  size_t mask_size;
  uint32_t masked;
  uint32_t action_repeat;
  const char *needs;
} rlhost_policy_info;
const rlhost_policy_info *rlhost_policy_describe(const rlhost_policy *policy);
rlhost_status rlhost_policy_act(rlhost_policy *policy, size_t rows, const float *observations,
                                float *actions, float *memory, const uint8_t *masks);
rlhost_status rlhost_policy_sample(rlhost_policy *policy, size_t rows, const float *observations,
                                   float *actions, float *memory, const uint8_t *masks,
                                   uint64_t seed);
rlhost_status rlhost_policy_export(rlhost_policy *policy, const char *path, const char *name,
                                   rlhost_report *report);
typedef struct rlhost_training {
  const char *path;
  const char *const *settings;
  const char *out;
  const volatile int *stop;
  uint32_t threads;
  uint32_t resume;
  uint32_t quiet;
  uint64_t reserved[8];
} rlhost_training;
rlhost_status rlhost_train(const rlhost_training *training, rlhost_report *report);
typedef struct rlhost_evaluation {
  const char *path;
  const char *const *settings;
  const char *policy;
  const char *trace;
  const volatile int *stop;
  const uint64_t *seed;
  uint32_t threads;
  uint32_t episodes;
  uint32_t stochastic;
  uint32_t baselines;
  uint64_t reserved[8];
} rlhost_evaluation;
rlhost_status rlhost_evaluate(const rlhost_evaluation *evaluation, rlhost_report *report);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
