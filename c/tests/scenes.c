// Scenes, against a test of every pair.

#include "check.h"

enum { COUNT = 80 };

static void pairs_are_those_of_brute_force(const tp_shape *brick) {
  tp_scene *scene;
  tp_id ids[COUNT];
  tp_placed placed[COUNT];
  tp_pose poses[COUNT];
  OK(tp_scene_new(3, &scene));
  for (int i = 0; i < COUNT; ++i) {
    placed[i] = anywhere(brick, 9);
    OK(tp_scene_add(scene, &placed[i], NULL, &ids[i]));
    placed[i] = anywhere(brick, 5);
    poses[i] = placed[i].pose;
  }
  OK(tp_scene_set_poses(scene, ids, poses, COUNT));

  tp_id_pair *pairs;
  size_t count, seen = 0;
  OK(tp_scene_pairs_within(scene, 0.1, &pairs, &count));
  for (int i = 0; i < COUNT; ++i) {
    for (int j = i + 1; j < COUNT; ++j) {
      bool is_near;
      OK(tp_pair_within(&placed[i], &placed[j], 0.1, &is_near));
      if (!is_near) continue;
      CHECK(seen < count && pairs[seen].a == ids[i] && pairs[seen].b == ids[j]);
      ++seen;
    }
  }
  CHECK(seen == count && count > 10);
  tp_free(pairs);

  tp_pose first;
  poses[0].position[0] += 1;
  poses[7].rotation[0] = NAN;
  REFUSED(tp_scene_set_poses(scene, ids, poses, COUNT), TP_ERROR_ARGUMENT, "row 7");
  CHECK(tp_scene_get_pose(scene, ids[0], &first) == TP_OK && first.position[0] == placed[0].pose.position[0]);
  tp_scene_free(scene);
}

static bool has_contact(const tp_scene *scene) {
  tp_id_pair pair;
  OK(tp_scene_any_pair_within(scene, 0, &pair));
  return pair.a != 0;
}

static void edits_and_probes(const tp_shape *brick) {
  const tp_placed left = at(brick, 0, 0, 0), right = at(brick, 2, 0, 0), probe = at(brick, 7, 0, 0);
  const tp_groups first_group = {1, 1}, second_group = {2, 2};
  tp_scene *scene, *copy;
  tp_id a, b, *ids;
  tp_id_pair *pairs;
  size_t count;
  char *name;
  OK(tp_scene_new(3, &scene));
  OK(tp_scene_add(scene, &left, "left", &a));
  OK(tp_scene_add(scene, &right, "right", &b));
  REFUSED(tp_scene_add(scene, &right, "right", NULL), TP_ERROR_ARGUMENT, "right");
  CHECK(tp_scene_get_name(scene, b, &name) == TP_OK && strcmp(name, "right") == 0);
  tp_free(name);
  CHECK(has_contact(scene) && tp_scene_overlapping_pairs(scene, &pairs, &count) == TP_OK && count == 0);
  CHECK(tp_scene_set_ignored(scene, a, b, true) == TP_OK && !has_contact(scene));
  CHECK(tp_scene_set_ignored(scene, a, b, false) == TP_OK && has_contact(scene));

  OK(tp_scene_set_groups(scene, b, first_group));
  CHECK(tp_scene_shapes_within(scene, &probe, 3, NULL, &ids, &count) == TP_OK && count == 1 && ids[0] == b);
  tp_free(ids);
  const tp_ray rays[] = {{{9, 0, 0}, {-1, 0, 0}, INFINITY}, {{9, 0, 0}, {-1, 0, 0}, 1}};
  tp_hit hits[2];
  CHECK(tp_scene_cast_rays(scene, rays, 2, NULL, 0, hits) == TP_OK && hits[0].id == b && hits[1].id == 0);
  CHECK(tp_scene_cast_rays(scene, rays, 2, &second_group, 1, hits) == TP_OK && hits[0].id == a);
  const tp_cast cast = {.motion.velocity = {-1}, .duration = 9, .margin = 0.5};
  CHECK(tp_scene_cast_shape(scene, &probe, &cast, NULL, hits) == TP_OK && hits[0].id == b);
  NEAR(hits[0].time, 2.5, 1e-8);

  // The new shape takes the old one's slot, and not its id.
  OK(tp_scene_clone(scene, &copy));
  OK(tp_scene_remove(scene, b));
  OK(tp_scene_add(scene, &probe, NULL, NULL));
  CHECK(tp_scene_set_pose(scene, b, &left.pose) == TP_ERROR_NOT_FOUND);
  CHECK(tp_scene_remove(scene, 0) == TP_ERROR_NOT_FOUND && tp_scene_remove(scene, ~(tp_id)0) == TP_ERROR_NOT_FOUND);
  REFUSED(tp_scene_find(scene, "right", &a), TP_ERROR_NOT_FOUND, "right");
  tp_scene_free(scene);

  const tp_pose closer = at(NULL, 1, 0, 0).pose;
  OK(tp_scene_set_pose(copy, b, &closer));
  CHECK(tp_scene_overlapping_pairs(copy, &pairs, &count) == TP_OK && count == 1 && pairs[0].b == b);
  tp_free(pairs);
  CHECK(tp_scene_shapes(copy, &ids, &count) == TP_OK && count == 2 && ids[1] == b);
  tp_free(ids);

  tp_shape *kept;
  tp_shape_info info;
  OK(tp_scene_get_shape(copy, b, &kept));
  tp_scene_free(copy);
  CHECK(tp_shape_get_info(kept, &info) == TP_OK && info.volume == 1);
  tp_shape_free(kept);
}

int main(void) {
  tp_shape *brick = box(3, 1, 0.5, 0.25);
  pairs_are_those_of_brute_force(brick);
  edits_and_probes(brick);
  tp_shape_free(brick);
}
