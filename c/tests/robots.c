// The example arm beside a post.

#include "check.h"

enum { JOINTS = 4, COUNT = 1000 };
static const double LEFT[] = {1.3, 1.5, 0, 0.01}, AT_POST[] = {1.57, 1.5, 0, 0.01}, RIGHT[] = {3, 1.5, 0, 0.01};

static bool is_pair(tp_name_pair pair, const char *a, const char *b) {
  return strcmp(pair.a, a) == 0 && strcmp(pair.b, b) == 0;
}

static bool collides(const tp_robot *robot, const double *q) {
  bool verdict;
  OK(tp_robot_collides(robot, q, JOINTS, &verdict));
  return verdict;
}

static tp_robot *arm_at_post(void) {
  tp_robot *robot;
  tp_shape *post = box(3, 0.02, 0.02, 0.5);
  const tp_placed placed = at(post, 0, 0.55, 0.5);
  OK(tp_robot_read(ARM, NULL, &robot, NULL));
  OK(tp_robot_set_ignored(robot, "left_finger", "right_finger", true));
  OK(tp_robot_set_ignored(robot, "base", "upper_arm", true));
  OK(tp_robot_add_obstacle(robot, "post", &placed));
  tp_shape_free(post);
  return robot;
}

static void options_change_the_robot(void) {
  const char *urdf =
      "<robot name='r'><link name='a'><collision><geometry><mesh filename='package://parts/wedge.obj'/></geometry>"
      "</collision></link><link name='b'><collision><geometry><sphere radius='1'/></geometry></collision></link>"
      "<link name='c'/><joint name='slide' type='prismatic'><parent link='a'/><child link='b'/>"
      "<limit lower='-9' upper='99'/></joint><joint name='turn' type='continuous'><parent link='b'/><child link='c'/>"
      "</joint></robot>";
  const tp_package package = {"parts", EXAMPLES};
  const tp_locked_joint locked = {"turn", 1};
  tp_robot_options options = {.srdf = "<robot name='r'/>", .packages = &package, .package_count = 1};
  tp_robot *robot;
  REFUSED(tp_robot_parse(urdf, ".", NULL, &robot, NULL), TP_ERROR_INPUT, "parts");
  REFUSED(tp_robot_read("missing.urdf", NULL, &robot, NULL), TP_ERROR_INPUT, "missing.urdf");
  for (size_t locks = 0; locks < 2; ++locks) {
    tp_robot_joint *joints;
    tp_name_pair *pairs;
    size_t count;
    options.locked = &locked;
    options.locked_count = locks;
    OK(tp_robot_parse(urdf, ".", &options, &robot, NULL));
    CHECK(tp_robot_joints(robot, &joints, &count) == TP_OK && count == 2 - locks);
    CHECK(strcmp(joints[0].name, "slide") == 0 && joints[0].lower == -9 && (locks || isinf(joints[1].upper)));
    CHECK(tp_robot_self_pairs(robot, &pairs, &count) == TP_OK && count == 1 && is_pair(pairs[0], "a", "b"));
    tp_free(joints);
    tp_free(pairs);
    tp_robot_free(robot);
  }
}

static void configurations(const tp_robot *robot) {
  static double q[COUNT][JOINTS];
  static bool verdicts[COUNT];
  size_t count = 0;
  for (int i = 0; i < COUNT; ++i) {
    for (int joint = 0; joint < JOINTS; ++joint) q[i][joint] = joint < 3 ? 2.5 * draw() : 0.01;
  }
  OK(tp_robot_collides_each(robot, q[0], JOINTS, COUNT, 2, verdicts));
  for (int i = 0; i < COUNT; ++i) {
    CHECK(verdicts[i] == collides(robot, q[i]));
    count += verdicts[i];
  }
  CHECK(count > 0 && count < COUNT);
  q[900][1] = NAN;
  REFUSED(tp_robot_collides_each(robot, q[0], JOINTS, COUNT, 2, verdicts), TP_ERROR_ARGUMENT, "row 900");
  REFUSED(tp_robot_collides(robot, LEFT, 3, verdicts), TP_ERROR_ARGUMENT, "4");

  tp_name_pair *pairs;
  OK(tp_robot_colliding_pairs(robot, AT_POST, JOINTS, &pairs, &count));
  CHECK(count == 1 && is_pair(pairs[0], "forearm", "post"));
  tp_free(pairs);

  tp_link_pose *links;
  CHECK(tp_robot_link_poses(robot, LEFT, JOINTS, &links, &count) == TP_OK && count == 6);
  CHECK(strcmp(links[3].name, "forearm") == 0);
  NEAR(links[3].pose.position[2], 0.2 + 0.4 * cos(1.5), 1e-12);
  tp_free(links);
}

static void a_gradient_is_the_slope_of_the_gap(const tp_robot *robot) {
  const double step = 1e-6, moved[] = {LEFT[0] + step, LEFT[1], LEFT[2], LEFT[3]};
  tp_name_pair pair;
  tp_separation before, after;
  OK(tp_robot_clearance(robot, LEFT, JOINTS, &pair, &before));
  OK(tp_robot_clearance(robot, moved, JOINTS, &pair, &after));
  CHECK(is_pair(pair, "forearm", "post"));

  tp_near_pair *near;
  double *gradients;
  size_t count;
  OK(tp_robot_near_pairs(robot, LEFT, JOINTS, 0.1, -1, &near, &gradients, &count));
  CHECK(count == 1 && is_pair(near[0].names, "forearm", "post") && !near[0].is_self);
  NEAR(gradients[0], (after.distance - before.distance) / step, 1e-3);
  tp_free(near);
  tp_free(gradients);
}

static void motions(const tp_robot *robot) {
  const double path[3][JOINTS] = {{1.3, 0, 0, 0.01}, {1.3, 1.5, 0, 0.01}, {3, 1.5, 0, 0.01}};
  bool verdict;
  tp_path_hit hit;
  CHECK(!collides(robot, LEFT) && !collides(robot, RIGHT));
  CHECK(tp_robot_motion_collides(robot, LEFT, RIGHT, JOINTS, &verdict) == TP_OK && verdict);
  CHECK(tp_robot_first_hit(robot, path[0], JOINTS, 2, &hit) == TP_OK && !hit.found);
  CHECK(tp_robot_first_hit(robot, path[0], JOINTS, 3, &hit) == TP_OK && hit.found && hit.segment == 1);
  CHECK(is_pair(hit.names, "forearm", "post"));
  double q[] = {1.3 + 1.7 * hit.fraction, 1.5, 0, 0.01};
  CHECK(!collides(robot, q));
  q[0] += 1e-3;
  CHECK(collides(robot, q));
}

static void edits_leave_the_original(const tp_robot *original) {
  const tp_pose away = at(NULL, 5, 0, 0).pose, post_away = at(NULL, 5, 0.55, 0.5).pose;
  tp_robot *robot;
  bool verdict;
  OK(tp_robot_clone(original, &robot));
  CHECK(tp_robot_set_base(robot, &away) == TP_OK && !collides(robot, AT_POST) && collides(original, AT_POST));
  CHECK(tp_robot_move_obstacle(robot, "post", &post_away) == TP_OK && collides(robot, AT_POST));
  CHECK(tp_robot_set_padding(robot, 0.1) == TP_OK && collides(robot, LEFT));
  CHECK(tp_robot_set_padding(robot, 0) == TP_OK && !collides(robot, LEFT));
  CHECK(tp_robot_set_self_padding(robot, 0.5) == TP_OK && collides(robot, LEFT));
  OK(tp_robot_set_self_padding(robot, 0));
  OK(tp_robot_set_motion_tolerance(robot, 1e-12));
  CHECK(tp_robot_motion_collides(robot, LEFT, RIGHT, JOINTS, &verdict) == TP_ERROR_ARGUMENT);

  tp_shape *shape;
  tp_name_pair *pairs;
  size_t count;
  OK(tp_robot_get_shape(robot, "turret", &shape));
  const tp_placed beside = at(shape, 0, 0.12, 0.13);
  OK(tp_robot_hold(robot, "ball", &beside, "forearm"));
  tp_shape_free(shape);
  OK(tp_robot_colliding_pairs(robot, LEFT, JOINTS, &pairs, &count));
  CHECK(count == 1 && is_pair(pairs[0], "ball", "post"));
  // The name is the robot's own, and is freed by this call.
  CHECK(tp_robot_remove(robot, pairs[0].a) == TP_OK && !collides(robot, LEFT));
  tp_free(pairs);
  REFUSED(tp_robot_remove(robot, "ball"), TP_ERROR_ARGUMENT, "ball");
  REFUSED(tp_robot_get_shape(robot, "ball", &shape), TP_ERROR_ARGUMENT, "ball");
  tp_robot_free(robot);
}

int main(void) {
  tp_robot *robot = arm_at_post();
  options_change_the_robot();
  configurations(robot);
  a_gradient_is_the_slope_of_the_gap(robot);
  motions(robot);
  edits_leave_the_original(robot);
  tp_robot_free(robot);
}
