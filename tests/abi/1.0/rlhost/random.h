#ifndef RLHOST_RANDOM_H
#define RLHOST_RANDOM_H
#include <math.h>
#include <stdint.h>
typedef struct rlh_rng {
  uint64_t key;
  uint64_t counter;
} rlh_rng;
static inline uint64_t rlh_draw(uint64_t key, uint64_t counter) {
  uint64_t bits = key + (counter + 1) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}
static inline uint64_t rlh_bits(rlh_rng *rng) { return rlh_draw(rng->key, rng->counter++); }
static inline uint32_t rlh_below(rlh_rng *rng, uint32_t count) {
  return (uint32_t)(((rlh_bits(rng) >> 32) * count) >> 32);
}
static inline float rlh_uniform(rlh_rng *rng, float low, float high) {
  return low + (high - low) * ((float)(rlh_bits(rng) >> 40) / 16777216.0f);
}
static inline float rlh_normal(rlh_rng *rng, float mean, float deviation) {
  float radius = sqrtf(-2 * logf(1 - rlh_uniform(rng, 0, 1)));
  return mean + deviation * radius * cosf(rlh_uniform(rng, 0, 6.2831853f));
}
#endif
