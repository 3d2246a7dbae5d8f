#include "memory/fixture.h"
