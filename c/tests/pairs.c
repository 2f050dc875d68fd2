// Poses, shapes, and the questions about one or two, against values that can be worked out by hand.

#include "check.h"

static const double PI = 3.141592653589793;

static void has_volume(tp_shape *shape, uint32_t dimension, double volume) {
  tp_shape_info info;
  OK(tp_shape_get_info(shape, &info));
  CHECK(info.dimension == dimension && info.open_edges == 0);
  NEAR(info.volume, volume, 1e-12);
  tp_shape_free(shape);
}

static void each_shape_has_its_volume(void) {
  const double corners[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3}, radii[] = {1, 2, 3};
  const uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  tp_shape *shape, *square = box(2, 1, 1, 0);
  has_volume(ball(2, 2), 2, 4 * PI);
  has_volume(box(3, 1, 2, 3), 3, 48);
  OK(tp_shape_capsule(3, corners, corners + 9, 1, &shape));
  has_volume(shape, 3, 3 * PI + 4 * PI / 3);
  OK(tp_shape_ellipsoid(3, radii, &shape));
  has_volume(shape, 3, 8 * PI);
  OK(tp_shape_cylinder(1, 2, &shape));
  has_volume(shape, 3, 8 * PI);
  OK(tp_shape_cone(1.5, 2, &shape));
  has_volume(shape, 3, 4 * PI);
  OK(tp_shape_convex(3, corners, 4, &shape));
  has_volume(shape, 3, 1);
  OK(tp_shape_mesh(corners, 4, triangles, 4, &shape));
  has_volume(shape, 3, 1);
  OK(tp_shape_rounded(square, 1, &shape));
  has_volume(shape, 2, 12 + PI);

  const double rings[] = {0, 0, 4, 0, 4, 4, 0, 4, 1, 1, 2, 1, 1, 2};
  const size_t ring_sizes[] = {4, 3};
  OK(tp_shape_polygon(rings, ring_sizes, 2, &shape));
  has_volume(shape, 2, 15.5);

  const double readings[] = {0, 0, NAN, 0, 5, 0}, heights[] = {1, 1, 1, 3, 3, 3}, spacing[] = {1, 4}, base = 0;
  const int32_t cells[] = {0, 0, 0, -1, 0, 0};
  OK(tp_shape_point_cloud(2, readings, 3, 1, &shape));
  has_volume(shape, 2, 2 * PI);
  OK(tp_shape_height_field(heights, 2, 3, spacing, &base, &shape));
  has_volume(shape, 3, 16);
  OK(tp_shape_voxels(cells, 2, 0.5, &shape));
  has_volume(shape, 3, 0.25);

  const tp_placed parts[] = {at_2d(square, 0, 0), at_2d(square, 5, 0)};
  OK(tp_shape_compound(parts, 2, &shape));
  tp_shape_free(square);
  has_volume(shape, 2, 8);

  REFUSED(tp_shape_mesh(corners, 3, triangles, 4, &shape), TP_ERROR_ARGUMENT, "3");
  REFUSED(tp_shape_convex(3, corners, (size_t)-1, &shape), TP_ERROR_ARGUMENT, "points cannot have");
  REFUSED(tp_shape_ball(4, 1, &shape), TP_ERROR_ARGUMENT, "must be 2 or 3");
}

static void poses_are_matrices_by_columns(void) {
  const double quarter_turn[] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1};
  const double scaled[] = {2, 0, 0, 0, 2, 0, 0, 0, 1};
  double matrix[16];
  tp_pose pose, step = at(NULL, 1, 0, 0).pose;
  OK(tp_pose_from_matrix(3, quarter_turn, &pose));
  OK(tp_pose_to_matrix(&pose, matrix));
  for (int i = 0; i < 16; ++i) NEAR(matrix[i], quarter_turn[i], 1e-15);
  OK(tp_pose_compose(&pose, &step, &step));
  NEAR(step.position[1], 7, 1e-15);
  OK(tp_pose_inverse(&pose, &pose));
  NEAR(pose.position[0], -6, 1e-14);
  OK(tp_pose_planar(1, 2, PI / 2, &pose));
  CHECK(pose.dimension == 2 && pose.position[1] == 2 && pose.rotation[1] == 1);
  REFUSED(tp_pose_compose(&pose, &step, &step), TP_ERROR_ARGUMENT, "dimension");
  REFUSED(tp_pose_from_matrix(2, scaled, &pose), TP_ERROR_ARGUMENT, "scale");
}

static void one_bit_decides_a_verdict(const tp_shape *cube) {
  const tp_placed a = at(cube, 0, 0, 0);
  const double distances[] = {nextafter(2, 0), 2, nextafter(2, 3)};
  for (int i = 0; i < 3; ++i) {
    const tp_placed b = at(cube, distances[i], 0.5, 0), other = at(cube, i < 2 ? 3 : 1, 0.5, 0);
    bool touches, overlaps, proven;
    char *proof;
    OK(tp_pair_touches(&a, &b, &touches));
    OK(tp_pair_overlaps(&a, &b, &overlaps));
    OK(tp_pair_proof(&a, &b, &proof));
    OK(tp_pair_check_proof(&a, &b, proof, &proven));
    CHECK(touches == (i < 2) && overlaps == (i < 1) && proven == touches);
    CHECK(tp_pair_check_proof(&a, &other, proof, &proven) == TP_ERROR_ARGUMENT);
    tp_free(proof);
  }
}

static void a_pair_is_measured(const tp_shape *cube) {
  tp_shape *small = ball(3, 0.5);
  const tp_placed a = at(cube, 0, 0, 0), apart = at(small, 3, 0.25, 0), inside = at(small, 0.5, 0, 0);
  const tp_placed sunk = at(cube, 1.5, 1, 0);
  bool verdict;
  CHECK(tp_pair_within(&a, &apart, 1.5, &verdict) == TP_OK && verdict);
  CHECK(tp_pair_within(&a, &apart, 1.499, &verdict) == TP_OK && !verdict);
  CHECK(tp_pair_covers(&a, &inside, &verdict) == TP_OK && verdict);
  CHECK(tp_pair_covers(&inside, &a, &verdict) == TP_OK && !verdict);

  tp_separation found, *patch;
  OK(tp_pair_clearance(&a, &apart, &found));
  CHECK(found.distance == 1.5 && found.normal[0] == 1 && found.point_a[1] == 0.25 && found.point_b[0] == 2.5);
  CHECK(found.sub_shapes[0].part == -1 && found.sub_shapes[1].triangle == -1);
  CHECK(tp_pair_clearance(&a, &sunk, &found) == TP_OK && found.distance == 0);
  CHECK(tp_pair_separation(&a, &sunk, &found) == TP_OK && found.distance == -0.5);

  size_t count;
  CHECK(tp_pair_patch(&a, &sunk, 0, &patch, &count) == TP_OK && count == 4 && patch[3].distance == -0.5);
  tp_free(patch);
  CHECK(tp_pair_patch(&a, &apart, 0, &patch, &count) == TP_OK && count == 0 && patch == NULL);

  tp_shared_region region;
  OK(tp_pair_shared_region(&a, &sunk, &region));
  NEAR(region.volume, 1, 1e-12);
  NEAR(region.bounds.min[0], 0.5, 1e-12);
  tp_facet_corner *corners;
  OK(tp_pair_shared_boundary(&a, &sunk, &corners, &count));
  CHECK(count >= 24 && corners[0].facet == 0 && corners[count - 1].facet >= 5);
  for (size_t i = 0; i < count; ++i) NEAR(corners[i].point[0], 0.75, 0.25 + 1e-12);
  tp_free(corners);

  tp_hit hit;
  tp_cast cast = {.motion.velocity = {2}, .other_motion.velocity = {-1}, .duration = 1};
  CHECK(tp_pair_time_of_impact(&a, &apart, &cast, &hit) == TP_OK && hit.found && hit.time <= 0.5);
  NEAR(hit.time, 0.5, 1e-8);
  cast.duration = 0.4;
  CHECK(tp_pair_time_of_impact(&a, &apart, &cast, &hit) == TP_OK && !hit.found && isinf(hit.time));
  cast.reserved[1] = 1;
  REFUSED(tp_pair_time_of_impact(&a, &apart, &cast, &hit), TP_ERROR_ARGUMENT, "initialised");
  tp_shape_free(small);
}

static void a_rotation_may_have_any_length(void) {
  for (uint32_t dimension = 2; dimension <= 3; ++dimension) {
    tp_shape *plank = box(dimension, 3, 1, 1);
    for (double length = 1e-200; length < 1e30; length *= 1e25) {
      tp_placed turned = {plank, {dimension, {0}, {0, length}}};
      if (dimension == 3) turned.pose = (tp_pose){3, {0}, {0, 0, length, length}};
      tp_bounds bounds;
      OK(tp_placed_bounding_box(&turned, &bounds));
      NEAR(bounds.max[1], 3, 1e-12);
    }
    tp_shape_free(plank);
  }
}

static void the_plane_takes_two_numbers(const tp_shape *cube) {
  const double up[] = {0, 1}, point[] = {3, 0.5};
  tp_shape *square = box(2, 1, 1, 0), *ground;
  OK(tp_shape_half_space(2, up, &ground));
  tp_placed a = at_2d(square, 0, 0), b = at_2d(square, 3, 0), floor = at_2d(ground, 0, -3), solid = at(cube, 0, 0, 0);

  bool verdict;
  tp_separation gap;
  tp_nearest_point nearest;
  tp_bounds bounds;
  CHECK(tp_pair_separation(&a, &floor, &gap) == TP_OK && gap.distance == 2 && gap.normal[1] == -1);
  CHECK(tp_placed_contains(&b, point, &verdict) == TP_OK && verdict);
  CHECK(tp_placed_nearest_point(&a, point, &nearest) == TP_OK && nearest.distance == 2 && nearest.point[1] == 0.5);
  OK(tp_placed_bounding_box(&b, &bounds));
  NEAR(bounds.max[0], 4, 1e-12);

  tp_axis *axes;
  size_t count, separating = 0;
  OK(tp_pair_axes(&a, &b, &axes, &count));
  for (size_t i = 0; i < count; ++i) {
    CHECK(axes[i].separates == (axes[i].direction[0] != 0));
    separating += axes[i].separates;
  }
  CHECK(separating > 0 && separating < count);
  tp_free(axes);

  tp_hit hit;
  tp_ray ray = {{-5, 0.5}, {2, 0}, INFINITY};
  CHECK(tp_placed_cast_ray(&a, &ray, &hit) == TP_OK && hit.found && hit.normal[0] == -1);
  NEAR(hit.time, 2, 1e-12);
  ray.origin[2] = 1;
  REFUSED(tp_placed_cast_ray(&a, &ray, &hit), TP_ERROR_ARGUMENT, "2D");
  REFUSED(tp_pair_touches(&a, &solid, &verdict), TP_ERROR_ARGUMENT, "2D");
  b.pose = solid.pose;
  REFUSED(tp_pair_touches(&a, &b, &verdict), TP_ERROR_ARGUMENT, "dimension");
  tp_shape_free(square);
  tp_shape_free(ground);
}

int main(void) {
  CHECK(strcmp(tp_last_error(), "") == 0 && strchr(tp_version(), '.'));
  tp_shape *cube = box(3, 1, 1, 1);
  each_shape_has_its_volume();
  poses_are_matrices_by_columns();
  a_rotation_may_have_any_length();
  one_bit_decides_a_verdict(cube);
  a_pair_is_measured(cube);
  the_plane_takes_two_numbers(cube);
  tp_shape_free(cube);
}
