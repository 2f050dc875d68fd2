// Worlds of bodies and joints.

#ifndef TOUCHPROOF_WORLD_HPP
#define TOUCHPROOF_WORLD_HPP

#include <touchproof/shape.hpp>

namespace touchproof {

// A spin or a torque: a number in 2D, and a vector in 3D.
struct Spin {
  uint32_t dimension;
  double numbers[3];

  Spin(double about_z) : dimension(2), numbers{about_z, 0, 0} {}
  Spin(double x, double y, double z) : dimension(3), numbers{x, y, z} {}
  template <class T, class = detail::Size<T>>
  Spin(const T &vector) : dimension(3) {
    const Vec axis(vector);
    for (size_t at = 0; at < 3; ++at) numbers[at] = axis.of_dimension(3)[at];
  }

  const double *of_dimension(uint32_t wanted) const {
    detail::require(dimension == wanted, "a spin or a torque is a number in 2D, and a vector in 3D");
    return numbers;
  }
};

// A copy goes on to the same bits.
class World : public detail::Handle<tp_world, tp_world_clone, tp_world_free> {
 public:
  using Handle::Handle;
  explicit World(uint32_t dimension = 3, const tp_world_settings &settings = tp_world_default_settings())
      : Handle(detail::answer<tp_world *>(tp_world_new, dimension, &settings)) {}
  static World read(const std::string &path, std::string *warnings = nullptr) {
    return detail::read<World, tp_world>(warnings, tp_world_read, path.c_str());
  }
  // Without a folder, no file is read.
  static World parse(const std::string &json, const std::string &folder = "", std::string *warnings = nullptr) {
    return detail::read<World, tp_world>(warnings, tp_world_parse, json.c_str(), detail::optional_text(folder));
  }

  uint32_t dimension() const { return detail::answer<uint32_t>(tp_world_get_dimension, get()); }
  double time() const { return detail::answer<double>(tp_world_get_time, get()); }
  tp_ledger ledger() const { return detail::answer<tp_ledger>(tp_world_get_ledger, get()); }
  tp_world_settings settings() const { return detail::answer<tp_world_settings>(tp_world_get_settings, get()); }
  void set_settings(const tp_world_settings &settings) { throw_if_failed(tp_world_set_settings(get(), &settings)); }
  std::vector<tp_event> advance(double duration) { return detail::list<tp_event>(tp_world_advance, get(), duration); }

  tp_id add(const Shape &shape, const Pose &pose, const tp_body_settings &settings = tp_body_default_settings()) {
    const Placed placed = shape.at(pose);
    return detail::answer<tp_id>(tp_world_add, get(), &placed, &settings);
  }
  void remove(tp_id id) { throw_if_failed(tp_world_remove(get(), id)); }
  void set_pose(tp_id id, const Pose &pose) { throw_if_failed(tp_world_set_pose(get(), id, &pose)); }
  void set_velocity(tp_id id, const Vec &velocity) {
    throw_if_failed(tp_world_set_velocity(get(), id, own(velocity), nullptr));
  }
  void set_spin(tp_id id, const Spin &spin) { throw_if_failed(tp_world_set_velocity(get(), id, nullptr, own(spin))); }
  void set_force(tp_id id, const Vec &force) { throw_if_failed(tp_world_set_force(get(), id, own(force), nullptr)); }
  void set_torque(tp_id id, const Spin &torque) {
    throw_if_failed(tp_world_set_force(get(), id, nullptr, own(torque)));
  }
  void apply_impulse(tp_id id, const Vec &impulse, const Vec &point) {
    throw_if_failed(tp_world_apply_impulse(get(), id, own(impulse), own(point)));
  }

  std::vector<tp_id> bodies() const { return detail::list<tp_id>(tp_world_bodies, get()); }
  tp_id find(const std::string &name) const { return detail::answer<tp_id>(tp_world_find, get(), name.c_str()); }
  std::string name(tp_id id) const { return detail::owned(detail::answer<char *>(tp_world_get_name, get(), id)); }
  Shape shape(tp_id id) const { return Shape(detail::answer<tp_shape *>(tp_world_get_shape, get(), id)); }
  tp_body body(tp_id id) const { return detail::answer<tp_body>(tp_world_get_body, get(), id); }
  std::vector<tp_contact> contacts(tp_id id) const { return detail::list<tp_contact>(tp_world_contacts, get(), id); }

  // `b` is zero for the world.
  tp_joint init_joint(tp_joint_kind kind, tp_id a, tp_id b, const Vec &anchor) const {
    return init_joint(kind, a, b, anchor, anchor);
  }
  tp_joint init_joint(tp_joint_kind kind, tp_id a, tp_id b, const Vec &anchor_a, const Vec &anchor_b) const {
    return detail::answer<tp_joint>(tp_world_init_joint, get(), static_cast<uint32_t>(kind), a, b, own(anchor_a),
                                    own(anchor_b));
  }
  tp_id add_joint(const tp_joint &joint) { return detail::answer<tp_id>(tp_world_add_joint, get(), &joint); }
  void set_joint(tp_id id, const tp_joint &joint) { throw_if_failed(tp_world_set_joint(get(), id, &joint)); }
  void remove_joint(tp_id id) { throw_if_failed(tp_world_remove_joint(get(), id)); }
  tp_joint joint(tp_id id) const { return detail::answer<tp_joint>(tp_world_get_joint, get(), id); }
  std::vector<tp_id> joints() const { return detail::list<tp_id>(tp_world_joints, get()); }

  std::vector<tp_id> bodies_within(const Placed &probe, double distance, const tp_filter &filter = {}) const {
    return detail::list<tp_id>(tp_world_bodies_within, get(), &probe, distance, &filter);
  }
  std::optional<tp_hit> cast_ray(const tp_ray &along, const tp_filter &filter = {}) const {
    return detail::if_found(detail::answer<tp_hit>(tp_world_cast_rays, get(), &along, 1u, &filter, 1u));
  }
  std::vector<tp_hit> cast_rays(Span<tp_ray> rays, const tp_filter &filter = {}, size_t threads = 1) const {
    return detail::filled<tp_hit>(rays.size, tp_world_cast_rays, get(), rays.data, rays.size, &filter, threads);
  }
  std::optional<tp_hit> cast_shape(const Placed &probe, const tp_cast &terms, const tp_filter &filter = {}) const {
    return detail::if_found(detail::answer<tp_hit>(tp_world_cast_shape, get(), &probe, &terms, &filter));
  }

 private:
  template <class T>
  const double *own(const T &vector) const {
    return vector.of_dimension(dimension());
  }
};

}  // namespace touchproof

#endif
