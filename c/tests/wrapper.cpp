// The C++ header: what it converts, owns and throws. The answers themselves are tested in C.

#include <Eigen/Geometry>
#include <touchproof.hpp>

#include "check.h"

namespace tp = touchproof;

#define THROWS(wanted, words, ...)                                    \
  try {                                                               \
    __VA_ARGS__;                                                      \
    CHECK(false);                                                     \
  } catch (const tp::Error &error) {                                  \
    CHECK(error.status() == (wanted) && strstr(error.what(), words)); \
  }

// A name that a user may well have, and that the header's templates must not find.
void throw_if_failed(tp_status);

template <class T>
using Placing = decltype(std::declval<T>().at({}));
static_assert(tp::detail::has<Placing, tp::Shape &> && !tp::detail::has<Placing, tp::Shape>);
static_assert(std::is_nothrow_move_constructible_v<tp::World>);

static void eigen_goes_in_as_it_is() {
  const Eigen::Vector3d position(1, 2, 3);
  const Eigen::Quaterniond turn(Eigen::AngleAxisd(0.7, Eigen::Vector3d(2, 3, 6) / 7));
  const Eigen::Isometry3d transform = Eigen::Translation3d(position) * turn;
  const Eigen::Matrix<double, 4, 4, Eigen::RowMajor> by_rows = transform.matrix();
  const tp::Pose poses[] = {
      transform,
      transform.matrix(),
      by_rows,
      transform.cast<float>(),
      Eigen::AffineCompact3d(transform),
      {position, turn},
      {position, turn.cast<float>()},
      {{1, 2, 3}, {turn.x(), turn.y(), turn.z(), turn.w()}},
      tp::Pose(position) * tp::Pose(transform.inverse()).inverse() * tp::Pose(-(turn.inverse() * position))};
  for (const tp::Pose &pose : poses) CHECK(pose.as<Eigen::Isometry3d>().isApprox(transform, 1e-6));

  const Eigen::Isometry2d planar = Eigen::Translation2d(1, 2) * Eigen::Rotation2Dd(0.7);
  CHECK(tp::Pose(planar).as<Eigen::Matrix3d>().isApprox(tp::Pose::planar(1, 2, 0.7).as<Eigen::Matrix3d>()));
  THROWS(TP_ERROR_ARGUMENT, "4x4", tp::Pose(turn.toRotationMatrix()));
  THROWS(TP_ERROR_ARGUMENT, "scale", tp::Pose(Eigen::Affine3d(Eigen::Scaling(2.0))));
  THROWS(TP_ERROR_ARGUMENT, "dimension", poses[0].as<Eigen::Isometry2d>());

  Eigen::MatrixXd vertices(4, 3);
  Eigen::MatrixXi triangles(4, 3);
  vertices << 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3;
  triangles << 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3;
  const std::vector<Eigen::Vector3f> corners{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  NEAR(tp::Shape::mesh(vertices, triangles).info().volume, 1, 1e-12);
  NEAR(tp::Shape::convex(corners).info().volume, 1, 1e-12);
  triangles(0, 0) = -1;
  THROWS(TP_ERROR_ARGUMENT, "index", tp::Shape::mesh(vertices, triangles));
}

static void pairs_and_batches() {
  const auto frame = tp::Shape::polygon({{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}, {{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}}});
  const auto disc = tp::Shape::disc(1), square = tp::Shape::box({1, 1});
  const tp::Placed around = frame.at({0, 0}), within = disc.at({0.5, 0}), across = square.at({2, 0});
  CHECK(!around.touches(within) && around.within(within, 0.5) && around.overlaps(across) && !around.covers(across));
  CHECK(around.clearance(within)->distance == 0.5 && !around.clearance(across) &&
        around.separation(across).distance < 0);
  NEAR(around.shared_region(across).volume, 2, 1e-12);
  CHECK(!around.shared_boundary(across).empty() && !around.patch(across).empty() && !across.axes(across).empty());
  CHECK(around.check_proof(across, around.proof(across)) && around.contains({2.5, 0}));
  CHECK(within.time_of_impact(around, tp::cast({1, 0}, 1)) && !within.time_of_impact(around, tp::cast({1, 0}, 0.4)));
  CHECK(around.cast_ray(tp::ray({0, 0}, {1, 0})) && around.nearest_point({1, 0}).distance == 1);
  NEAR(within.bounding_box().max[0], 1.5, 1e-12);
  THROWS(TP_ERROR_ARGUMENT, "3D", around.contains({1, 2, 3}));
  THROWS(TP_ERROR_ARGUMENT, "radius", tp::Shape::ball(NAN));
  THROWS(TP_ERROR_ARGUMENT, "length", tp::Shape::convex({{0, 0}, {1, 0, 0}}));

  const tp::Batch batch(0);
  const std::vector<tp::Placed> both{within, across};
  const std::vector<bool> only_second{false, true};
  CHECK(batch.touches(around, both) == only_second && batch.overlaps(both, around) == only_second);
  CHECK(batch.within(around, both, 0.1) == only_second && batch.covers(both, across) == only_second);
  CHECK(batch.separation(around, both)[0].distance == batch.clearance(around, both)[0].distance);
  CHECK(batch.shared_region(around, both)[1].volume > 0 && batch.contains(around, {{0, 0}, {2, 0}}) == only_second);
  CHECK(batch.time_of_impact(within, around, tp::cast({1, 0}, 1))[0].found);
  CHECK(batch.nearest_point(around, {{1, 0}})[0].distance == 1);
  CHECK(batch.cast_ray(around, tp::ray({0, 0}, {1, 0}))[0].found);
  CHECK(batch.touches(around, std::vector<tp::Placed>()).empty());
  THROWS(TP_ERROR_ARGUMENT, "cast for each", batch.time_of_impact(around, both, tp::cast({1, 0}, 1)));
}

static void a_copy_is_its_own() {
  std::string warnings = "unset";
  const auto [ball, pose] = tp::Shape::parse(R"({"type": "ball", "radius": 1, "position": [3, 0, 0]})");
  tp::Scene scene = tp::Scene::read(EXAMPLES "/wedge.obj", 0.025, &warnings);
  const tp_id wedge = scene.find("wedge"), id = scene.add(tp::Shape::compound({{ball, {}}}), pose, "ball");
  CHECK(warnings.empty() && scene.name(id) == "ball" && scene.shape(id).info().reach >= 1);
  NEAR(scene.clearance()->separation.distance, 1, 1e-12);
  CHECK(scene.cast_ray(tp::ray({9, 0, 0}, {-1, 0, 0}))->id == id && !scene.any_pair_within(0));
  CHECK(scene.cast_shape(ball.at({-3, 0, 0}), tp::cast({1, 0, 0}, 9))->id == wedge);

  tp::Scene copy = scene;
  copy.set_poses(id, tp::Pose(1, 0, 0));
  CHECK(copy.overlapping_pairs().size() == 1 && scene.pairs_within(0).empty());
  scene = std::move(copy);
  CHECK(scene.pose(id).position[0] == 1 && scene.shapes_within(ball.at({}), 0) == scene.shapes());
  THROWS(TP_ERROR_ARGUMENT, "NULL", copy.shapes());
  scene.remove(id);
  THROWS(TP_ERROR_NOT_FOUND, "", scene.set_pose(id, {}));
  THROWS(TP_ERROR_INPUT, "missing.stl", tp::Shape::read("missing.stl"));
}

static void a_robot_takes_any_sequence() {
  tp::Robot robot = tp::Robot::read(ARM);
  robot.set_ignored("left_finger", "right_finger");
  robot.add_obstacle("post", tp::Shape::box({0.02, 0.02, 0.5}), {0, 0.55, 0.5});
  const std::vector<double> left{1.3, 1.5, 0, 0.01};
  const Eigen::Vector4d right(3, 1.5, 0, 0.01);
  Eigen::MatrixXd both(2, 4);
  both << 1.3, 1.5, 0, 0.01, 1.57, 1.5, 0, 0.01;
  CHECK(!robot.collides(left) && !robot.collides(right) && robot.collides(both.row(1)));
  CHECK(robot.collides_each(both) == std::vector<bool>{false, true} && robot.motion_collides(left, right));
  CHECK(robot.first_hit(both)->names.b == std::string("post") && !robot.first_hit({{0, 0, 0, 0}, {1, 0, 0, 0}}));
  CHECK(robot.collides_each(std::vector{left, left}).size() == 2);
  CHECK(robot.colliding_pairs({1.57, 1.5, 0, 0.01}).size() == 1 && robot.link_poses(left).size() == 6);
  CHECK(robot.clearance(left)->separation.distance > 0 && robot.near_pairs(left, 0.1, -1)[0].gradient[0] < 0);
  THROWS(TP_ERROR_ARGUMENT, "matrix", robot.collides(both));
  THROWS(TP_ERROR_ARGUMENT, "length", robot.motion_collides(left, {1, 2, 3}));
}

static void sensors_give_shapes() {
  const auto seen = tp::Robot::read(ARM).remove_own_points({0, 0, 0, 0}, {1, 0, 0}, 0.02, {{-1, 0, 0.5}, {0, 0, 0.5}});
  const auto cloud = tp::Shape::point_cloud(seen, 0.25);
  const tp_nearest_point nearest = cloud.at({1, 0, 0}).nearest_point({0, 0, 0.5});
  CHECK(std::isnan(seen[0][0]) && nearest.distance == 0.75 && nearest.sub_shape.part == 1);

  Eigen::MatrixXd heights(2, 3);
  heights << 1, 2, 3, 1, 2, 3;
  const auto ramp = tp::Shape::height_field(heights, {1, 4}, 0), step = tp::Shape::voxels({{0, 0, 0}, {-1, 0, 0}}, 2);
  CHECK(ramp.at({}).contains({2, 4, 3}) && !ramp.at({}).contains({0, 4, 3}) && step.at({}).contains({-2, 2, 2}));
}

static void a_world_checks_dimensions() {
  tp::World world(2);
  const tp_id puck = world.add(tp::Shape::disc(0.5), {1, 0});
  const tp_id rod = world.add_joint(world.init_joint(TP_JOINT_DISTANCE, puck, 0, {1, 0}, {0, 0}));
  world.set_velocity(puck, Eigen::Vector2d(0, 1));
  world.set_spin(puck, 2);
  const tp::World saved = world;
  CHECK(world.advance(1).empty() && world.time() == 1 && saved.time() == 0);
  NEAR(world.body(puck).pose.position[1], sin(1), 1e-2);
  NEAR(world.joint(rod).position, 1, 1e-6);
  CHECK(saved.cast_ray(tp::ray({0, 0}, {1, 0}))->id == puck && !world.cast_ray(tp::ray({0, 0}, {1, 0})));
  THROWS(TP_ERROR_ARGUMENT, "3D", world.set_force(puck, {1, 2, 3}));
  THROWS(TP_ERROR_ARGUMENT, "number in 2D", world.set_torque(puck, {1, 2, 3}));
}

int main() {
  eigen_goes_in_as_it_is();
  pairs_and_batches();
  a_copy_is_its_own();
  a_robot_takes_any_sequence();
  sensors_give_shapes();
  a_world_checks_dimensions();
}
