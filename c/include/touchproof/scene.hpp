// Scenes: who touches whom among many shapes.

#ifndef TOUCHPROOF_SCENE_HPP
#define TOUCHPROOF_SCENE_HPP

#include <touchproof/shape.hpp>

namespace touchproof {

inline constexpr tp_groups all_groups{~0u, ~0u};

// The closest pair of a scene, by ids, or of a robot, by names.
template <class Pair>
struct Clearance {
  Pair pair;
  tp_separation separation;
};

class Scene : public detail::Handle<tp_scene, tp_scene_clone, tp_scene_free> {
 public:
  using Handle::Handle;
  explicit Scene(uint32_t dimension = 3) : Handle(detail::answer<tp_scene *>(tp_scene_new, dimension)) {}
  static Scene read(const std::string &path, double scale = 1, std::string *warnings = nullptr) {
    return detail::read<Scene, tp_scene>(warnings, tp_scene_read, path.c_str(), scale);
  }

  tp_id add(const Shape &shape, const Pose &pose, const std::string &name = "") {
    const Placed placed = shape.at(pose);
    return detail::answer<tp_id>(tp_scene_add, get(), &placed, detail::optional_text(name));
  }
  void remove(tp_id id) { throw_if_failed(tp_scene_remove(get(), id)); }
  void set_pose(tp_id id, const Pose &pose) { throw_if_failed(tp_scene_set_pose(get(), id, &pose)); }
  void set_poses(Span<tp_id> ids, Span<Pose> poses) {
    static_assert(sizeof(Pose) == sizeof(tp_pose), "an array of them goes to C as it is");
    detail::require(ids.size == poses.size, "there must be a pose for each id");
    throw_if_failed(tp_scene_set_poses(get(), ids.data, poses.data, ids.size));
  }
  void set_groups(tp_id id, tp_groups groups) { throw_if_failed(tp_scene_set_groups(get(), id, groups)); }
  void set_ignored(tp_id a, tp_id b, bool ignored = true) {
    throw_if_failed(tp_scene_set_ignored(get(), a, b, ignored));
  }

  std::vector<tp_id> shapes() const { return detail::list<tp_id>(tp_scene_shapes, get()); }
  tp_id find(const std::string &name) const { return detail::answer<tp_id>(tp_scene_find, get(), name.c_str()); }
  std::string name(tp_id id) const { return detail::owned(detail::answer<char *>(tp_scene_get_name, get(), id)); }
  Shape shape(tp_id id) const { return Shape(detail::answer<tp_shape *>(tp_scene_get_shape, get(), id)); }
  Pose pose(tp_id id) const { return detail::answer<tp_pose>(tp_scene_get_pose, get(), id); }

  std::vector<tp_id_pair> pairs_within(double distance) const {
    return detail::list<tp_id_pair>(tp_scene_pairs_within, get(), distance);
  }
  std::optional<tp_id_pair> any_pair_within(double distance) const {
    const auto pair = detail::answer<tp_id_pair>(tp_scene_any_pair_within, get(), distance);
    return pair.a ? std::optional(pair) : std::nullopt;
  }
  std::vector<tp_id_pair> overlapping_pairs() const {
    return detail::list<tp_id_pair>(tp_scene_overlapping_pairs, get());
  }
  std::optional<Clearance<tp_id_pair>> clearance() const {
    Clearance<tp_id_pair> found;
    throw_if_failed(tp_scene_clearance(get(), &found.pair, &found.separation));
    return found.pair.a ? std::optional(found) : std::nullopt;
  }

  std::vector<tp_id> shapes_within(const Placed &probe, double distance, tp_groups groups = all_groups) const {
    return detail::list<tp_id>(tp_scene_shapes_within, get(), &probe, distance, &groups);
  }
  std::optional<tp_hit> cast_ray(const tp_ray &along, tp_groups groups = all_groups) const {
    return detail::if_found(detail::answer<tp_hit>(tp_scene_cast_rays, get(), &along, 1u, &groups, 1u));
  }
  std::vector<tp_hit> cast_rays(Span<tp_ray> rays, tp_groups groups = all_groups, size_t threads = 1) const {
    return detail::filled<tp_hit>(rays.size, tp_scene_cast_rays, get(), rays.data, rays.size, &groups, threads);
  }
  std::optional<tp_hit> cast_shape(const Placed &probe, const tp_cast &terms, tp_groups groups = all_groups) const {
    return detail::if_found(detail::answer<tp_hit>(tp_scene_cast_shape, get(), &probe, &terms, &groups));
  }
};

}  // namespace touchproof

#endif
