#define KERNEL rlh_thin_avx2
#define LANES 8
#define TARGET __attribute__((target("avx2,fma")))
#include "network/thin_kernel.h"
