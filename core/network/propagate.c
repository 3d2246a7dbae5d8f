#include "network/propagate.h"

#include "base/vector.h"
#include "network/kernels.h"
#include "network/kronecker.h"
#include "network/product.h"

enum { FORWARD, FORWARD_MORE, TO_WEIGHTS, TO_INPUTS, TO_FACTORS, PRODUCT_KINDS };

struct rlh_workspace {
  const rlh_network *network;
  int rows;
  rlh_rows inputs;                     /* of the LSTM, if there is one; otherwise the first level */
  rlh_rows levels[RLH_MAX_HIDDEN + 1]; /* the input of each layer */
  float *changes[2];                   /* the gradients or tangents of alternate levels */
  float *outputs;
  float *output_tangents;
  rlh_rows output_rows; /* their gradients, a row each */
  rlh_product products[RLH_MAX_HIDDEN + 1][PRODUCT_KINDS][2];
  rlh_recall recall;
  rlh_unrolled *unrolled; /* these two are NULL unless the network has such a part */
  rlh_movement *movement;
};

rlh_workspace *rlh_workspace_new(rlh_arena *arena, const rlh_network *network) {
  rlh_workspace *workspace = rlh_new(arena, rlh_workspace, 1);
  workspace->network = network;
  size_t widest = 0;
  for (uint32_t i = 0; i <= network->hidden_count; i++) {
    workspace->levels[i] = rlh_rows_new(arena, network->layers[i].inputs);
    widest = MAX(widest, workspace->levels[i].stride);
  }
  size_t outputs = network->layers[network->hidden_count].outputs;
  workspace->changes[0] = rlh_new(arena, float, widest *RLH_TILE);
  workspace->changes[1] = rlh_new(arena, float, widest *RLH_TILE);
  workspace->outputs = rlh_new(arena, float, outputs *RLH_TILE);
  workspace->output_tangents = rlh_new(arena, float, outputs *RLH_TILE);
  workspace->output_rows = rlh_rows_new(arena, outputs);
  workspace->inputs = workspace->levels[0];
  if (network->lstm) {
    workspace->inputs = rlh_rows_new(arena, network->lstm->inputs);
    workspace->unrolled = rlh_unrolled_new(arena, network->lstm, network->parameters);
  } else if (network->primitive) {
    workspace->movement = rlh_movement_new(arena, network->primitive);
  }
  return workspace;
}

float *rlh_workspace_input(rlh_workspace *workspace, size_t *stride) {
  *stride = workspace->inputs.stride;
  return workspace->inputs.values;
}

rlh_recall *rlh_workspace_recall(rlh_workspace *workspace) { return &workspace->recall; }

/* Whether a layer's inputs depend on parameters. */
static bool is_inner(const rlh_workspace *workspace, uint32_t layer) {
  return layer > 0 || workspace->unrolled;
}

/* A level's shape, over other values. */
static rlh_rows like(rlh_rows level, float *values) {
  level.values = values;
  return level;
}

/* to (+)= from times weights, where the weights are in panels `height` high, of which `used` rows
 * count. `products` has an entry for whole panels and one for a narrower last one. */
static void times_panels(rlh_product products[2], int rows, rlh_rows from, const float *weights,
                         size_t height, uint32_t used, rlh_rows to, bool accumulate) {
  for (size_t first = 0; first < to.width; first += RLH_PANEL) {
    int width = (int)rlh_panel_width(to.width, first);
    rlh_shape shape = {width,          rows,  (int)used, width, (int)from.stride,
                       (int)to.stride, false, accumulate};
    rlh_multiply(&products[width < RLH_PANEL], &shape, weights + first * height, from.values,
                 to.values + first);
  }
}

static size_t panel_height(const rlh_workspace *workspace, uint32_t layer) {
  return is_inner(workspace, layer) ? workspace->levels[layer].width
                                    : workspace->network->layers[0].inputs;
}

static void through_hidden(rlh_workspace *workspace, uint32_t i, const float *parameters,
                           float *from, float *to, bool accumulate) {
  const rlh_layer *layer = &workspace->network->layers[i];
  times_panels(workspace->products[i][accumulate ? FORWARD_MORE : FORWARD], workspace->rows,
               like(workspace->levels[i], from), parameters + layer->weights,
               panel_height(workspace, i), layer->inputs, like(workspace->levels[i + 1], to),
               accumulate);
}

static void through_last(const rlh_workspace *workspace, const float *parameters, float *from,
                         float *to, bool accumulate) {
  const rlh_layer *layer = &workspace->network->layers[workspace->network->hidden_count];
  rlh_rows level = like(workspace->levels[workspace->network->hidden_count], from);
  for (size_t output = 0; output < layer->outputs; output++) {
    rlh_dots(level, workspace->rows, parameters + layer->weights + output * level.width,
             accumulate ? NULL : parameters + layer->bias + output, to + output * RLH_TILE);
  }
}

float *rlh_forward(rlh_workspace *workspace, uint32_t rows) {
  const rlh_network *network = workspace->network;
  const rlh_rows *levels = workspace->levels;
  workspace->rows = (int)rows;
  if (workspace->unrolled) {
    rlh_lstm_forward(workspace->unrolled, workspace->inputs, &workspace->recall, rows, levels[0]);
  } else if (workspace->movement) {
    rlh_movement_recall(workspace->movement, workspace->recall.starts, rows, levels[0]);
  }
  for (uint32_t i = 0; i < network->hidden_count; i++) {
    through_hidden(workspace, i, network->parameters, levels[i].values, levels[i + 1].values,
                   false);
    rlh_activate(levels[i + 1], rows, network->parameters + network->layers[i].bias,
                 network->activation);
  }
  through_last(workspace, network->parameters, levels[network->hidden_count].values,
               workspace->outputs, false);
  return workspace->movement ? rlh_movement_forward(workspace->movement, workspace->outputs)
                             : workspace->outputs;
}

float *rlh_advance(rlh_workspace *workspace, float *memories, uint32_t rows) {
  size_t size = workspace->network->memory_size;
  for (size_t row = 0; size > 0 && row < rows; row++) {
    workspace->recall.starts[row] = memories + row * size;
  }
  float *outputs = rlh_forward(workspace, rows);
  for (size_t row = 0; size > 0 && row < rows; row++) {
    if (workspace->unrolled) {
      rlh_lstm_remember(workspace->unrolled, row, memories + row * size);
    } else {
      rlh_movement_remember(workspace->movement, workspace->inputs, row, memories + row * size);
    }
  }
  return outputs;
}

float *rlh_tangent(rlh_workspace *workspace, const float *direction) {
  const rlh_network *network = workspace->network;
  const rlh_rows *levels = workspace->levels;
  uint32_t last = network->hidden_count;
  if (workspace->unrolled) {
    rlh_lstm_tangent(workspace->unrolled, direction, like(levels[0], workspace->changes[0]));
  }
  for (uint32_t i = 0; i < last; i++) {
    float *tangents = workspace->changes[(i + 1) % 2];
    through_hidden(workspace, i, direction, levels[i].values, tangents, false);
    if (is_inner(workspace, i)) {
      through_hidden(workspace, i, network->parameters, workspace->changes[i % 2], tangents, true);
    }
    rlh_slope_forward(levels[i + 1], workspace->rows, tangents, direction + network->layers[i].bias,
                      network->activation);
  }
  through_last(workspace, direction, levels[last].values, workspace->output_tangents, false);
  if (is_inner(workspace, last)) {
    through_last(workspace, network->parameters, workspace->changes[last % 2],
                 workspace->output_tangents, true);
  }
  return workspace->movement ? rlh_movement_tangent(workspace->movement, workspace->output_tangents)
                             : workspace->output_tangents;
}

static void to_last_weights(rlh_workspace *workspace, const float *output_gradients,
                            float *gradient) {
  uint32_t last = workspace->network->hidden_count;
  const rlh_layer *layer = &workspace->network->layers[last];
  int width = (int)workspace->levels[last].width;
  int stride = (int)workspace->levels[last].stride;
  rlh_shape shape = {width, (int)layer->outputs, workspace->rows, stride, RLH_TILE, width, false,
                     true};
  rlh_multiply(workspace->products[last][TO_WEIGHTS], &shape, workspace->levels[last].values,
               output_gradients, gradient + layer->weights);
  for (size_t output = 0; output < layer->outputs; output++) {
    gradient[layer->bias + output] +=
        rlh_sum(output_gradients + output * RLH_TILE, workspace->rows);
  }
}

static void back_through_last(rlh_workspace *workspace, const float *output_gradients) {
  uint32_t last = workspace->network->hidden_count;
  const rlh_layer *layer = &workspace->network->layers[last];
  int width = (int)workspace->levels[last].width;
  int stride = (int)workspace->levels[last].stride;
  rlh_shape shape = {width, workspace->rows, (int)layer->outputs, width, RLH_TILE, stride, true,
                     false};
  rlh_multiply(workspace->products[last][TO_INPUTS], &shape,
               workspace->network->parameters + layer->weights, output_gradients,
               workspace->changes[last % 2]);
}

static void to_hidden_weights(rlh_workspace *workspace, uint32_t i, rlh_rows changes,
                              float *gradient) {
  const rlh_layer *layer = &workspace->network->layers[i];
  rlh_rows inputs = workspace->levels[i];
  for (size_t first = 0; first < changes.width; first += RLH_PANEL) {
    int width = (int)rlh_panel_width(changes.width, first);
    rlh_shape shape = {width,
                       (int)layer->inputs,
                       workspace->rows,
                       (int)changes.stride,
                       (int)inputs.stride,
                       width,
                       true,
                       true};
    rlh_multiply(&workspace->products[i][TO_WEIGHTS][width < RLH_PANEL], &shape,
                 changes.values + first, inputs.values,
                 gradient + layer->weights + first * panel_height(workspace, i));
  }
}

static void to_factors(rlh_workspace *workspace, uint32_t i, rlh_rows changes, float *factors) {
  rlh_factors_add(workspace->network, i, workspace->products[i][TO_FACTORS], workspace->levels[i],
                  changes, workspace->rows, factors);
}

/* Down to the sums of the first hidden layer, or to an LSTM's outputs. On the way, it adds to
 * whichever of `gradient` and `factors` is not NULL. */
static void go_back(rlh_workspace *workspace, const float *output_gradients, float *gradient,
                    float *factors) {
  const rlh_network *network = workspace->network;
  if (is_inner(workspace, network->hidden_count)) {
    back_through_last(workspace, output_gradients);
  }
  for (uint32_t i = network->hidden_count; i-- > 0;) {
    const rlh_layer *layer = &network->layers[i];
    rlh_rows changes = like(workspace->levels[i + 1], workspace->changes[(i + 1) % 2]);
    rlh_slope_back(workspace->levels[i + 1], workspace->rows, changes.values,
                   gradient ? gradient + layer->bias : NULL, network->activation);
    if (gradient) {
      to_hidden_weights(workspace, i, changes, gradient);
    } else if (factors) {
      to_factors(workspace, i, changes, factors);
    }
    if (is_inner(workspace, i)) {
      times_panels(workspace->products[i][TO_INPUTS], workspace->rows, changes, layer->transposed,
                   changes.width, layer->outputs,
                   like(workspace->levels[i], workspace->changes[i % 2]), false);
    }
  }
}

static const float *at_last_layer(const rlh_workspace *workspace, const float *output_gradients) {
  return workspace->movement ? rlh_movement_backward(workspace->movement, output_gradients)
                             : output_gradients;
}

void rlh_backward(rlh_workspace *workspace, const float *output_gradients, float *gradient) {
  output_gradients = at_last_layer(workspace, output_gradients);
  to_last_weights(workspace, output_gradients, gradient);
  go_back(workspace, output_gradients, gradient, NULL);
  if (workspace->unrolled) {
    rlh_lstm_backward(workspace->unrolled, like(workspace->levels[0], workspace->changes[0]),
                      gradient);
  }
}

void rlh_backward_to_factors(rlh_workspace *workspace, const float *output_gradients,
                             float *factors) {
  uint32_t last = workspace->network->hidden_count;
  rlh_rows rows = workspace->output_rows;
  output_gradients = at_last_layer(workspace, output_gradients);
  for (size_t output = 0; output < workspace->network->layers[last].outputs; output++) {
    for (int row = 0; row < workspace->rows; row++) {
      rows.values[row * rows.stride + output] = output_gradients[output * RLH_TILE + row];
    }
  }
  to_factors(workspace, last, rows, factors);
  go_back(workspace, output_gradients, NULL, factors);
}

/* Keeps only the rows that have a gradient, and writes where each was. Twin critics each have one
 * for about half. */
static void drop_idle_rows(rlh_workspace *workspace, float *output_gradients, int *places) {
  const rlh_network *network = workspace->network;
  size_t size = (size_t)network->layers[network->hidden_count].outputs * RLH_TILE;
  int kept = 0;
  for (int row = 0; row < workspace->rows; row++) {
    int busy = 0;
    for (size_t at = 0; at < size; at += RLH_TILE) {
      busy |= output_gradients[at + row] != 0;
      output_gradients[at + kept] = output_gradients[at + row];
    }
    places[kept] = row;
    kept += busy;
  }
  workspace->rows = kept;
  for (uint32_t i = 1; i <= network->hidden_count; i++) {
    rlh_pick_rows(workspace->levels[i], places, kept);
  }
}

void rlh_backward_to_inputs(rlh_workspace *workspace, float *output_gradients, uint32_t first,
                            float *input_gradients) {
  const rlh_network *network = workspace->network;
  rlh_rows changes = like(workspace->levels[1], workspace->changes[1]);
  float *weights = workspace->changes[0]; /* those of one input */
  int places[RLH_TILE];
  drop_idle_rows(workspace, output_gradients, places);
  if (workspace->rows == 0) {
    return;
  }
  go_back(workspace, output_gradients, NULL, NULL);
  for (size_t input = first; input < network->layers[0].inputs; input++) {
    float dots[RLH_TILE];
    for (size_t output = 0; output < changes.width; output += RLH_PANEL) {
      memcpy(weights + output, network->parameters + rlh_network_weight(network, 0, output, input),
             sizeof(float) * rlh_panel_width(changes.width, output));
    }
    rlh_dots(changes, workspace->rows, weights, &(float){0}, dots);
    for (int row = 0; row < workspace->rows; row++) {
      input_gradients[(input - first) * RLH_TILE + places[row]] += dots[row];
    }
  }
}
