/* Block conjugate gradient (O'Leary 1980), for a positive definite matrix H that is known only by
 * its products. All the right-hand sides share each round of products, and each gains from the
 * others' directions.
 *
 * The result is a basis P with P'HP = I, and the coordinates P'b of each right-hand side b. The
 * solution of Hx = b is P times those coordinates. For any x = Py, x'Hx is y'y and b'x is (P'b)'y
 * however few the rounds, so a trust region in H is a plain ball in y. */
#ifndef RLHOST_KIT_CONJUGATE_H
#define RLHOST_KIT_CONJUGATE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Writes H times each of `count` vectors. */
typedef void rlh_products(void *context, const float *vectors, uint32_t count, float *products);

typedef struct rlh_conjugate {
  size_t size;         /* of a vector */
  uint32_t sides;      /* how many right-hand sides there are */
  uint32_t room;       /* for directions: sides times rounds */
  uint32_t count;      /* of the directions found */
  double *coordinates; /* [side][room]; zero from `count` on */
  float *residuals;    /* [side][size]: put the right-hand sides here */
  float *basis;        /* [room][size] */
  float *products;     /* H times the basis */
} rlh_conjugate;

static inline size_t rlh_conjugate_bytes(size_t size, size_t sides, size_t rounds) {
  return sizeof(double) * sides * sides * rounds + sizeof(float) * size * sides * (1 + 2 * rounds);
}

static inline rlh_conjugate rlh_conjugate_in(void *memory, size_t size, uint32_t sides,
                                             uint32_t rounds) {
  rlh_conjugate solver = {size, sides, sides * rounds, 0, (double *)memory};
  solver.residuals = (float *)(solver.coordinates + (size_t)sides * solver.room);
  solver.basis = solver.residuals + sides * size;
  solver.products = solver.basis + solver.room * size;
  return solver;
}

/* Loops of this fixed length become vector instructions without special flags. */
enum { RLH_STRIP = 16 };

static inline double rlh_dot(const float *a, const float *b, size_t size) {
  float lanes[RLH_STRIP] = {0};
  size_t i = 0;
  for (; i + RLH_STRIP <= size; i += RLH_STRIP) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < RLH_STRIP; lane++) {
      lanes[lane] += a[i + lane] * b[i + lane];
    }
  }
  double sum = 0;
  for (; i < size; i++) {
    sum += a[i] * b[i];
  }
  for (size_t lane = 0; lane < RLH_STRIP; lane++) {
    sum += lanes[lane];
  }
  return sum;
}

static inline void rlh_add_scaled(float *__restrict to, double factor, const float *__restrict from,
                                  size_t size) {
  size_t i = 0;
  for (; i + RLH_STRIP <= size; i += RLH_STRIP) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < RLH_STRIP; lane++) {
      to[i + lane] += (float)factor * from[i + lane];
    }
  }
  for (; i < size; i++) {
    to[i] += (float)factor * from[i];
  }
}

static inline void rlh_copy_scaled(float *to, double factor, const float *from, size_t size) {
  for (size_t i = 0; i < size; i++) {
    to[i] = (float)(factor * from[i]);
  }
}

/* Puts after the basis each residual that is not yet negligible, made conjugate to the basis. */
static inline uint32_t rlh_conjugate_propose(rlh_conjugate *solver) {
  const double negligible = 1e-10; /* against the square of the solution so far */
  size_t size = solver->size;
  uint32_t count = 0;
  for (size_t side = 0; side < solver->sides; side++) {
    const float *residual = solver->residuals + side * size;
    const double *coordinates = solver->coordinates + side * solver->room;
    double square = rlh_dot(residual, residual, size);
    double solved = 0;
    for (size_t k = 0; k < solver->count; k++) {
      solved += coordinates[k] * coordinates[k];
    }
    if (square > negligible * solved && isfinite(square)) {
      float *direction = solver->basis + (solver->count + count++) * size;
      rlh_copy_scaled(direction, 1 / sqrt(square), residual, size);
      for (size_t k = 0; k < solver->count; k++) {
        rlh_add_scaled(direction, -rlh_dot(direction, solver->products + k * size, size),
                       solver->basis + k * size, size);
      }
    }
  }
  return count;
}

/* Adds a proposal to the basis, unless those added since `first` all but span it. */
static inline void rlh_conjugate_accept(rlh_conjugate *solver, size_t first, size_t proposal) {
  const double least_novelty = 1e-4;
  size_t size = solver->size;
  float *direction = solver->basis + proposal * size;
  float *product = solver->products + proposal * size;
  double whole = rlh_dot(direction, product, size);
  for (size_t k = first; k < solver->count; k++) {
    double overlap = rlh_dot(direction, solver->products + k * size, size);
    rlh_add_scaled(direction, -overlap, solver->basis + k * size, size);
    rlh_add_scaled(product, -overlap, solver->products + k * size, size);
  }
  double square = rlh_dot(direction, product, size);
  if (!(square > least_novelty * fabs(whole))) {
    return;
  }
  size_t k = solver->count++;
  rlh_copy_scaled(solver->basis + k * size, 1 / sqrt(square), direction, size);
  rlh_copy_scaled(solver->products + k * size, 1 / sqrt(square), product, size);
  for (size_t side = 0; side < solver->sides; side++) {
    float *residual = solver->residuals + side * size;
    double coordinate = rlh_dot(residual, solver->basis + k * size, size);
    solver->coordinates[side * solver->room + k] = coordinate;
    rlh_add_scaled(residual, -coordinate, solver->products + k * size, size);
  }
}

static inline void rlh_conjugate_solve(rlh_conjugate *solver, rlh_products *multiply,
                                       void *context) {
  memset(solver->coordinates, 0, sizeof(double) * solver->sides * solver->room);
  solver->count = 0;
  for (uint32_t used = 0; used < solver->room; used += solver->sides) {
    size_t first = solver->count;
    uint32_t proposals = rlh_conjugate_propose(solver);
    if (proposals == 0) {
      return;
    }
    multiply(context, solver->basis + first * solver->size, proposals,
             solver->products + first * solver->size);
    for (size_t i = 0; i < proposals; i++) {
      rlh_conjugate_accept(solver, first, first + i);
    }
  }
}

/* Writes the vector that has these coordinates in the basis. */
static inline void rlh_conjugate_expand(const rlh_conjugate *solver, const double *coordinates,
                                        float *vector) {
  memset(vector, 0, sizeof(float) * solver->size);
  for (size_t k = 0; k < solver->count; k++) {
    rlh_add_scaled(vector, coordinates[k], solver->basis + k * solver->size, solver->size);
  }
}

#endif
