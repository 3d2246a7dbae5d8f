#include "engine/plain.h"

float *draw_parameters(const rlh_network *network, rlh_rng *rng) {
  float *values = rlh_new(test_arena, float, network->size);
  for (uint32_t i = 0; i <= network->hidden_count; i++) {
    const rlh_layer *layer = &network->layers[i];
    for (size_t output = 0; output < layer->outputs; output++) {
      for (size_t input = 0; input < layer->inputs; input++) {
        values[rlh_network_weight(network, i, output, input)] =
            rlh_normal(rng, 0, 1 / sqrtf((float)layer->inputs));
      }
      values[layer->bias + output] = rlh_normal(rng, 0, 0.5f);
    }
  }
  return values;
}

static double moved(const rlh_network *network, const float *direction, double step, size_t at) {
  return network->parameters[at] + (direction ? step * direction[at] : 0);
}

double plain_forward(const rlh_network *network, const float *direction, double step,
                     const float *inputs, double *outputs) {
  double values[PLAIN_WIDEST] = {0};
  double nearest = INFINITY;
  for (size_t input = 0; input < network->layers[0].inputs; input++) {
    values[input] = inputs[input];
  }
  for (uint32_t i = 0; i <= network->hidden_count; i++) {
    const rlh_layer *layer = &network->layers[i];
    for (size_t output = 0; output < layer->outputs; output++) {
      outputs[output] = moved(network, direction, step, layer->bias + output);
      for (size_t input = 0; input < layer->inputs; input++) {
        size_t at = rlh_network_weight(network, i, output, input);
        outputs[output] += moved(network, direction, step, at) * values[input];
      }
    }
    for (size_t unit = 0; unit < layer->outputs && i < network->hidden_count; unit++) {
      nearest = MIN(nearest, fabs(outputs[unit]));
      values[unit] = network->activation == RLH_RELU ? MAX(outputs[unit], 0) : tanh(outputs[unit]);
    }
  }
  return nearest;
}
