#include "memory/plain.h"

float *draw_everywhere(const rlh_network *network, rlh_rng *rng) {
  float *values = draw_parameters(network, rng);
  const rlh_lstm *lstm = network->lstm;
  for (size_t output = 0; lstm && output < (size_t)RLH_GATES * lstm->units; output++) {
    for (size_t input = 0; input < lstm->units + lstm->inputs; input++) {
      values[rlh_lstm_weight(lstm, output, input)] =
          rlh_normal(rng, 0, 1 / sqrtf((float)(lstm->units + lstm->inputs)));
    }
  }
  for (size_t at = lstm ? lstm->bias : 0; lstm && at < lstm->end; at++) {
    values[at] = (at - lstm->bias) % lstm->width < lstm->units ? rlh_normal(rng, 0, 0.5f) : 0;
  }
  return values;
}

static void layer_norm(const rlh_lstm *lstm, const double *p, size_t which, double *values) {
  double mean = 0;
  double variance = 0;
  for (size_t i = 0; i < lstm->units; i++) {
    mean += values[i] / lstm->units;
  }
  for (size_t i = 0; i < lstm->units; i++) {
    variance += pow(values[i] - mean, 2) / lstm->units;
  }
  for (size_t i = 0, at = which * lstm->width; lstm->normed && i < lstm->units; i++, at++) {
    values[i] =
        (values[i] - mean) / sqrt(variance + 1e-5) * p[lstm->gain + at] + p[lstm->shift + at];
  }
}

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }

static void plain_lstm(const rlh_lstm *lstm, const double *p, const float *x, double *memory) {
  double *h = memory;
  double *c = memory + lstm->units;
  double z[RLH_NORMS][PLAIN_WIDEST] = {{0}};
  for (size_t gate = 0; gate < RLH_GATES; gate++) {
    for (size_t i = 0; i < lstm->units; i++) {
      z[gate][i] = p[lstm->bias + gate * lstm->width + i];
      for (size_t j = 0; j < lstm->units + lstm->inputs; j++) {
        z[gate][i] += p[rlh_lstm_weight(lstm, gate * lstm->units + i, j)] *
                      (j < lstm->units ? h[j] : x[j - lstm->units]);
      }
    }
    layer_norm(lstm, p, gate, z[gate]);
  }
  for (size_t i = 0; i < lstm->units; i++) {
    z[4][i] = c[i] = sigmoid(z[1][i]) * c[i] + sigmoid(z[0][i]) * tanh(z[2][i]);
  }
  layer_norm(lstm, p, 4, z[4]);
  for (size_t i = 0; i < lstm->units; i++) {
    h[i] = sigmoid(z[3][i]) * tanh(z[4][i]);
  }
}

/* The change of position over step k. The start is arbitrary, as only the goal's distance tells. */
static double integrate(const rlh_primitive *primitive, const double *outputs, double velocity,
                        uint32_t k) {
  const double a = PLAIN_DAMPING;
  const double y0 = 0.7;
  double n = primitive->basis;
  uint32_t substeps = (uint32_t)ceil(35.0 / primitive->steps);
  double dt = 1.0 / (substeps * primitive->steps);
  double g = y0 + outputs[0] * primitive->steps;
  double x = 1;
  double y = y0;
  double z = velocity * primitive->steps;
  double before = y;
  for (uint32_t t = 0; t < (k + 1) * substeps; t++) {
    before = t == k * substeps ? y : before;
    double weighted = 0;
    double total = 0;
    for (uint32_t i = 0; i < primitive->basis; i++) {
      double centre = exp(-1.0 * i / (n - 1));
      double psi = exp(-pow(n, 1.5) / centre * pow(x - centre, 2));
      weighted += outputs[1 + i] * a * a / 4 * psi;
      total += psi;
    }
    z += dt * (a * (a / 4 * (g - y) - z) + x * (g - y0) * weighted / total);
    y += dt * z;
    x -= dt * x;
  }
  return y - before;
}

void plain_step(const rlh_network *network, const double *p, const float *inputs, double *memory,
                double *outputs) {
  double values[PLAIN_WIDEST] = {0};
  if (network->lstm) {
    plain_lstm(network->lstm, p, inputs, memory);
  }
  for (size_t i = 0; i < network->layers[0].inputs; i++) {
    values[i] = network->lstm ? memory[i] : inputs[i];
  }
  for (uint32_t i = 0; i <= network->hidden_count; i++) {
    const rlh_layer *layer = &network->layers[i];
    for (size_t to = 0; to < layer->outputs; to++) {
      outputs[to] = p[layer->bias + to];
      for (size_t from = 0; from < layer->inputs; from++) {
        outputs[to] += values[from] * p[rlh_network_weight(network, i, to, from)];
      }
    }
    for (size_t to = 0; to < layer->outputs; to++) {
      values[to] = i < network->hidden_count ? tanh(outputs[to]) : outputs[to];
    }
  }
  const rlh_primitive *primitive = network->primitive;
  for (size_t a = 0; primitive && a < primitive->actions; a++) {
    outputs[a] = integrate(primitive, values + a * (1 + primitive->basis), memory[1 + a],
                           (uint32_t)memory[0]);
  }
}
