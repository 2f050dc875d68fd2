// Worlds, against mechanics that can be worked out by hand.

#include "check.h"

static tp_world *world_with_gravity(uint32_t dimension, double gravity, double restitution) {
  tp_world_settings settings = tp_world_default_settings();
  settings.gravity[dimension - 1] = gravity;
  settings.restitution = restitution;
  tp_world *world;
  OK(tp_world_new(dimension, &settings, &world));
  return world;
}

// Takes over the placed shape.
static tp_id add(tp_world *world, tp_placed placed, tp_body_settings settings) {
  tp_id id;
  OK(tp_world_add(world, &placed, &settings, &id));
  tp_shape_free((tp_shape *)placed.shape);
  return id;
}

static tp_body_settings body_of(uint32_t mobility, double mass, double speed) {
  tp_body_settings settings = tp_body_default_settings();
  settings.mobility = mobility;
  settings.mass = mass;
  settings.velocity[0] = speed;
  return settings;
}

static tp_body state(const tp_world *world, tp_id id) {
  tp_body body;
  OK(tp_world_get_body(world, id, &body));
  return body;
}

static void an_impact_conserves(void) {
  tp_world *world = world_with_gravity(3, 0, 1), *saved;
  const tp_id light = add(world, at(ball(3, 0.5), 0, 0, 0), body_of(TP_MOBILITY_FREE, 1, 4));
  const tp_id heavy = add(world, at(ball(3, 0.5), 3, 0, 0), body_of(TP_MOBILITY_FREE, 3, 0));
  OK(tp_world_clone(world, &saved));

  tp_event *events;
  size_t count;
  double time;
  CHECK(tp_world_advance(world, 1, &events, &count) == TP_OK && count == 1);
  CHECK(events[0].kind == TP_EVENT_IMPACT && events[0].a == light && events[0].b == heavy);
  NEAR(events[0].time, 0.5, 1e-6);
  NEAR(events[0].impulse[0], 6, 1e-12);
  tp_free(events);
  NEAR(state(world, light).velocity[0], -2, 1e-12);
  CHECK(tp_world_get_time(world, &time) == TP_OK && time == 1);

  tp_ledger ledger;
  CHECK(tp_world_get_ledger(world, &ledger) == TP_OK && ledger.collisions == 1);
  NEAR(ledger.now.energy, 8, 1e-12);
  NEAR(ledger.now.momentum[0], 4, 1e-12);

  for (int i = 0; i < 4; ++i) OK(tp_world_advance(saved, 0.25, NULL, NULL));
  CHECK(state(saved, heavy).pose.position[0] == state(world, heavy).pose.position[0]);
  CHECK(tp_world_advance(world, -1, NULL, NULL) == TP_ERROR_ARGUMENT);
  tp_world_free(saved);
  tp_world_free(world);
}

static void a_body_is_edited(void) {
  tp_world *world = world_with_gravity(2, 0, 1);
  tp_body_settings settings = body_of(TP_MOBILITY_FREE, 2, 0);
  settings.name = "puck";
  const tp_id puck = add(world, at_2d(ball(2, 1), 0, 0), settings);
  const double along_x[] = {4, 0}, rim[] = {0, -1}, spin = 3;
  OK(tp_world_apply_impulse(world, puck, along_x, rim));
  NEAR(state(world, puck).velocity[0], 2, 1e-12);
  NEAR(state(world, puck).spin[2], 4, 1e-12);
  OK(tp_world_set_velocity(world, puck, NULL, &spin));
  OK(tp_world_set_force(world, puck, along_x, NULL));
  const tp_pose above = at_2d(NULL, 0, 7).pose;
  OK(tp_world_set_pose(world, puck, &above));
  OK(tp_world_advance(world, 1, NULL, NULL));
  const tp_body body = state(world, puck);
  NEAR(body.pose.position[0], 3, 1e-9);
  NEAR(body.spin[2], 3, 1e-12);
  CHECK(body.pose.position[1] == 7 && body.mobility == TP_MOBILITY_FREE);

  char *name;
  tp_id *ids;
  size_t count;
  CHECK(tp_world_get_name(world, puck, &name) == TP_OK && strcmp(name, "puck") == 0);
  tp_free(name);
  OK(tp_world_remove(world, puck));
  CHECK(tp_world_remove(world, puck) == TP_ERROR_NOT_FOUND);
  CHECK(tp_world_bodies(world, &ids, &count) == TP_OK && count == 0);

  const tp_id wall = add(world, at_2d(ball(2, 1), 0, 0), body_of(TP_MOBILITY_FIXED, 1, 0));
  REFUSED(tp_world_set_velocity(world, wall, along_x, NULL), TP_ERROR_ARGUMENT, "DRIVEN");
  CHECK(state(world, wall).mass == 0);

  tp_world_settings laws;
  OK(tp_world_get_settings(world, &laws));
  laws.gravity[1] = -1;
  laws.restitution = 2;
  REFUSED(tp_world_set_settings(world, &laws), TP_ERROR_ARGUMENT, "restitution");
  CHECK(tp_world_get_settings(world, &laws) == TP_OK && laws.gravity[1] == 0);
  laws.friction = 0.5;
  OK(tp_world_set_settings(world, &laws));
  CHECK(tp_world_get_settings(world, &laws) == TP_OK && laws.friction == 0.5);
  laws.gravity[2] = -1;
  REFUSED(tp_world_set_settings(world, &laws), TP_ERROR_ARGUMENT, "2D");
  tp_world_free(world);
}

static void a_floor_bears_the_weight(void) {
  tp_world *world = world_with_gravity(3, -10, 0);
  const tp_id floor = add(world, at(box(3, 9, 9, 1), 0, 0, -1), body_of(TP_MOBILITY_FIXED, -1, 0));
  const tp_id crate = add(world, at(box(3, 0.5, 0.5, 0.5), 0, 0, 0.6), body_of(TP_MOBILITY_FREE, 2, 0));
  OK(tp_world_advance(world, 0.3, NULL, NULL));

  tp_contact *contacts;
  size_t count;
  double weight = 0;
  OK(tp_world_contacts(world, crate, &contacts, &count));
  for (size_t i = 0; i < count; ++i) weight += contacts[i].other == floor ? contacts[i].force[2] : NAN;
  NEAR(weight, 20, 0.01);
  tp_free(contacts);

  const tp_ray down = {{0, 0, 5}, {0, 0, -1}, INFINITY};
  const tp_filter but_crate = {.excluded = &crate, .excluded_count = 1};
  const tp_cast fall = {.motion.velocity = {0, 0, -1}, .duration = 9};
  tp_shape *shape;
  tp_hit hit;
  tp_id *ids;
  OK(tp_world_get_shape(world, crate, &shape));
  const tp_placed probe = at(shape, 0, 0, 5);
  CHECK(tp_world_cast_rays(world, &down, 1, NULL, 1, &hit) == TP_OK && hit.id == crate);
  CHECK(tp_world_cast_shape(world, &probe, &fall, &but_crate, &hit) == TP_OK && hit.id == floor);
  NEAR(hit.time, 4.5, 1e-6);
  CHECK(tp_world_bodies_within(world, &probe, 4, NULL, &ids, &count) == TP_OK && count == 1 && ids[0] == crate);
  tp_free(ids);
  tp_shape_free(shape);
  tp_world_free(world);
}

static void a_hinge_swings_is_driven_and_breaks(void) {
  tp_world *world = world_with_gravity(2, -10, 1);
  const tp_id bob = add(world, at_2d(ball(2, 0.1), 1, 0), body_of(TP_MOBILITY_FREE, 1, 0));
  const double pivot[] = {0, 0};
  tp_joint joint;
  tp_id hinge, *ids;
  OK(tp_world_init_joint(world, TP_JOINT_HINGE, bob, 0, pivot, NULL, &joint));
  OK(tp_world_add_joint(world, &joint, &hinge));
  CHECK(tp_world_remove(world, hinge) == TP_ERROR_NOT_FOUND && tp_world_remove_joint(world, bob) == TP_ERROR_NOT_FOUND);
  OK(tp_world_advance(world, 0.5, NULL, NULL));
  const tp_body body = state(world, bob);
  OK(tp_world_get_joint(world, hinge, &joint));
  NEAR(body.pose.position[0], cos(joint.position), 1e-6);
  NEAR(1.005 * body.spin[2] * body.spin[2] / 2, -10 * body.pose.position[1], 0.02);
  CHECK(joint.position < -1 && joint.a == bob && joint.b == 0);

  joint.motor_speed = 2;
  joint.motor_force = 1000;
  OK(tp_world_set_joint(world, hinge, &joint));
  OK(tp_world_advance(world, 0.5, NULL, NULL));
  NEAR(state(world, bob).spin[2], 2, 1e-3);

  tp_event *events;
  size_t count;
  OK(tp_world_get_joint(world, hinge, &joint));
  joint.break_force = 0.1;
  OK(tp_world_set_joint(world, hinge, &joint));
  OK(tp_world_advance(world, 0.5, &events, &count));
  CHECK(count == 1 && events[0].kind == TP_EVENT_JOINT_BROKE && events[0].joint == hinge);
  tp_free(events);
  CHECK(tp_world_remove_joint(world, hinge) == TP_ERROR_NOT_FOUND);
  CHECK(tp_world_joints(world, &ids, &count) == TP_OK && count == 0);
  REFUSED(tp_world_init_joint(world, 99, bob, 0, pivot, NULL, &joint), TP_ERROR_ARGUMENT, "tp_joint_kind");
  tp_world_free(world);
}

static void a_press_stalls(void) {
  tp_world *world = world_with_gravity(2, 0, 0);
  add(world, at_2d(box(2, 0.5, 2, 0), -2, 0), body_of(TP_MOBILITY_DRIVEN, -1, 1));
  add(world, at_2d(box(2, 0.5, 0.5, 0), 0, 0), body_of(TP_MOBILITY_FREE, 1, 0));
  add(world, at_2d(box(2, 0.5, 2, 0), 2, 0), body_of(TP_MOBILITY_FIXED, -1, 0));
  double time;
  CHECK(tp_world_advance(world, 5, NULL, NULL) == TP_ERROR_STALLED);
  OK(tp_world_get_time(world, &time));
  NEAR(time, 2, 0.05);
  tp_world_free(world);
}

int main(void) {
  an_impact_conserves();
  a_body_is_edited();
  a_floor_bears_the_weight();
  a_hinge_swings_is_driven_and_breaks();
  a_press_stalls();
}
