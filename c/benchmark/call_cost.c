// What a call through the shared library costs, beside the same call in Rust. The two take short turns.
//
// Usage: call_cost PATH/TO/calls_in_rust

#include <time.h>

#include "../tests/check.h"

enum { PAIRS = 1024, PASSES = 20, TURNS = 150 };
static const char POSES[] = "call_cost_poses.txt";
static tp_placed placed[PAIRS][2];

typedef struct {
  double nanoseconds, sum;
} Turn;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double touches(void) {
  double sum = 0;
  for (int i = 0; i < PAIRS; ++i) {
    bool verdict;
    OK(tp_pair_touches(&placed[i][0], &placed[i][1], &verdict));
    sum += verdict;
  }
  return sum;
}

static double separation(void) {
  double sum = 0;
  for (int i = 0; i < PAIRS; ++i) {
    tp_separation found;
    OK(tp_pair_separation(&placed[i][0], &placed[i][1], &found));
    sum += found.distance;
  }
  return sum;
}

static Turn in_c(double (*pass)(void)) {
  Turn turn = {INFINITY, 0};
  for (int i = 0; i < PASSES; ++i) {
    const double start = now();
    turn.sum = pass();
    turn.nanoseconds = fmin(turn.nanoseconds, (now() - start) / PAIRS);
  }
  return turn;
}

static Turn in_rust(const char *program, const char *shapes, const char *query) {
  char command[4096];
  snprintf(command, sizeof command, "'%s' %s %s < %s", program, shapes, query, POSES);
  Turn turn;
  FILE *output = popen(command, "r");
  CHECK(output && fscanf(output, "%lf %lf", &turn.nanoseconds, &turn.sum) == 2 && pclose(output) == 0);
  return turn;
}

static void race(const char *program, const char *shapes, const char *query, double (*pass)(void)) {
  double c = INFINITY, rust = INFINITY;
  for (int i = 0; i < TURNS; ++i) {
    const Turn ours = in_c(pass), theirs = in_rust(program, shapes, query);
    CHECK(ours.sum == theirs.sum);
    c = fmin(c, ours.nanoseconds);
    rust = fmin(rust, theirs.nanoseconds);
  }
  printf("| `%s`, %s | %.1f | %.1f | %.1f |\n", query, shapes, rust, c, c - rust);
}

static void races(const char *program, const char *shapes, tp_shape *shape) {
  FILE *file = fopen(POSES, "w");
  CHECK(file != NULL);
  for (int i = 0; i < 2 * PAIRS; ++i) {
    tp_pose pose = anywhere(shape, 1).pose;
    const double *q = pose.rotation, length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    for (int at = 0; at < 4; ++at) pose.rotation[at] /= length;
    placed[i / 2][i % 2] = (tp_placed){shape, pose};
    for (int at = 0; at < 7; ++at) fprintf(file, "%.17g ", at < 3 ? pose.position[at] : pose.rotation[at - 3]);
  }
  CHECK(fclose(file) == 0);
  race(program, shapes, "touches", touches);
  race(program, shapes, "separation", separation);
  remove(POSES);
  tp_shape_free(shape);
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  puts("| a call, in ns | Rust | C | more |\n|---|--:|--:|--:|");
  races(arguments[1], "balls", ball(3, 0.7));
  races(arguments[1], "boxes", box(3, 0.4, 0.6, 0.8));
}
