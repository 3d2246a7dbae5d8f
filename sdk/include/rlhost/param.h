/* Parameter tables. A plugin lists the fields of its struct that a config may set; the host fills
 * them, checks them and describes them. A table ends with {0}:
 *
 *   static const rlh_param params[] = {RLH_FLOAT(model, leak, 0.02, 0, 1, "share lost"), {0}};
 *
 * Text and lists belong to the host and last as long as the struct. No parameter may be called
 * `plugin`, and none of an algorithm `steps`, `rollout` or `policy`. An env's parameter takes the
 * place of the host's option of the same name, such as `max_steps`.
 */
#ifndef RLHOST_PARAM_H
#define RLHOST_PARAM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

enum {
  RLH_TYPE_FLOAT = 1, /* float or double */
  RLH_TYPE_INT,       /* an integer of 4 or 8 bytes */
  RLH_TYPE_BOOL,      /* bool, or an integer of 4 bytes */
  RLH_TYPE_TEXT,      /* const char *; NULL when unset */
  RLH_TYPE_PATH,      /* const char *, absolute, of a file that exists; NULL when unset */
  RLH_TYPE_CHOICE,    /* an integer of 4 bytes: the index of the word */
  RLH_TYPE_SCHEDULE,  /* rlh_schedule */
  RLH_TYPE_FLOATS,    /* rlh_floats */
  RLH_TYPE_INTS,      /* rlh_ints */
  RLH_TYPE_TEXTS,     /* rlh_texts */
  RLH_TYPE_GROUP      /* const char *: a group of any settings, as a JSON object; NULL when unset */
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

/* A value that moves over the run. A config gives a number, which is constant, or [from, to], which
 * takes the parameter's shape, or { from = ...; to = ...; shape = "linear" or "geometric"; }. */
enum { RLH_CONSTANT, RLH_LINEAR, RLH_GEOMETRIC };
typedef struct rlh_schedule {
  double from;
  double to;
  uint32_t shape;
} rlh_schedule;

/* The value when the share `progress` of the run's steps has been taken. */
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
  uint32_t shape;   /* of a schedule written as [from, to] */
  double value;     /* the default; NAN leaves a float unset */
  double end_value; /* where a schedule ends by default */
  double low;       /* the range of a number, or of each item, ends included */
  double high;
  const char *text; /* the default text, or the words of a choice as "first|second" */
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
/* The first of the words is the default. */
#define RLH_CHOICE(self, field, words, help)                                                       \
  RLH_PARAM(RLH_TYPE_CHOICE, self, field, 0, 0, 0, 0, 0, words, help)
#define RLH_SCHEDULE(self, field, shape, from, to, low, high, help)                                \
  RLH_PARAM(RLH_TYPE_SCHEDULE, self, field, shape, from, to, low, high, NULL, help)
/* Lists are empty by default. */
#define RLH_FLOATS(self, field, low, high, help)                                                   \
  RLH_PARAM(RLH_TYPE_FLOATS, self, field, 0, 0, 0, low, high, NULL, help)
#define RLH_INTS(self, field, low, high, help)                                                     \
  RLH_PARAM(RLH_TYPE_INTS, self, field, 0, 0, 0, low, high, NULL, help)
#define RLH_TEXTS(self, field, help)                                                               \
  RLH_PARAM(RLH_TYPE_TEXTS, self, field, 0, 0, 0, 0, 0, NULL, help)
#define RLH_GROUP(self, field, help)                                                               \
  RLH_PARAM(RLH_TYPE_GROUP, self, field, 0, 0, 0, 0, 0, NULL, help)

#endif
