// Every batch against its single query, and handles that threads share.

#include <pthread.h>

#include "check.h"

enum { COUNT = 1500 };
static tp_placed a[COUNT], b[COUNT];
static bool verdicts[COUNT];

static bool is_same_hit(tp_hit one, tp_hit other) {
  return one.found == other.found && one.time == other.time && !memcmp(one.point, other.point, sizeof one.point);
}

// Both answers must be common, or the comparison would say little.
#define SAME_VERDICTS(count, single)       \
  do {                                     \
    size_t yes = 0;                        \
    for (size_t i = 0; i < (count); ++i) { \
      bool verdict;                        \
      OK(single);                          \
      CHECK(verdict == verdicts[i]);       \
      yes += verdict;                      \
    }                                      \
    CHECK(yes > 0 && yes < (count));       \
  } while (0)

static void pairs_match(size_t a_count, size_t b_count, size_t threads) {
  static tp_separation separations[COUNT], clearances[COUNT];
  static tp_shared_region regions[COUNT];
  static tp_cast casts[COUNT];
  static tp_hit hits[COUNT];
  const tp_pairs pairs = {.a = a, .a_count = a_count, .b = b, .b_count = b_count, .threads = threads};
  const size_t count = a_count == 1 ? b_count : a_count;
#define PAIR &a[i % a_count], &b[i % b_count]
  OK(tp_batch_touches(&pairs, verdicts));
  SAME_VERDICTS(count, tp_pair_touches(PAIR, &verdict));
  OK(tp_batch_within(&pairs, 0.3, verdicts));
  SAME_VERDICTS(count, tp_pair_within(PAIR, 0.3, &verdict));
  OK(tp_batch_overlaps(&pairs, verdicts));
  SAME_VERDICTS(count, tp_pair_overlaps(PAIR, &verdict));
  OK(tp_batch_covers(&pairs, verdicts));
  SAME_VERDICTS(count, tp_pair_covers(PAIR, &verdict));

  for (size_t i = 0; i < count; ++i) casts[i] = (tp_cast){.motion.velocity = {draw(), draw()}, .duration = 3};
  OK(tp_batch_separation(&pairs, separations));
  OK(tp_batch_clearance(&pairs, clearances));
  OK(tp_batch_shared_region(&pairs, regions));
  OK(tp_batch_time_of_impact(&pairs, casts, hits));
  for (size_t i = 0; i < count; ++i) {
    tp_separation one;
    tp_shared_region region;
    tp_hit hit;
    CHECK(tp_pair_separation(PAIR, &one) == TP_OK && !memcmp(&one, &separations[i], sizeof one));
    CHECK(tp_pair_clearance(PAIR, &one) == TP_OK && !memcmp(&one, &clearances[i], sizeof one));
    CHECK(tp_pair_shared_region(PAIR, &region) == TP_OK && !memcmp(&region, &regions[i], sizeof region));
    CHECK(tp_pair_time_of_impact(PAIR, &casts[i], &hit) == TP_OK && is_same_hit(hit, hits[i]));
  }
}

static void points_and_rays_match(const tp_placed *placed, size_t threads) {
  static double points[COUNT][3];
  static tp_nearest_point nearest[COUNT];
  static tp_ray rays[COUNT];
  static tp_hit hits[COUNT];
  for (size_t i = 0; i < COUNT; ++i) {
    for (int axis = 0; axis < 3; ++axis) points[i][axis] = 40 * draw();
    rays[i] = (tp_ray){{10, 10, 60}, {draw(), draw(), -1}, INFINITY};
  }
  OK(tp_batch_contains(placed, points[0], COUNT, threads, verdicts));
  SAME_VERDICTS(COUNT, tp_placed_contains(placed, points[i], &verdict));
  OK(tp_batch_nearest_point(placed, points[0], COUNT, threads, nearest));
  OK(tp_batch_cast_ray(placed, rays, COUNT, threads, hits));
  for (size_t i = 0; i < COUNT; ++i) {
    tp_nearest_point one;
    tp_hit hit;
    CHECK(tp_placed_nearest_point(placed, points[i], &one) == TP_OK && !memcmp(&one, &nearest[i], sizeof one));
    CHECK(tp_placed_cast_ray(placed, &rays[i], &hit) == TP_OK && is_same_hit(hit, hits[i]));
  }
}

static void the_first_bad_row_is_named(size_t threads) {
  tp_pairs pairs = {.a = a, .a_count = COUNT, .b = b, .b_count = COUNT, .threads = threads};
  const tp_placed kept[] = {b[1234], b[1400]};
  b[1234].pose.position[1] = NAN;
  b[1400].shape = NULL;
  REFUSED(tp_batch_touches(&pairs, verdicts), TP_ERROR_ARGUMENT, "row 1234");
  REFUSED(tp_batch_covers(&pairs, verdicts), TP_ERROR_ARGUMENT, "row 1234");
  b[1234] = kept[0];
  b[1400] = kept[1];
  pairs.b_count = 2;
  REFUSED(tp_batch_touches(&pairs, verdicts), TP_ERROR_ARGUMENT, "differ");
  pairs = (tp_pairs){.a = a, .a_count = 1, .threads = threads};
  OK(tp_batch_touches(&pairs, NULL));
}

// Asks about the shared shapes, and fails in a way of its own.
static void *ask_on_a_thread(void *dimension) {
  char words[16];
  snprintf(words, sizeof words, "not %u", *(unsigned *)dimension);
  for (size_t i = 0; i < COUNT; ++i) {
    tp_shape *shape;
    bool verdict;
    CHECK(tp_shape_ball(*(unsigned *)dimension, 1, &shape) == TP_ERROR_ARGUMENT);
    CHECK(tp_pair_touches(&a[i], &b[i], &verdict) == TP_OK && verdict == verdicts[i]);
    CHECK(strstr(tp_last_error(), words));
  }
  return NULL;
}

static void each_thread_has_its_message(void) {
  unsigned dimensions[] = {5, 6, 7};
  pthread_t threads[3];
  OK(tp_batch_touches(&(tp_pairs){.a = a, .a_count = COUNT, .b = b, .b_count = COUNT}, verdicts));
  for (int i = 0; i < 3; ++i) CHECK(pthread_create(&threads[i], NULL, ask_on_a_thread, &dimensions[i]) == 0);
  for (int i = 0; i < 3; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
}

int main(void) {
  tp_shape *large = box(3, 1, 1.2, 1.4), *small = box(3, 0.1, 0.2, 0.15), *wedge;
  OK(tp_shape_read(EXAMPLES "/wedge.obj", 1, &wedge, NULL));
  for (size_t i = 0; i < COUNT; ++i) {
    a[i] = anywhere(large, 1.2);
    b[i] = anywhere(small, 1.2);
  }
  const tp_placed mesh = at(wedge, 0, 0, 0);
  for (size_t threads = 0; threads < 3; ++threads) {
    pairs_match(threads == 2 ? 600 : 200, threads == 2 ? 600 : 200, threads);
    points_and_rays_match(&mesh, threads);
    the_first_bad_row_is_named(threads);
  }
  pairs_match(1, 200, 2);
  pairs_match(200, 1, 1);
  each_thread_has_its_message();
  tp_shape_free(large);
  tp_shape_free(small);
  tp_shape_free(wedge);
}
