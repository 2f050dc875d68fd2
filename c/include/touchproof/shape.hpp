// Shapes, and the questions about one or two.

#ifndef TOUCHPROOF_SHAPE_HPP
#define TOUCHPROOF_SHAPE_HPP

#include <optional>
#include <touchproof/arguments.hpp>

namespace touchproof {
namespace detail {

template <class Hit>
std::optional<Hit> if_found(const Hit &hit) {
  return hit.found ? std::optional<Hit>(hit) : std::nullopt;
}

}  // namespace detail

// A shape at a pose. Like a string_view it only borrows, so the shape or a copy of it must outlive it.
struct Placed : tp_placed {
  bool touches(const Placed &other) const { return detail::answer<bool>(tp_pair_touches, this, &other); }
  bool within(const Placed &other, double distance) const {
    return detail::answer<bool>(tp_pair_within, this, &other, distance);
  }
  bool overlaps(const Placed &other) const { return detail::answer<bool>(tp_pair_overlaps, this, &other); }
  bool covers(const Placed &other) const { return detail::answer<bool>(tp_pair_covers, this, &other); }
  tp_separation separation(const Placed &other) const {
    return detail::answer<tp_separation>(tp_pair_separation, this, &other);
  }
  // Nothing where they touch.
  std::optional<tp_separation> clearance(const Placed &other) const {
    const auto found = detail::answer<tp_separation>(tp_pair_clearance, this, &other);
    return found.distance > 0 ? std::optional(found) : std::nullopt;
  }
  std::vector<tp_separation> patch(const Placed &other, double margin = 0) const {
    return detail::list<tp_separation>(tp_pair_patch, this, &other, margin);
  }
  tp_shared_region shared_region(const Placed &other) const {
    return detail::answer<tp_shared_region>(tp_pair_shared_region, this, &other);
  }
  std::vector<tp_facet_corner> shared_boundary(const Placed &other) const {
    return detail::list<tp_facet_corner>(tp_pair_shared_boundary, this, &other);
  }
  std::vector<tp_axis> axes(const Placed &other) const { return detail::list<tp_axis>(tp_pair_axes, this, &other); }
  std::optional<tp_hit> time_of_impact(const Placed &other, const tp_cast &terms) const {
    return detail::if_found(detail::answer<tp_hit>(tp_pair_time_of_impact, this, &other, &terms));
  }
  std::string proof(const Placed &other) const {
    return detail::owned(detail::answer<char *>(tp_pair_proof, this, &other));
  }
  bool check_proof(const Placed &other, const std::string &json) const {
    return detail::answer<bool>(tp_pair_check_proof, this, &other, json.c_str());
  }

  bool contains(const Vec &point) const {
    return detail::answer<bool>(tp_placed_contains, this, point.of_dimension(pose.dimension));
  }
  tp_nearest_point nearest_point(const Vec &point) const {
    return detail::answer<tp_nearest_point>(tp_placed_nearest_point, this, point.of_dimension(pose.dimension));
  }
  std::optional<tp_hit> cast_ray(const tp_ray &along) const {
    return detail::if_found(detail::answer<tp_hit>(tp_placed_cast_ray, this, &along));
  }
  tp_bounds bounding_box() const { return detail::answer<tp_bounds>(tp_placed_bounding_box, this); }
};

static_assert(sizeof(Placed) == sizeof(tp_placed), "an array of them goes to C as it is");

// A copy shares the geometry.
class Shape {
 public:
  // Takes over a handle.
  explicit Shape(tp_shape *handle) : handle_(handle, tp_shape_free) {}
  const tp_shape *get() const noexcept { return handle_.get(); }

  static Shape ball(double radius) { return built(tp_shape_ball, 3u, radius); }
  static Shape disc(double radius) { return built(tp_shape_ball, 2u, radius); }
  static Shape box(const Vec &half_extents) {
    return built(tp_shape_box, half_extents.dimension, half_extents.numbers);
  }
  static Shape capsule(const Vec &a, const Vec &b, double radius) {
    return built(tp_shape_capsule, a.dimension, a.numbers, b.of_dimension(a.dimension), radius);
  }
  static Shape ellipsoid(const Vec &radii) { return built(tp_shape_ellipsoid, radii.dimension, radii.numbers); }
  static Shape cylinder(double half_height, double radius) { return built(tp_shape_cylinder, half_height, radius); }
  static Shape cone(double half_height, double radius) { return built(tp_shape_cone, half_height, radius); }
  static Shape half_space(const Vec &normal) { return built(tp_shape_half_space, normal.dimension, normal.numbers); }
  static Shape convex(const Points &points) {
    return built(tp_shape_convex, points.dimension(), points.numbers.data(), points.count);
  }

  static Shape polygon(const Points &outline, const std::vector<Points> &holes = {}) {
    std::vector<double> points;
    std::vector<size_t> sizes;
    for (size_t at = 0; at <= holes.size(); ++at) {
      const Points &ring = at == 0 ? outline : holes[at - 1];
      const double *numbers = ring.of_width(2, "a polygon's points need 2 numbers");
      points.insert(points.end(), numbers, numbers + 2 * ring.count);
      sizes.push_back(ring.count);
    }
    return built(tp_shape_polygon, points.data(), sizes.data(), sizes.size());
  }

  static Shape mesh(const Points &vertices, const Triangles &triangles) {
    return built(tp_shape_mesh, vertices.of_width(3, "a mesh's vertices need 3 numbers"), vertices.count,
                 triangles.of_width(3, "a triangle needs 3 indices"), triangles.count);
  }

  static Shape compound(const std::vector<std::pair<Shape, Pose>> &parts) {
    std::vector<tp_placed> placed;
    for (const auto &[shape, pose] : parts) placed.push_back({shape.get(), pose});
    return built(tp_shape_compound, placed.data(), placed.size());
  }

  static Shape point_cloud(const Points &points, double radius) {
    return built(tp_shape_point_cloud, points.dimension(), points.numbers.data(), points.count, radius);
  }
  // The heights have a row for each y.
  static Shape height_field(const Points &heights, const Vec &spacing, std::optional<double> base = std::nullopt) {
    return built(tp_shape_height_field, heights.numbers.data(), heights.count, heights.width, spacing.of_dimension(2),
                 base ? &*base : nullptr);
  }
  static Shape voxels(const Cells &cells, double size) {
    return built(tp_shape_voxels, cells.of_width(3, "a cell needs 3 indices"), cells.count, size);
  }

  static Shape read(const std::string &path, double scale = 1, std::string *warnings = nullptr) {
    return detail::read<Shape, tp_shape>(warnings, tp_shape_read, path.c_str(), scale);
  }

  // Without a folder, no file is read.
  static std::pair<Shape, Pose> parse(const std::string &json, uint32_t dimension = 3, const std::string &folder = "",
                                      std::string *warnings = nullptr) {
    Pose pose;
    const Shape shape = detail::read<Shape, tp_shape>(warnings, [&](tp_shape **handle, char **text) {
      return tp_shape_parse(json.c_str(), dimension, detail::optional_text(folder), handle, &pose, text);
    });
    return {shape, pose};
  }

  Shape rounded(double radius) const { return built(tp_shape_rounded, get(), radius); }
  tp_shape_info info() const { return detail::answer<tp_shape_info>(tp_shape_get_info, get()); }

  Placed at(const Pose &pose) const & { return {{get(), pose}}; }
  // A temporary would be gone before its placement is used.
  Placed at(const Pose &pose) const && = delete;

 private:
  template <class Function, class... Arguments>
  static Shape built(Function function, Arguments... arguments) {
    return Shape(detail::answer<tp_shape *>(function, arguments...));
  }

  std::shared_ptr<const tp_shape> handle_;
};

// Many questions in one call. Each side is an array of placed shapes, or one that is in every pair.
class Batch {
 public:
  // 1 is the caller's own, and 0 stands for all.
  explicit Batch(size_t threads = 1) : threads_(threads) {}

  using Side = Span<Placed>;
  std::vector<bool> touches(Side a, Side b) const { return of_pairs<bool>(a, b, tp_batch_touches); }
  std::vector<bool> within(Side a, Side b, double distance) const {
    return of_pairs<bool>(a, b, tp_batch_within, distance);
  }
  std::vector<bool> overlaps(Side a, Side b) const { return of_pairs<bool>(a, b, tp_batch_overlaps); }
  std::vector<bool> covers(Side a, Side b) const { return of_pairs<bool>(a, b, tp_batch_covers); }
  std::vector<tp_separation> separation(Side a, Side b) const {
    return of_pairs<tp_separation>(a, b, tp_batch_separation);
  }
  // The distance and the vectors of a pair that touches are zero.
  std::vector<tp_separation> clearance(Side a, Side b) const {
    return of_pairs<tp_separation>(a, b, tp_batch_clearance);
  }
  std::vector<tp_shared_region> shared_region(Side a, Side b) const {
    return of_pairs<tp_shared_region>(a, b, tp_batch_shared_region);
  }
  std::vector<tp_hit> time_of_impact(Side a, Side b, Span<tp_cast> casts) const {
    detail::require(casts.size == count(a, b), "there must be a cast for each pair");
    return of_pairs<tp_hit>(a, b, tp_batch_time_of_impact, casts.data);
  }

  std::vector<bool> contains(const Placed &placed, const Points &points) const {
    return of_points<bool>(placed, points, tp_batch_contains);
  }
  std::vector<tp_nearest_point> nearest_point(const Placed &placed, const Points &points) const {
    return of_points<tp_nearest_point>(placed, points, tp_batch_nearest_point);
  }
  std::vector<tp_hit> cast_ray(const Placed &placed, Span<tp_ray> rays) const {
    return detail::filled<tp_hit>(rays.size, tp_batch_cast_ray, &placed, rays.data, rays.size, threads_);
  }

 private:
  static size_t count(Side a, Side b) { return a.size == 1 ? b.size : a.size; }

  template <class T, class Function, class... Arguments>
  std::vector<T> of_pairs(Side a, Side b, Function function, Arguments... arguments) const {
    const tp_pairs pairs{a.data, a.size, b.data, b.size, threads_, {}};
    return detail::filled<T>(count(a, b), function, &pairs, arguments...);
  }

  template <class T, class Function>
  std::vector<T> of_points(const Placed &placed, const Points &points, Function function) const {
    const double *numbers = points.of_width(placed.pose.dimension, "the points have another dimension than the shape");
    return detail::filled<T>(points.count, function, &placed, numbers, points.count, threads_);
  }

  size_t threads_;
};

}  // namespace touchproof

#endif
