// What the tests share. A check that fails ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <touchproof.h>

#define ARM EXAMPLES "/arm/arm.urdf"

static inline void require(bool holds, const char *what, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nthe last error: %s\n", file, line, what, tp_last_error());
  abort();
}

#define CHECK(...) require((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == TP_OK)
#define NEAR(found, wanted, tolerance) CHECK(fabs((found) - (wanted)) <= (tolerance))
#define REFUSED(call, status, words) CHECK((call) == (status) && strstr(tp_last_error(), words))

static inline tp_placed at(const tp_shape *shape, double x, double y, double z) {
  const tp_placed placed = {shape, {3, {x, y, z}, {0, 0, 0, 1}}};
  return placed;
}

static inline tp_placed at_2d(const tp_shape *shape, double x, double y) {
  const tp_placed placed = {shape, {2, {x, y, 0}, {1, 0, 0, 0}}};
  return placed;
}

static inline tp_shape *ball(uint32_t dimension, double radius) {
  tp_shape *shape;
  OK(tp_shape_ball(dimension, radius, &shape));
  return shape;
}

static inline tp_shape *box(uint32_t dimension, double x, double y, double z) {
  const double half_extents[] = {x, y, z};
  tp_shape *shape;
  OK(tp_shape_box(dimension, half_extents, &shape));
  return shape;
}

// From -1 to 1, by Knuth's linear congruential generator. Every run draws the same.
static inline double draw(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return ldexp((double)(state >> 11), -52) - 1;
}

static inline tp_placed anywhere(const tp_shape *shape, double reach) {
  const tp_placed placed = {shape,
                            {3, {reach * draw(), reach * draw(), reach * draw()}, {draw(), draw(), draw(), draw()}}};
  return placed;
}

#endif
