#ifndef RLHOST_PARAM_H
#define RLHOST_PARAM_H
#include <math.h>
#include <stddef.h>
#include <stdint.h>
enum {
  RLH_TYPE_FLOAT = 1,
  RLH_TYPE_INT,
  RLH_TYPE_BOOL,
  RLH_TYPE_TEXT,
  RLH_TYPE_PATH,
  RLH_TYPE_CHOICE,
  RLH_TYPE_SCHEDULE,
  RLH_TYPE_FLOATS,
  RLH_TYPE_INTS,
  RLH_TYPE_TEXTS,
  RLH_TYPE_GROUP
};
typedef struct rlh_floats {
  uint32_t count;
  const double *items;
} rlh_floats;
typedef struct rlh_ints {
  uint32_t count;
  const int32_t *items;
} rlh_ints;
typedef struct rlh_texts {
  uint32_t count;
  const char *const *items;
} rlh_texts;
enum { RLH_CONSTANT, RLH_LINEAR, RLH_GEOMETRIC };
typedef struct rlh_schedule {
  double from;
  double to;
  uint32_t shape;
} rlh_schedule;
static inline double rlh_schedule_at(rlh_schedule schedule, double progress) {
  if (schedule.shape == RLH_GEOMETRIC) {
    return schedule.from * pow(schedule.to / schedule.from, progress);
  }
  return schedule.from + (schedule.to - schedule.from) * progress;
}
typedef struct rlh_param {
  const char *name;
  const char *help;
  uint32_t type;
  uint32_t offset;
  uint32_t size;
  uint32_t shape;
  double value;
  double end_value;
  double low;
  double high;
  const char *text;
  uint64_t reserved[2];
} rlh_param;
/* clang-format off */
#define RLH_PARAM_AS(name, type, self, field, shape, value, end_value, low, high, text, help)      \
  {name, help, type, offsetof(self, field), sizeof(((self *)0)->field), shape, value, end_value,   \
   low, high, text, {0, 0}}
/* clang-format on */
#define RLH_PARAM(type, self, field, ...) RLH_PARAM_AS(#field, type, self, field, __VA_ARGS__)
#define RLH_FLOAT(self, field, value, low, high, help)                                             \
  RLH_PARAM(RLH_TYPE_FLOAT, self, field, 0, value, 0, low, high, NULL, help)
#define RLH_INT(self, field, value, low, high, help)                                               \
  RLH_PARAM(RLH_TYPE_INT, self, field, 0, value, 0, low, high, NULL, help)
#define RLH_BOOL(self, field, value, help)                                                         \
  RLH_PARAM(RLH_TYPE_BOOL, self, field, 0, value, 0, 0, 1, NULL, help)
#define RLH_TEXT(self, field, text, help)                                                          \
  RLH_PARAM(RLH_TYPE_TEXT, self, field, 0, 0, 0, 0, 0, text, help)
#define RLH_PATH(self, field, help) RLH_PARAM(RLH_TYPE_PATH, self, field, 0, 0, 0, 0, 0, NULL, help)
#define RLH_CHOICE(self, field, words, help)                                                       \
  RLH_PARAM(RLH_TYPE_CHOICE, self, field, 0, 0, 0, 0, 0, words, help)
#define RLH_SCHEDULE(self, field, shape, from, to, low, high, help)                                \
  RLH_PARAM(RLH_TYPE_SCHEDULE, self, field, shape, from, to, low, high, NULL, help)
#define RLH_FLOATS(self, field, low, high, help)                                                   \
  RLH_PARAM(RLH_TYPE_FLOATS, self, field, 0, 0, 0, low, high, NULL, help)
#define RLH_INTS(self, field, low, high, help)                                                     \
  RLH_PARAM(RLH_TYPE_INTS, self, field, 0, 0, 0, low, high, NULL, help)
#define RLH_TEXTS(self, field, help)                                                               \
  RLH_PARAM(RLH_TYPE_TEXTS, self, field, 0, 0, 0, 0, 0, NULL, help)
#define RLH_GROUP(self, field, help)                                                               \
  RLH_PARAM(RLH_TYPE_GROUP, self, field, 0, 0, 0, 0, 0, NULL, help)
#endif
