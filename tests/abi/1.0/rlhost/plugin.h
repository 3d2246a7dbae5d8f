#ifndef RLHOST_PLUGIN_H
#define RLHOST_PLUGIN_H
#include <rlhost/param.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#define RLH_ABI_MAJOR 1
#define RLH_ABI_MINOR 0
#define RLH_MAGIC 0x74736f686c72ULL
enum { RLH_KIND_ENV = 1, RLH_KIND_ALGO, RLH_KIND_HOOK, RLH_KIND_CONTROLLER };
typedef struct rlh_header {
  uint64_t magic;
  uint32_t kind;
  uint32_t major;
  uint32_t minor;
  uint32_t size;
  uint64_t self_size;
  const rlh_param *params;
} rlh_header;
typedef struct rlh_plugin {
  rlh_header header;
  const char *name;
  const char *help;
} rlh_plugin;
#ifdef __cplusplus
#define RLH_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RLH_EXPORT __attribute__((visibility("default")))
#endif
RLH_EXPORT const rlh_header *rlh_entry(void);
#define RLH_HEADER(kind, descriptor, self, params)                                                 \
  { RLH_MAGIC, kind, RLH_ABI_MAJOR, RLH_ABI_MINOR, sizeof(descriptor), sizeof(self), params }
#define RLH_PLUGIN(kind, descriptor, self, params, ...)                                            \
  RLH_EXPORT const rlh_header *rlh_entry(void) {                                                   \
    static const descriptor plugin = {.header = RLH_HEADER(kind, descriptor, self, params),        \
                                      __VA_ARGS__};                                                \
    return &plugin.header;                                                                         \
  }                                                                                                \
  struct rlh_plugin
enum { RLH_OK = 0, RLH_FAILED = -1 };
typedef struct rlh_error {
  char message[4096];
} rlh_error;
__attribute__((format(printf, 2, 3))) static inline int rlh_fail(rlh_error *error,
                                                                 const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  return RLH_FAILED;
}
#endif
