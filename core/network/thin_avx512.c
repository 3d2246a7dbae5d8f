#define KERNEL rlh_thin_avx512
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#include "network/thin_kernel.h"
