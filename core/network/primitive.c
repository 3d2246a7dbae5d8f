#include "network/primitive.h"

#include <math.h>

enum { VELOCITY, GOAL, WEIGHTS, LEAST_SUBSTEPS = 35 };

/* The share of basis function `which` in the forcing term, at phase x. */
static double share_of(uint32_t which, uint32_t basis, double x) {
  double own = 0;
  double total = 0;
  for (uint32_t i = 0; i < basis; i++) {
    double centre = exp(-(double)i / (basis - 1));
    double psi = exp(-pow(basis, 1.5) / centre * (x - centre) * (x - centre));
    own += i == which ? psi : 0;
    total += psi;
  }
  return own / total;
}

/* Semi-implicit Euler, from y = 0, with one unit of the cause `column` and none of the others. */
static void respond(rlh_primitive primitive, double damping, uint32_t column) {
  uint32_t substeps = (LEAST_SUBSTEPS + primitive.steps - 1) / primitive.steps;
  double interval = 1.0 / (primitive.steps * substeps);
  double stiffness = damping * damping / 4;
  double x = 1;
  double y = 0;
  double z = column == VELOCITY ? primitive.steps : 0;
  for (uint32_t step = 0; step < primitive.steps; step++) {
    double before = y;
    for (uint32_t i = 0; i < substeps; i++) {
      double pull =
          column < WEIGHTS ? column == GOAL : x * share_of(column - WEIGHTS, primitive.basis, x);
      z += interval * (stiffness * (pull * primitive.steps - y) - damping * z);
      y += interval * z;
      x -= interval * x;
    }
    primitive.responses[step * (WEIGHTS + primitive.basis) + column] = (float)(y - before);
  }
}

rlh_primitive *rlh_primitive_new(rlh_arena *arena, uint32_t inputs, uint32_t actions,
                                 uint32_t steps, uint32_t basis, double damping) {
  rlh_primitive *primitive = rlh_new(arena, rlh_primitive, 1);
  *primitive = (rlh_primitive){inputs, actions, steps, basis,
                               rlh_new(arena, float, (WEIGHTS + basis) * steps)};
  for (uint32_t column = 0; column < WEIGHTS + basis; column++) {
    respond(*primitive, damping, column);
  }
  return primitive;
}

struct rlh_movement {
  rlh_primitive primitive;
  uint32_t rows;
  uint32_t steps[RLH_TILE];
  const float *outputs;
  float *velocities;
  float *reaches; /* the mean for each unit of the goal */
  float *means;
  float *mean_changes;
  float *by_output;
};

rlh_movement *rlh_movement_new(rlh_arena *arena, const rlh_primitive *primitive) {
  rlh_movement *movement = rlh_new(arena, rlh_movement, 1);
  size_t size = (size_t)primitive->actions * RLH_TILE;
  *movement = (rlh_movement){*primitive,
                             .velocities = rlh_new(arena, float, size),
                             .reaches = rlh_new(arena, float, size),
                             .means = rlh_new(arena, float, size),
                             .mean_changes = rlh_new(arena, float, size),
                             .by_output = rlh_new(arena, float, (1 + primitive->basis) * size)};
  return movement;
}

void rlh_movement_recall(rlh_movement *movement, const float *const *memories, uint32_t rows,
                         rlh_rows inputs) {
  const rlh_primitive *primitive = &movement->primitive;
  movement->rows = rows;
  for (size_t row = 0; row < rows; row++) {
    movement->steps[row] = (uint32_t)memories[row][0];
    for (size_t a = 0; a < primitive->actions; a++) {
      movement->velocities[a * RLH_TILE + row] = memories[row][1 + a];
    }
    if (movement->steps[row] > 0) {
      memcpy(inputs.values + row * inputs.stride, memories[row] + 1 + primitive->actions,
             sizeof(float) * primitive->inputs);
    }
  }
}

void rlh_movement_remember(const rlh_movement *movement, rlh_rows inputs, uint32_t row,
                           float *memory) {
  const rlh_primitive *primitive = &movement->primitive;
  memory[0] = (float)((movement->steps[row] + 1) % primitive->steps);
  memcpy(memory + 1 + primitive->actions, inputs.values + row * inputs.stride,
         sizeof(float) * primitive->inputs);
}

static const float *responses_of(const rlh_movement *movement, size_t row) {
  return movement->primitive.responses +
         (size_t)movement->steps[row] * (WEIGHTS + movement->primitive.basis);
}

/* Where an action's goal is among the outputs. Its weights follow, RLH_TILE apart. */
static size_t goal_at(const rlh_movement *movement, size_t action, size_t row) {
  return action * (1 + movement->primitive.basis) * RLH_TILE + row;
}

static float weigh(const rlh_movement *movement, size_t row, const float *goal) {
  const float *responses = responses_of(movement, row) + WEIGHTS;
  float sum = 0;
  for (size_t i = 0; i < movement->primitive.basis; i++) {
    sum += responses[i] * goal[(1 + i) * RLH_TILE];
  }
  return sum;
}

float *rlh_movement_forward(rlh_movement *movement, const float *outputs) {
  movement->outputs = outputs;
  for (size_t a = 0; a < movement->primitive.actions; a++) {
    for (size_t row = 0, at = a * RLH_TILE; row < movement->rows; row++, at++) {
      const float *responses = responses_of(movement, row);
      const float *goal = outputs + goal_at(movement, a, row);
      movement->reaches[at] = responses[GOAL] + weigh(movement, row, goal);
      movement->means[at] =
          responses[VELOCITY] * movement->velocities[at] + *goal * movement->reaches[at];
    }
  }
  return movement->means;
}

const float *rlh_movement_backward(rlh_movement *movement, const float *by_mean) {
  float *by_output = movement->by_output;
  for (size_t a = 0; a < movement->primitive.actions; a++) {
    for (size_t row = 0, at = a * RLH_TILE; row < movement->rows; row++, at++) {
      const float *responses = responses_of(movement, row) + WEIGHTS;
      size_t goal = goal_at(movement, a, row);
      by_output[goal] = by_mean[at] * movement->reaches[at];
      for (size_t i = 0; i < movement->primitive.basis; i++) {
        by_output[goal + (1 + i) * RLH_TILE] = by_mean[at] * movement->outputs[goal] * responses[i];
      }
    }
  }
  return by_output;
}

float *rlh_movement_tangent(rlh_movement *movement, const float *changes) {
  for (size_t a = 0; a < movement->primitive.actions; a++) {
    for (size_t row = 0, at = a * RLH_TILE; row < movement->rows; row++, at++) {
      size_t goal = goal_at(movement, a, row);
      movement->mean_changes[at] = changes[goal] * movement->reaches[at] +
                                   movement->outputs[goal] * weigh(movement, row, changes + goal);
    }
  }
  return movement->mean_changes;
}
