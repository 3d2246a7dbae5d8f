#include "support/test.h"

#include <rlhost/kit/conjugate.h>
#include <rlhost/kit/constrained_step.h>
#include <rlhost/random.h>

enum { SIZE = 12, MAX_ROWS = 8 };

typedef struct {
  size_t rows;
  double gradients[1 + MAX_ROWS][SIZE];
  double surplus[MAX_ROWS];
  double delta;
} problem;

static double length_of(const double *x) { return sqrt(rlh_inner(x, x, SIZE)); }

static void add(double *to, double factor, const double *from) {
  for (size_t k = 0; k < SIZE; k++) {
    to[k] += factor * from[k];
  }
}

static bool solve(const problem *p, double *x) {
  void *memory = rlh_allocate(test_arena, rlh_step_solver_bytes(SIZE, p->rows));
  rlh_step_solver solver = rlh_step_solver_in(memory, SIZE, p->rows);
  return rlh_constrained_step(&solver, (const double *)p->gradients, p->surplus, p->delta, x);
}

/* The distance from x to the row that it breaks most. */
static double violation(const problem *p, const double *x) {
  double worst = 0;
  for (size_t i = 0; i < p->rows; i++) {
    const double *b = p->gradients[1 + i];
    if (length_of(b) > 0) {
      worst = fmax(worst, (p->surplus[i] + rlh_inner(b, x, SIZE)) / length_of(b));
    }
  }
  return worst;
}

/* The shortest point that makes a set of rows tight, and the part of g that keeps them so, by
 * Gram-Schmidt. False if the rows are dependent. */
static bool face(const problem *p, unsigned set, double *point, double *along) {
  double basis[MAX_ROWS][SIZE] = {{0}};
  memset(point, 0, sizeof(double[SIZE]));
  memcpy(along, p->gradients[0], sizeof(double[SIZE]));
  for (size_t i = 0; i < p->rows; i++) {
    const double *b = p->gradients[1 + i];
    if (set >> i & 1) {
      double rest[SIZE];
      memcpy(rest, b, sizeof rest);
      for (size_t j = 0; j < i; j++) {
        add(rest, -rlh_inner(rest, basis[j], SIZE), basis[j]);
      }
      if (length_of(rest) <= 1e-9 * length_of(b)) {
        return false;
      }
      add(basis[i], 1 / length_of(rest), rest);
      add(point, -(p->surplus[i] + rlh_inner(b, point, SIZE)) / length_of(rest), basis[i]);
      add(along, -rlh_inner(along, basis[i], SIZE), basis[i]);
    }
  }
  return true;
}

typedef struct {
  double objective; /* -INFINITY if the ball holds no feasible point */
  double distance;  /* to the nearest point that satisfies the rows; INFINITY if none does */
  double nearest[SIZE];
} answer;

static answer try_every_active_set(const problem *p) {
  answer best = {-INFINITY, INFINITY};
  for (unsigned set = 0; set < 1u << p->rows; set++) {
    double x[SIZE];
    double along[SIZE];
    if (!face(p, set, x, along)) {
      continue;
    }
    if (violation(p, x) < 1e-9 && length_of(x) < best.distance) {
      best.distance = length_of(x);
      memcpy(best.nearest, x, sizeof x);
    }
    double room = 2 * p->delta - rlh_inner(x, x, SIZE);
    if (room >= 0 && length_of(along) > 1e-9 * length_of(p->gradients[0])) {
      add(x, sqrt(room) / length_of(along), along);
    }
    if (room >= 0 && violation(p, x) < 1e-9) {
      best.objective = fmax(best.objective, rlh_inner(p->gradients[0], x, SIZE));
    }
  }
  return best;
}

/* Few dimensions make rows dependent, and put g in their span. */
static problem random_problem(rlh_rng *rng) {
  problem p = {.rows = 1 + rlh_below(rng, MAX_ROWS), .delta = pow(10, rlh_uniform(rng, -4, 0))};
  size_t dimensions = 1 + rlh_below(rng, SIZE);
  for (uint32_t i = 0; i <= p.rows; i++) {
    double unit = pow(10, rlh_uniform(rng, -3, 5));
    double *vector = p.gradients[i];
    const double *earlier = p.gradients[rlh_below(rng, i)];
    uint32_t kind = rlh_below(rng, 12); /* the same way, opposed, zero, or random */
    if (kind < 2 && length_of(earlier) > 0) {
      add(vector, (kind ? -unit : unit) / length_of(earlier), earlier);
    }
    for (size_t k = 0; kind > 2 && k < dimensions; k++) {
      vector[k] = unit * rlh_normal(rng, 0, 1);
    }
    if (i > 0) {
      p.surplus[i - 1] = rlh_normal(rng, -0.2f, 0.6f) * sqrt(2 * p.delta) * length_of(vector);
    }
  }
  return p;
}

/* Returns whether the capped rows can hold together, and so whether brute force has an answer. */
static bool check_recovery(problem p, const double *x) {
  double radius = sqrt(2 * p.delta);
  for (size_t i = 0; i < p.rows; i++) {
    p.surplus[i] = fmin(p.surplus[i], radius * length_of(p.gradients[1 + i]));
  }
  answer capped = try_every_active_set(&p);
  for (size_t k = 0; isfinite(capped.distance) && k < SIZE; k++) {
    CHECK_NEAR(x[k] / radius, capped.nearest[k] / fmax(capped.distance, radius), 1e-4);
  }
  return isfinite(capped.distance);
}

TEST(the_step_agrees_with_brute_force_for_1_to_8_constraints) {
  rlh_rng rng = {1};
  int counts[3] = {0}; /* feasible, recoverable, contradictory */
  for (int trial = 0; trial < 2000; trial++) {
    problem p = random_problem(&rng);
    double radius = sqrt(2 * p.delta);
    double x[SIZE];
    bool feasible = solve(&p, x);
    answer best = try_every_active_set(&p);
    CHECK(feasible == (best.objective > -INFINITY));
    CHECK_BETWEEN(length_of(x) / radius, 0, 1 + 1e-9);
    if (feasible) {
      CHECK_BETWEEN(violation(&p, x) / radius, 0, 1e-4);
      CHECK_NEAR(rlh_inner(p.gradients[0], x, SIZE), best.objective,
                 1e-4 * radius * length_of(p.gradients[0]));
    }
    counts[feasible ? 0 : check_recovery(p, x) ? 1 : 2]++;
  }
  CHECK(counts[0] > 500 && counts[1] > 100 && counts[2] > 100);
}

TEST(the_step_slides_along_a_constraint_that_it_would_cross) {
  double x[SIZE];
  CHECK(solve(&(problem){1, {{1, 1}, {1, 0}}, {-0.1}, 0.5}, x));
  CHECK_NEAR(x[0], 0.1, 1e-6);
  CHECK_NEAR(x[1], 0.99499, 1e-5);
}

TEST(a_repeated_constraint_changes_nothing) {
  double x[SIZE];
  CHECK(solve(&(problem){3, {{1, 1}, {1, 0}, {1, 0}, {1e3, 0}}, {-0.1, -0.1, -100}, 0.5}, x));
  CHECK_NEAR(x[0], 0.1, 1e-6);
  CHECK_NEAR(x[1], 0.99499, 1e-5);
}

TEST(opposed_violated_constraints_share_the_violation) {
  double x[SIZE];
  CHECK(!solve(&(problem){2, {{1, 1}, {1, 0}, {-1, 0}}, {0.6, 0.2}, 0.5}, x));
  CHECK_NEAR(x[0], -0.2, 1e-3);
  CHECK_NEAR(x[1], 0, 1e-9);
}

TEST(a_violated_constraint_that_no_step_changes_does_not_stop_the_rest) {
  double x[SIZE];
  CHECK(solve(&(problem){1, {{0, 2}, {0, 0}}, {5}, 0.5}, x));
  CHECK_NEAR(x[1], 1, 1e-6);
}

typedef struct {
  float matrix[SIZE][SIZE];
  int rounds;
} curvature;

static void multiply(void *context, const float *vectors, uint32_t count, float *products) {
  curvature *h = context;
  h->rounds++;
  for (size_t i = 0; i < (size_t)count * SIZE; i++) {
    products[i] = (float)rlh_dot(h->matrix[i % SIZE], vectors + i / SIZE * SIZE, SIZE);
  }
}

static curvature random_curvature(rlh_rng *rng) {
  float root[SIZE][SIZE];
  curvature h = {{{0}}};
  for (size_t i = 0; i < SIZE; i++) {
    for (size_t k = 0; k < SIZE; k++) {
      root[i][k] = rlh_normal(rng, 0, 1);
    }
    for (size_t j = 0; j <= i; j++) {
      h.matrix[i][j] = h.matrix[j][i] = (float)(rlh_dot(root[i], root[j], SIZE) + 0.1 * (i == j));
    }
  }
  return h;
}

/* Solves for a problem's gradients, which it leaves in `sides`. */
static rlh_conjugate solve_sides(const problem *p, curvature *h, uint32_t rounds, float *sides) {
  void *memory = rlh_allocate(test_arena, rlh_conjugate_bytes(SIZE, 1 + p->rows, rounds));
  rlh_conjugate solver = rlh_conjugate_in(memory, SIZE, 1 + p->rows, rounds);
  for (size_t i = 0; i < (1 + p->rows) * SIZE; i++) {
    solver.residuals[i] = sides[i] = (float)p->gradients[i / SIZE][i % SIZE];
  }
  rlh_conjugate_solve(&solver, multiply, h);
  CHECK(h->rounds <= (int)rounds);
  return solver;
}

TEST(conjugate_gradient_solves_every_side_even_parallel_and_zero_ones) {
  rlh_rng rng = {2};
  for (int trial = 0; trial < 200; trial++) {
    problem p = random_problem(&rng);
    curvature h = random_curvature(&rng);
    float sides[(1 + MAX_ROWS) * SIZE];
    rlh_conjugate solver = solve_sides(&p, &h, SIZE + 2, sides);
    for (size_t side = 0; side <= p.rows; side++) {
      float x[SIZE];
      float product[SIZE];
      rlh_conjugate_expand(&solver, solver.coordinates + side * solver.room, x);
      multiply(&h, x, 1, product);
      for (size_t k = 0; k < SIZE; k++) {
        CHECK_NEAR(product[k], sides[side * SIZE + k], 1e-3 * length_of(p.gradients[side]));
      }
    }
  }
}

TEST(coordinates_give_the_true_curvature_and_slopes_after_only_two_rounds) {
  rlh_rng rng = {3};
  for (int trial = 0; trial < 200; trial++) {
    problem p = random_problem(&rng);
    curvature h = random_curvature(&rng);
    float sides[(1 + MAX_ROWS) * SIZE];
    rlh_conjugate solver = solve_sides(&p, &h, 2, sides);
    double y[2 * (1 + MAX_ROWS)] = {0};
    for (size_t k = 0; k < solver.count; k++) {
      y[k] = rlh_normal(&rng, 0, 1);
    }
    float x[SIZE];
    float product[SIZE];
    rlh_conjugate_expand(&solver, y, x);
    multiply(&h, x, 1, product);
    double square = rlh_inner(y, y, solver.room);
    CHECK_NEAR(rlh_dot(x, product, SIZE), square, 1e-3 * square);
    for (size_t side = 0; side <= p.rows; side++) {
      CHECK_NEAR(rlh_dot(x, sides + side * SIZE, SIZE),
                 rlh_inner(y, solver.coordinates + side * solver.room, solver.room),
                 1e-3 * length_of(p.gradients[side]));
    }
  }
}
