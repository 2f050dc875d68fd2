// Compiled programs rely on these sizes, so none may change. A new field takes its room from `reserved`.

#include "check.h"

int main(void) {
  if (sizeof(void *) != 8) return 0;
  CHECK(sizeof(tp_pose) == 64);
  CHECK(sizeof(tp_placed) == 72);
  CHECK(sizeof(tp_shape_info) == 160);
  CHECK(sizeof(tp_sub_shape) == 8);
  CHECK(sizeof(tp_separation) == 112);
  CHECK(sizeof(tp_bounds) == 48);
  CHECK(sizeof(tp_shared_region) == 88);
  CHECK(sizeof(tp_facet_corner) == 32);
  CHECK(sizeof(tp_axis) == 80);
  CHECK(sizeof(tp_motion) == 48);
  CHECK(sizeof(tp_cast) == 136);
  CHECK(sizeof(tp_hit) == 104);
  CHECK(sizeof(tp_nearest_point) == 80);
  CHECK(sizeof(tp_ray) == 56);
  CHECK(sizeof(tp_pairs) == 56);
  CHECK(sizeof(tp_groups) == 8);
  CHECK(sizeof(tp_id_pair) == 16);
  CHECK(sizeof(tp_package) == 16);
  CHECK(sizeof(tp_locked_joint) == 16);
  CHECK(sizeof(tp_robot_options) == 112);
  CHECK(sizeof(tp_robot_joint) == 56);
  CHECK(sizeof(tp_name_pair) == 16);
  CHECK(sizeof(tp_near_pair) == 152);
  CHECK(sizeof(tp_path_hit) == 72);
  CHECK(sizeof(tp_link_pose) == 72);
  CHECK(sizeof(tp_world_settings) == 136);
  CHECK(sizeof(tp_event) == 144);
  CHECK(sizeof(tp_totals) == 56);
  CHECK(sizeof(tp_ledger) == 648);
  CHECK(sizeof(tp_body_settings) == 456);
  CHECK(sizeof(tp_body) == 216);
  CHECK(sizeof(tp_joint) == 384);
  CHECK(sizeof(tp_filter) == 64);
  CHECK(sizeof(tp_contact) == 112);
}
