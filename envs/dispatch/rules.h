/* A controller of thresholds, such as an operator would write. */
#ifndef DISPATCH_RULES_H
#define DISPATCH_RULES_H

#include <rlhost/controller.h>

extern const rlh_controller rules_controller;

#endif
