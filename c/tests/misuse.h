// Good values for every argument, which the test that misuse.py writes then spoils.

#ifndef MISUSE_H
#define MISUSE_H

#include "check.h"

static const double NUMBERS[16] = {0.5, 0.25, 0.125, 1, 0, 0, 0, 1, 0, 0, 0, 1};
static const double IDENTITY[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const double ZEROS[16] = {0};
static const double RING[16] = {0, 0, 1, 0, 0, 1};
static const size_t RING_SIZES[] = {3};
static const uint32_t TRIANGLE[] = {0, 1, 2};
static const int32_t CELL[] = {0, -1, 2};
#define SHAPE_JSON "{\"type\": \"ball\", \"radius\": 1}"
#define WORLD_JSON "{\"duration\": 1, \"bodies\": [{\"type\": \"box\", \"half_extents\": [1, 1]}]}"
#define URDF "<robot name='r'><link name='a'/></robot>"

// A member has the name of its type. The scene and the world give the same ids.
struct given {
  tp_shape *shape;
  tp_scene *scene;
  tp_robot *robot;
  tp_world *world;
  char *proof;
  tp_id ids[2], hinge;
  tp_pose pose;
  tp_placed placed;
  tp_pairs pairs;
  tp_ray ray;
  tp_cast cast;
  tp_groups groups;
  tp_filter filter;
  tp_joint joint;
  tp_robot_options robot_options;
  tp_body_settings body_settings;
  tp_world_settings world_settings;
};

static struct given prepared(void) {
  static tp_placed placed;
  static tp_robot *arm;
  if (!arm) OK(tp_robot_read(ARM, NULL, &arm, NULL));
  struct given given = {.shape = box(3, 1, 1, 1), .ray = {{0, 0, 9}, {0, 0, -1}, 20}, .groups = {1, 1}};
  given.placed = placed = at(given.shape, 0, 0, 0);
  given.pose = placed.pose;
  given.pairs = (tp_pairs){.a = &placed, .a_count = 1, .b = &placed, .b_count = 1};
  given.cast = (tp_cast){.motion.velocity = {1}, .duration = 1};
  given.world_settings = tp_world_default_settings();
  given.body_settings = tp_body_default_settings();
  given.body_settings.name = "known";
  given.body_settings.has_inertia = given.body_settings.has_center_of_mass = true;
  for (int axis = 0; axis < 3; ++axis) given.body_settings.inertia[axis][axis] = 1;

  OK(tp_pair_proof(&placed, &placed, &given.proof));
  OK(tp_robot_clone(arm, &given.robot));
  OK(tp_robot_add_obstacle(given.robot, "known", &placed));
  OK(tp_scene_new(3, &given.scene));
  OK(tp_world_new(3, &given.world_settings, &given.world));
  for (int i = 0; i < 2; ++i) {
    const tp_placed apart = at(given.shape, 3 * i, 0, 0);
    tp_id in_world;
    OK(tp_scene_add(given.scene, &apart, i == 0 ? "known" : NULL, &given.ids[i]));
    CHECK(tp_world_add(given.world, &apart, &given.body_settings, &in_world) == TP_OK && in_world == given.ids[i]);
  }
  OK(tp_world_init_joint(given.world, TP_JOINT_HINGE, given.ids[0], given.ids[1], NUMBERS, NULL, &given.joint));
  OK(tp_world_add_joint(given.world, &given.joint, &given.hinge));
  return given;
}

static void release(struct given given) {
  tp_free(given.proof);
  tp_shape_free(given.shape);
  tp_scene_free(given.scene);
  tp_robot_free(given.robot);
  tp_world_free(given.world);
}

enum { UNWRITTEN = 0x3f };

static bool is_unwritten(const void *answer, size_t size) {
  const unsigned char *bytes = answer;
  return bytes[0] == UNWRITTEN && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static int failures;

static void judge(const char *what, bool is_spoiled, tp_status status, bool has_no_answer) {
  const bool is_refusal = status == TP_ERROR_ARGUMENT || status == TP_ERROR_INPUT;
  if (is_spoiled ? is_refusal && has_no_answer : status == TP_OK) return;
  fprintf(stderr, "%s: status %d%s: %s\n", what, status, has_no_answer ? "" : ", with an answer",
          status == TP_OK ? "" : tp_last_error());
  ++failures;
}

#endif
