/* A network with memory in plain loops and double precision, written from the papers' equations. */
#ifndef RLH_TESTS_MEMORY_PLAIN_H
#define RLH_TESTS_MEMORY_PLAIN_H

#include "engine/plain.h"
#include "network/propagate.h"

enum { PLAIN_DAMPING = 15 };

/* Laid out as the network's parameters: random where they are used, and zero in the padding. */
float *draw_everywhere(const rlh_network *network, rlh_rng *rng);

/* One step of a tanh network, with the parameters `p`. An LSTM's memory is
 * moved on. A primitive's is only read, and `inputs` must be its block's first. */
void plain_step(const rlh_network *network, const double *p, const float *inputs, double *memory,
                double *outputs);

#endif
