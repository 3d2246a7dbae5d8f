#define KERNEL rlh_thin_plain
#define LANES 4
#define REGISTERS 16
#include "network/thin_kernel.h"
