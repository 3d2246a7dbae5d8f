#define KERNEL rlh_thin_plain
#define LANES 4
#include "network/thin_kernel.h"
