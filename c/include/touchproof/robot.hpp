// Robots from URDF.

#ifndef TOUCHPROOF_ROBOT_HPP
#define TOUCHPROOF_ROBOT_HPP

#include <touchproof/scene.hpp>

namespace touchproof {

struct NearPair : tp_near_pair {
  // The derivative of the distance by each value of the configuration.
  std::vector<double> gradient;
};

// The names in its answers are its own. They last as long as it does, or as what they name stays.
class Robot : public detail::Handle<tp_robot, tp_robot_clone, tp_robot_free> {
 public:
  using Handle::Handle;
  static Robot read(const std::string &path, const tp_robot_options &options = {}, std::string *warnings = nullptr) {
    return detail::read<Robot, tp_robot>(warnings, tp_robot_read, path.c_str(), &options);
  }
  static Robot parse(const std::string &urdf, const std::string &folder = ".", const tp_robot_options &options = {},
                     std::string *warnings = nullptr) {
    return detail::read<Robot, tp_robot>(warnings, tp_robot_parse, urdf.c_str(), folder.c_str(), &options);
  }

  void set_base(const Pose &pose) { throw_if_failed(tp_robot_set_base(get(), &pose)); }
  void add_obstacle(const std::string &name, const Shape &shape, const Pose &pose = {}) {
    const Placed placed = shape.at(pose);
    throw_if_failed(tp_robot_add_obstacle(get(), name.c_str(), &placed));
  }
  void move_obstacle(const std::string &name, const Pose &pose) {
    throw_if_failed(tp_robot_move_obstacle(get(), name.c_str(), &pose));
  }
  void hold(const std::string &name, const Shape &shape, const std::string &link, const Pose &pose = {}) {
    const Placed placed = shape.at(pose);
    throw_if_failed(tp_robot_hold(get(), name.c_str(), &placed, link.c_str()));
  }
  void remove(const std::string &name) { throw_if_failed(tp_robot_remove(get(), name.c_str())); }
  void set_ignored(const std::string &a, const std::string &b, bool ignored = true) {
    throw_if_failed(tp_robot_set_ignored(get(), a.c_str(), b.c_str(), ignored));
  }
  void set_padding(double padding) { throw_if_failed(tp_robot_set_padding(get(), padding)); }
  void set_self_padding(double padding) { throw_if_failed(tp_robot_set_self_padding(get(), padding)); }
  void set_motion_tolerance(double tolerance) { throw_if_failed(tp_robot_set_motion_tolerance(get(), tolerance)); }

  std::vector<tp_robot_joint> joints() const { return detail::list<tp_robot_joint>(tp_robot_joints, get()); }
  std::vector<tp_name_pair> self_pairs() const { return detail::list<tp_name_pair>(tp_robot_self_pairs, get()); }
  Shape shape(const std::string &name) const {
    return Shape(detail::answer<tp_shape *>(tp_robot_get_shape, get(), name.c_str()));
  }
  std::vector<tp_link_pose> link_poses(const Values &q) const {
    return detail::list<tp_link_pose>(tp_robot_link_poses, get(), q.data(), q.size());
  }

  // The points of a sensor, with NaN for each that is on the robot.
  std::vector<std::array<double, 3>> remove_own_points(const Values &q, const Pose &sensor, double margin,
                                                       Points points) const {
    points.of_width(3, "a sensor's points need 3 numbers");
    double *numbers = points.numbers.data();
    throw_if_failed(tp_robot_remove_own_points(get(), q.data(), q.size(), &sensor, margin, numbers, points.count));
    std::vector<std::array<double, 3>> rest(points.count);
    for (size_t at = 0; at < points.numbers.size(); ++at) rest[at / 3][at % 3] = numbers[at];
    return rest;
  }

  bool collides(const Values &q) const { return detail::answer<bool>(tp_robot_collides, get(), q.data(), q.size()); }
  // There is a row for each configuration.
  std::vector<bool> collides_each(const Points &q, size_t threads = 1) const {
    return detail::filled<bool>(q.count, tp_robot_collides_each, get(), q.numbers.data(), q.width, q.count, threads);
  }
  std::vector<tp_name_pair> colliding_pairs(const Values &q) const {
    return detail::list<tp_name_pair>(tp_robot_colliding_pairs, get(), q.data(), q.size());
  }
  std::optional<Clearance<tp_name_pair>> clearance(const Values &q) const {
    Clearance<tp_name_pair> found;
    throw_if_failed(tp_robot_clearance(get(), q.data(), q.size(), &found.pair, &found.separation));
    return found.pair.a ? std::optional(found) : std::nullopt;
  }

  std::vector<NearPair> near_pairs(const Values &q, double margin, double self_margin) const {
    std::unique_ptr<double, detail::Free> gradients;
    const auto pairs = detail::list<tp_near_pair>([&](tp_near_pair **items, size_t *count) {
      double *rows = nullptr;
      const tp_status status = tp_robot_near_pairs(get(), q.data(), q.size(), margin, self_margin, items, &rows, count);
      gradients.reset(rows);
      return status;
    });
    std::vector<NearPair> found;
    for (const tp_near_pair &pair : pairs) {
      const double *row = gradients.get() + found.size() * q.size();
      found.push_back({pair, std::vector<double>(row, row + q.size())});
    }
    return found;
  }

  bool motion_collides(const Values &start, const Values &end) const {
    detail::require(start.size() == end.size(), "the two configurations differ in length");
    return detail::answer<bool>(tp_robot_motion_collides, get(), start.data(), end.data(), start.size());
  }
  std::optional<tp_path_hit> first_hit(const Points &path) const {
    return detail::if_found(
        detail::answer<tp_path_hit>(tp_robot_first_hit, get(), path.numbers.data(), path.width, path.count));
  }
};

}  // namespace touchproof

#endif
