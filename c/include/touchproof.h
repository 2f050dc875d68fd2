// touchproof: exact collision verdicts, and bounces that conserve, in 2D and 3D. MIT OR Apache-2.0.
// cbindgen writes this file from c/src. The manual is docs/c.md.
//
// Errors. A function that returns a tp_status has changed nothing and written no answer unless that is TP_OK, but for a
// batch and tp_world_advance. tp_last_error() then says why. A NULL is an error, unless the argument is called optional
// or is an array of no items. So is a NaN, but for a missing reading in a point cloud or a height field.
//
// Ownership. A handle is yours until you pass it to its tp_*_free. A list or a text that comes through a `T **` is yours
// until you pass it to tp_free; an empty list is NULL. The library keeps no pointer to an argument, so a shape may be
// freed as soon as a scene, world, robot or compound has taken it.
//
// Threads. Any number of threads may use a handle through const pointers. A call that takes it without const must have
// it alone. Nothing runs on another thread unless `threads` asks for it: 1 is the caller's own, and 0 stands for all.
//
// Numbers. A vector or point argument has as many numbers as the dimension, and a list of them is flat. In a struct it
// has three: in 2D, z is zero, and a spin, torque or inertia is the last entry. A spin argument has one number in 2D.
// Text is UTF-8.
//
// Later releases. No struct changes its size or moves a field. A field named `reserved` is their room to grow: it must
// be zero on the way in, and is not to be read on the way out. Enums may gain values.

#ifndef TOUCHPROOF_H
#define TOUCHPROOF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  // Two bodies struck each other.
  TP_EVENT_IMPACT = 0,
  // They began to rest, slide or roll on each other.
  TP_EVENT_CONTACT_BEGAN = 1,
  TP_EVENT_CONTACT_ENDED = 2,
  // `a` is the sensor.
  TP_EVENT_SENSOR_ENTERED = 3,
  TP_EVENT_SENSOR_LEFT = 4,
  // A joint was overloaded, and has been removed.
  TP_EVENT_JOINT_BROKE = 5,
} tp_event_kind;

// What a joint leaves free.
typedef enum {
  // Turning about the axis. The position is the angle, whole turns included.
  TP_JOINT_HINGE = 0,
  // Any turning. The position is the angle between the bodies' axes, so limits make a cone.
  TP_JOINT_BALL = 1,
  // Travel along the axis, which is the position.
  TP_JOINT_SLIDER = 2,
  // Nothing.
  TP_JOINT_WELD = 3,
  // Everything. The position is the distance between the anchors, so limits make a rod or a rope.
  TP_JOINT_DISTANCE = 4,
} tp_joint_kind;

// What moves a body.
typedef enum {
  // Gravity, forces and contacts: a dynamic body.
  TP_MOBILITY_FREE = 0,
  // Nothing: a static one.
  TP_MOBILITY_FIXED = 1,
  // It keeps its velocity and spin, whatever it meets: a kinematic one.
  TP_MOBILITY_DRIVEN = 2,
} tp_mobility;

// How a call ended.
typedef enum {
  TP_OK = 0,
  // A bad pointer, number, length, name or dimension.
  TP_ERROR_ARGUMENT = 1,
  // A scene or a world has nothing of this id or name.
  TP_ERROR_NOT_FOUND = 2,
  // A file or a text could not be read.
  TP_ERROR_INPUT = 3,
  // A world cannot go on, as when a driven body leaves others no room.
  TP_ERROR_STALLED = 4,
  // A fault in the library. If the call was to change a handle, do no more with that than free it.
  TP_ERROR_INTERNAL = 5,
} tp_status;

// A robot with its obstacles and what it holds. A name that it gives is its own: it lasts until the robot is freed, or
// the obstacle or held object of that name is removed.
typedef struct tp_robot tp_robot;

// Many placed shapes in a tree: the broad phase.
typedef struct tp_scene tp_scene;

// A shape. It never changes.
typedef struct tp_shape tp_shape;

// Rigid bodies in motion. It goes from impact to impact, so nothing tunnels.
typedef struct tp_world tp_world;

// Where a shape stands. `{3, {x, y, z}, {0, 0, 0, 1}}` is not turned, and nor is `{2, {x, y}, {1, 0}}`.
typedef struct {
  // 2 or 3.
  uint32_t dimension;
  double position[3];
  // The quaternion x, y, z, w; in 2D the cosine, the sine and two zeros. It need not have unit length.
  double rotation[4];
} tp_pose;

// A shape at a pose of its dimension.
typedef struct {
  const tp_shape *shape;
  tp_pose pose;
} tp_placed;

// What a shape tells of itself.
typedef struct {
  // 2 or 3.
  uint32_t dimension;
  // The edges that leave a mesh open. An open mesh is only its surface.
  size_t open_edges;
  // The bounding radius about its origin.
  double reach;
  // In 2D, the area.
  double volume;
  // The centre of mass, in the shape's frame.
  double center[3];
  // The inertia about that centre for a mass of 1.
  double unit_inertia[3][3];
  uint64_t reserved[4];
} tp_shape_info;

// Where on a shape an answer lies. Each is -1 where the shape has none.
typedef struct {
  // The part of a compound, or the point of a cloud.
  int32_t part;
  int32_t triangle;
} tp_sub_shape;

// How two shapes stand to each other.
typedef struct {
  // The gap, or minus the depth. It is above zero exactly when they do not touch. The depth of concave shapes is a
  // lower bound. Where a query has no pair to measure, it is infinite.
  double distance;
  // The unit direction from the first shape towards the second.
  double normal[3];
  // A world point of each: point_b = point_a + distance * normal.
  double point_a[3];
  double point_b[3];
  tp_sub_shape sub_shapes[2];
  uint64_t reserved[2];
} tp_separation;

// A box along the world's axes.
typedef struct {
  double min[3];
  double max[3];
} tp_bounds;

// What two shapes share.
typedef struct {
  // In 2D, the area. It is zero where they do not overlap.
  double volume;
  tp_bounds bounds;
  uint64_t reserved[4];
} tp_shared_region;

// A corner of the surface around a shared region.
typedef struct {
  // The corners of a facet follow each other, and have its number. In 2D a facet is an edge.
  size_t facet;
  double point[3];
} tp_facet_corner;

// One axis of the separating axis test.
typedef struct {
  double direction[3];
  // The lowest and the highest point of each shape along it.
  double shadow_a[2];
  double shadow_b[2];
  // Whether the shadows are apart, exactly.
  bool separates;
  uint64_t reserved[2];
} tp_axis;

// A steady motion of a shape's origin, and a spin about it.
typedef struct {
  double velocity[3];
  double spin[3];
} tp_motion;

// The terms of a cast. Start from zeros.
typedef struct {
  // That of the first shape, or of the probe.
  tp_motion motion;
  // That of the second shape. A cast into a scene or a world needs zeros here.
  tp_motion other_motion;
  // The latest time of a hit.
  double duration;
  // The gap at which it stops.
  double margin;
  // Whether a shape that starts in contact may slide or leave.
  bool sliding;
  uint64_t reserved[2];
} tp_cast;

// Names a shape of a scene, or a body or a joint of a world. Once that is removed, it is refused. Zero is no id.
typedef uint64_t tp_id;

// Where a ray or a cast first meets something.
typedef struct {
  bool found;
  // No later than the true time. It is zero for a start in contact, and infinite for a miss.
  double time;
  double point[3];
  // For a ray, out of the shape. For a cast, from the first shape towards the second.
  double normal[3];
  // What was hit, in a scene or a world.
  tp_id id;
  // The second is that of what was hit.
  tp_sub_shape sub_shapes[2];
  uint64_t reserved[2];
} tp_hit;

// The point of a surface that is nearest to a given one.
typedef struct {
  // How far outside the given point is, or minus how far inside.
  double distance;
  double point[3];
  // The unit direction out of the shape.
  double normal[3];
  tp_sub_shape sub_shape;
  uint64_t reserved[2];
} tp_nearest_point;

// The points origin + time * direction, for times from 0 to max_time, which may be INFINITY.
typedef struct {
  double origin[3];
  double direction[3];
  double max_time;
} tp_ray;

// The pairs of a batch. Start from zeros. Each answer is that of the single query, whatever the threads.
// A message names the first bad row, and leaves the answers unfit for use.
typedef struct {
  const tp_placed *a;
  size_t a_count;
  // The two counts are equal, or one of them is 1, and that shape is in every pair.
  const tp_placed *b;
  size_t b_count;
  size_t threads;
  uint64_t reserved[2];
} tp_pairs;

// Two things meet when each is a member of a group that the other meets. The default has every bit of both.
typedef struct {
  uint32_t member_of;
  uint32_t meets;
} tp_groups;

// Two shapes of a scene, the one with the lower 32 bits of id first.
typedef struct {
  tp_id a;
  tp_id b;
} tp_id_pair;

// Where a package that `package://` names is.
typedef struct {
  const char *name;
  const char *folder;
} tp_package;

// A joint that stays at a value, and is no part of a configuration.
typedef struct {
  const char *name;
  double value;
} tp_locked_joint;

// How a robot is read. Start from zeros; every pointer is optional.
typedef struct {
  // The SRDF: a path for tp_robot_read, and the text itself for tp_robot_parse.
  const char *srdf;
  const tp_package *packages;
  size_t package_count;
  const tp_locked_joint *locked;
  size_t locked_count;
  // Whether each mesh stands for its convex hull, which is quicker to check and never smaller.
  bool hulls;
  // Whether the SRDF's planar or floating virtual joint moves the robot, with the first values of a configuration.
  bool virtual_joint;
  uint64_t reserved[8];
} tp_robot_options;

// One value of a configuration.
typedef struct {
  const char *name;
  // Its limits, infinite where the URDF sets none. No query enforces them.
  double lower;
  double upper;
  uint64_t reserved[4];
} tp_robot_joint;

// A link or held object, then the link, held object or obstacle that it meets.
typedef struct {
  const char *a;
  const char *b;
} tp_name_pair;

// A pair within a margin.
typedef struct {
  tp_name_pair names;
  // Whether the second is the robot's own, and no obstacle.
  bool is_self;
  tp_separation separation;
  uint64_t reserved[2];
} tp_near_pair;

// Where a path first collides.
typedef struct {
  bool found;
  // The waypoint that the motion starts from.
  size_t segment;
  // The share of that motion which is certainly free.
  double fraction;
  tp_name_pair names;
  uint64_t reserved[4];
} tp_path_hit;

// Where a link stands.
typedef struct {
  const char *name;
  tp_pose pose;
} tp_link_pose;

// A world's laws. Start from tp_world_default_settings.
typedef struct {
  double gravity[3];
  // Those of a contact in which neither body has its own.
  double restitution;
  double friction;
  double rolling_friction;
  double spinning_friction;
  // About the share of its energy by which a mechanism may stray. It sets the steps.
  double accuracy;
  // For separate islands. Any but 1 starts a pool that stays, and that a forked process does not have.
  size_t threads;
  uint64_t reserved[8];
} tp_world_settings;

// Something that happened. What does not apply to its kind is zero.
typedef struct {
  // A tp_event_kind. Pass over one that you do not know.
  uint32_t kind;
  double time;
  // The bodies, which may have been removed since.
  tp_id a;
  tp_id b;
  tp_id joint;
  // An impact's centre of pressure, its normal from `a` towards `b`, and the momentum that went from `a` to `b`.
  double point[3];
  double normal[3];
  double impulse[3];
  uint64_t reserved[4];
} tp_event;

// The three conserved quantities.
typedef struct {
  // Kinetic energy, and that of height under gravity.
  double energy;
  double momentum[3];
  // About the world's origin.
  double angular_momentum[3];
} tp_totals;

// A world's books. docs/world.md explains each entry.
typedef struct {
  // What the free bodies have, and what they had when the world first advanced.
  tp_totals now;
  tp_totals start;
  // What each source has given since.
  tp_totals edits;
  tp_totals gravity;
  tp_totals fixed;
  tp_totals drivers;
  tp_totals solver;
  // What no entry accounts for. It stays at round-off.
  tp_totals imbalance;
  double kinetic_energy;
  double restitution_loss;
  double friction_loss;
  double rolling_loss;
  double damping_loss;
  double joint_loss;
  double motor_work;
  double spring_work;
  uint64_t collisions;
  uint64_t reserved[16];
} tp_ledger;

// What a body has beside its shape and pose. Start from tp_body_default_settings.
typedef struct {
  // Optional. Messages call it so.
  const char *name;
  // A tp_mobility.
  uint32_t mobility;
  // Whether it only reports what enters and leaves it.
  bool sensor;
  bool rotation_locked;
  // Whether `inertia` and `center_of_mass` take the place of a uniform body's.
  bool has_inertia;
  bool has_center_of_mass;
  tp_groups groups;
  // That of its centre of mass.
  double velocity[3];
  double spin[3];
  // Both are constant, in the world's axes.
  double force[3];
  double torque[3];
  // At -1, it follows from the density.
  double mass;
  double density;
  // Both are in the shape's frame.
  double inertia[3][3];
  double center_of_mass[3];
  // At -1, each of these four is left to the other body or the world.
  double restitution;
  double friction;
  double rolling_friction;
  double spinning_friction;
  // The rates at which its velocity and its spin decay.
  double linear_damping;
  double angular_damping;
  // Makes it a conveyor, in the shape's axes.
  double surface_velocity[3];
  // Unless it is zero, a fixed or driven body stops only what comes from this side, in the shape's axes.
  double one_way[3];
  uint64_t reserved[16];
} tp_body_settings;

// A body as it stands now.
typedef struct {
  tp_pose pose;
  // That of its centre of mass.
  double velocity[3];
  double spin[3];
  // Its centre of mass, in the world.
  double center[3];
  // Zero unless it is free.
  double mass;
  // A tp_mobility.
  uint32_t mobility;
  bool is_asleep;
  uint64_t reserved[8];
} tp_body;

// A joint. Start from tp_world_init_joint or tp_world_get_joint. Points and axes are in the world, as the bodies stand.
// Positions, speeds and forces are those of `a` against `b`.
typedef struct {
  // A tp_joint_kind.
  uint32_t kind;
  // Whether its two bodies still collide with each other.
  bool collide;
  tp_id a;
  // Zero for the world.
  tp_id b;
  // On `a`, and on `b`.
  double anchors[2][3];
  // In 2D only a slider has them.
  double axes[2][3];
  // The angle, travel or distance now.
  double position;
  // The least and the greatest position. Either may be infinite.
  double limits[2];
  double motor_speed;
  // The motor's greatest force. At zero there is no motor.
  double motor_force;
  // The force of dry friction.
  double friction;
  // A spring and a damper, and the position at which the spring is slack.
  double stiffness;
  double damping;
  double rest;
  // It breaks above either.
  double break_force;
  double break_torque;
  // What it put on `a` in the latest step. Setting them does nothing.
  double force[3];
  double torque[3];
  uint64_t reserved[16];
} tp_joint;

// The bodies that a query sees. Start from zeros, which is all but sensors, as is no filter.
typedef struct {
  // Optional: the groups of the probe or the ray.
  const tp_groups *groups;
  const tp_id *excluded;
  size_t excluded_count;
  // Whether sensors count.
  bool sensors;
  uint64_t reserved[4];
} tp_filter;

// A point of lasting contact.
typedef struct {
  tp_id other;
  double point[3];
  // From the other body towards this one.
  double normal[3];
  // That of the other body on this one, friction included.
  double force[3];
  uint64_t reserved[4];
} tp_contact;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest failed call failed. It is never NULL, and lasts until the thread's next failure.
const char *tp_last_error(void);

// The library's version, such as "0.1.0".
const char *tp_version(void);

// Frees a list or a text that the library gave. Like every function that frees, it passes over NULL.
void tp_free(void *list);

// A pose in 2D, turned anticlockwise by an angle in radians.
tp_status tp_pose_planar(double x, double y, double angle, tp_pose *pose);

// From a homogeneous matrix by columns, as Eigen and OpenGL keep it: 9 numbers in 2D, and 16 in 3D.
// One that scales, shears or mirrors by more than 1e-5 is refused.
tp_status tp_pose_from_matrix(uint32_t dimension, const double *matrix, tp_pose *pose);

// The reverse.
tp_status tp_pose_to_matrix(const tp_pose *pose, double *matrix);

// First `inner`, then `outer`. The product may take the place of either.
tp_status tp_pose_compose(const tp_pose *outer, const tp_pose *inner, tp_pose *product);

// The pose that undoes one.
tp_status tp_pose_inverse(const tp_pose *pose, tp_pose *inverse);

// A ball, or a disc, about the origin.
tp_status tp_shape_ball(uint32_t dimension, double radius, tp_shape **shape);

// A box about the origin.
tp_status tp_shape_box(uint32_t dimension, const double *half_extents, tp_shape **shape);

// What lies within a radius of the segment from `a` to `b`.
tp_status tp_shape_capsule(uint32_t dimension, const double *a, const double *b, double radius, tp_shape **shape);

// An ellipsoid, or an ellipse, about the origin.
tp_status tp_shape_ellipsoid(uint32_t dimension, const double *radii, tp_shape **shape);

// A cylinder about the origin, along z.
tp_status tp_shape_cylinder(double half_height, double radius, tp_shape **shape);

// A cone with its apex at z = half_height, and its base at z = -half_height.
tp_status tp_shape_cone(double half_height, double radius, tp_shape **shape);

// What lies behind the plane through the origin with this outward normal.
tp_status tp_shape_half_space(uint32_t dimension, const double *normal, tp_shape **shape);

// The convex hull of `count` points.
tp_status tp_shape_convex(uint32_t dimension, const double *points, size_t count, tp_shape **shape);

// A polygon. `points` has one ring after another, the outline and then its holes, and `ring_sizes` their counts.
tp_status tp_shape_polygon(const double *points, const size_t *ring_sizes, size_t ring_count, tp_shape **shape);

// A mesh, with three indices for each triangle. Where it is closed, it is the solid within.
tp_status tp_shape_mesh(const double *vertices,
                        size_t vertex_count,
                        const uint32_t *triangles,
                        size_t triangle_count,
                        tp_shape **shape);

// A ball about each of `count` points. One with a NaN is a missing reading, and the others keep their numbers.
tp_status tp_shape_point_cloud(uint32_t dimension, const double *points, size_t count, double radius, tp_shape **shape);

// The solid under a grid of heights, which come row by row. `spacing` is that of the columns along x, then that of the
// rows along y. A NaN makes a hole. `base` is optional: the z at which the solid ends.
tp_status tp_shape_height_field(const double *heights,
                                size_t rows,
                                size_t columns,
                                const double *spacing,
                                const double *base,
                                tp_shape **shape);

// Cubes on a grid, with three indices for each. Along each axis, cell i reaches from i * size to (i + 1) * size.
tp_status tp_shape_voxels(const int32_t *cells, size_t count, double size, tp_shape **shape);

// The union of placed shapes.
tp_status tp_shape_compound(const tp_placed *parts, size_t count, tp_shape **shape);

// A ball, capsule, box or hull, widened by a radius.
tp_status tp_shape_rounded(const tp_shape *core, double radius, tp_shape **shape);

// Its dimension and its mass properties, which take time on a large mesh.
tp_status tp_shape_get_info(const tp_shape *shape, tp_shape_info *info);

void tp_shape_free(tp_shape *shape);

// All of a mesh or outline file as one shape, with its lengths times `scale`. The extension tells the format.
// `warnings` is optional. It gets a line for each thing that was left out or is in doubt.
tp_status tp_shape_read(const char *path, double scale, tp_shape **shape, char **warnings);

// A shape of the scene format, which also has every option for reading a file, and where it stands.
// `dimension` is that of a shape which does not tell its own. The files that it names start at `folder`, which is
// optional: without it, none is read. `warnings` is optional.
tp_status tp_shape_parse(const char *json,
                         uint32_t dimension,
                         const char *folder,
                         tp_shape **shape,
                         tp_pose *pose,
                         char **warnings);

// A scene of the parts of an assembly or a nest, each under its name. Otherwise as tp_shape_read.
tp_status tp_scene_read(const char *path, double scale, tp_scene **scene, char **warnings);

// The world of a scene file, on one thread. Its bodies and joints are listed in the file's order.
// `warnings` is optional.
tp_status tp_world_read(const char *path, tp_world **world, char **warnings);

// The same from text. `folder` is as for tp_shape_parse.
tp_status tp_world_parse(const char *json, const char *folder, tp_world **world, char **warnings);

// Whether they share a point. It is exact, but for a cylinder, cone or ellipsoid within 1e-9 of size of tangency.
tp_status tp_pair_touches(const tp_placed *a, const tp_placed *b, bool *verdict);

// Whether their gap is at most `distance`, as exactly.
tp_status tp_pair_within(const tp_placed *a, const tp_placed *b, double distance, bool *verdict);

// Whether their interiors meet. Parts that only mate touch, and do not overlap.
tp_status tp_pair_overlaps(const tp_placed *a, const tp_placed *b, bool *verdict);

// Whether all of `b` lies within `a`.
tp_status tp_pair_covers(const tp_placed *a, const tp_placed *b, bool *verdict);

// Their signed distance.
tp_status tp_pair_separation(const tp_placed *a, const tp_placed *b, tp_separation *separation);

// The same where they are apart. Where they touch it spends nothing on a depth, and the distance and vectors are zero.
tp_status tp_pair_clearance(const tp_placed *a, const tp_placed *b, tp_separation *separation);

// Their contact manifold: the points of contact with a gap of at most `margin`.
tp_status tp_pair_patch(const tp_placed *a, const tp_placed *b, double margin, tp_separation **points, size_t *count);

// The volume that they share, and where it is.
tp_status tp_pair_shared_region(const tp_placed *a, const tp_placed *b, tp_shared_region *region);

// The surface around that volume, to draw it.
tp_status tp_pair_shared_boundary(const tp_placed *a, const tp_placed *b, tp_facet_corner **corners, size_t *count);

// Every axis of that test. The list is empty for shapes that have none, such as curved or concave ones.
tp_status tp_pair_axes(const tp_placed *a, const tp_placed *b, tp_axis **axes, size_t *count);

// Their first contact while they move. None is missed, however thin or fast they are.
tp_status tp_pair_time_of_impact(const tp_placed *a, const tp_placed *b, const tp_cast *cast, tp_hit *hit);

// A proof of the verdict, as the JSON that an answer of `touchproof query` has. It is `null` where there is none.
tp_status tp_pair_proof(const tp_placed *a, const tp_placed *b, char **json);

// Checks such a proof in exact arithmetic, and gives the verdict that it proves. One that fails is TP_ERROR_ARGUMENT.
tp_status tp_pair_check_proof(const tp_placed *a, const tp_placed *b, const char *json, bool *touches);

// Whether a shape holds a world point, exactly.
tp_status tp_placed_contains(const tp_placed *placed, const double *point, bool *verdict);

// The point of its surface that is nearest to a world point.
tp_status tp_placed_nearest_point(const tp_placed *placed, const double *point, tp_nearest_point *nearest);

// Where a ray first meets it.
tp_status tp_placed_cast_ray(const tp_placed *placed, const tp_ray *ray, tp_hit *hit);

// The box around it.
tp_status tp_placed_bounding_box(const tp_placed *placed, tp_bounds *bounds);

// tp_pair_touches for each pair, on SIMD lanes. All have one dimension.
tp_status tp_batch_touches(const tp_pairs *pairs, bool *answers);

tp_status tp_batch_within(const tp_pairs *pairs, double distance, bool *answers);

tp_status tp_batch_overlaps(const tp_pairs *pairs, bool *answers);

tp_status tp_batch_covers(const tp_pairs *pairs, bool *answers);

tp_status tp_batch_separation(const tp_pairs *pairs, tp_separation *answers);

tp_status tp_batch_clearance(const tp_pairs *pairs, tp_separation *answers);

tp_status tp_batch_shared_region(const tp_pairs *pairs, tp_shared_region *answers);

// There is a cast for each pair.
tp_status tp_batch_time_of_impact(const tp_pairs *pairs, const tp_cast *casts, tp_hit *answers);

// tp_placed_contains for `count` points.
tp_status tp_batch_contains(const tp_placed *placed, const double *points, size_t count, size_t threads, bool *answers);

tp_status tp_batch_nearest_point(const tp_placed *placed,
                                 const double *points,
                                 size_t count,
                                 size_t threads,
                                 tp_nearest_point *answers);

// Keep rays from one origin together, as a lidar gives them. They then go through a mesh as packets.
tp_status tp_batch_cast_ray(const tp_placed *placed, const tp_ray *rays, size_t count, size_t threads, tp_hit *answers);

tp_status tp_scene_new(uint32_t dimension, tp_scene **scene);

// The copy has the same ids, and shares the shapes' geometry.
tp_status tp_scene_clone(const tp_scene *scene, tp_scene **copy);

void tp_scene_free(tp_scene *scene);

// `name` is optional, and must be new. `id` is optional.
tp_status tp_scene_add(tp_scene *scene, const tp_placed *placed, const char *name, tp_id *id);

tp_status tp_scene_remove(tp_scene *scene, tp_id id);

// Every shape.
tp_status tp_scene_shapes(const tp_scene *scene, tp_id **ids, size_t *count);

// The shape of this name.
tp_status tp_scene_find(const tp_scene *scene, const char *name, tp_id *id);

// A shape's name, or "".
tp_status tp_scene_get_name(const tp_scene *scene, tp_id id, char **name);

// A new handle to a shape, for questions about one pair.
tp_status tp_scene_get_shape(const tp_scene *scene, tp_id id, tp_shape **shape);

tp_status tp_scene_get_pose(const tp_scene *scene, tp_id id, tp_pose *pose);

tp_status tp_scene_set_pose(tp_scene *scene, tp_id id, const tp_pose *pose);

// Moves `count` shapes, and mends the tree once. It is the quicker way where most of them move.
tp_status tp_scene_set_poses(tp_scene *scene, const tp_id *ids, const tp_pose *poses, size_t count);

tp_status tp_scene_set_groups(tp_scene *scene, tp_id id, tp_groups groups);

// Leaves a pair out of every query, or takes it in again.
tp_status tp_scene_set_ignored(tp_scene *scene, tp_id a, tp_id b, bool ignored);

// The pairs with a gap of at most `distance`. At zero, they are those that touch.
tp_status tp_scene_pairs_within(const tp_scene *scene, double distance, tp_id_pair **pairs, size_t *count);

// One such pair, or zeros.
tp_status tp_scene_any_pair_within(const tp_scene *scene, double distance, tp_id_pair *pair);

// The pairs whose interiors meet.
tp_status tp_scene_overlapping_pairs(const tp_scene *scene, tp_id_pair **pairs, size_t *count);

// The closest pair, or zeros where there is none.
tp_status tp_scene_clearance(const tp_scene *scene, tp_id_pair *pair, tp_separation *separation);

// The shapes within a distance of a probe. `groups` are the probe's, and optional.
tp_status tp_scene_shapes_within(const tp_scene *scene,
                                 const tp_placed *probe,
                                 double distance,
                                 const tp_groups *groups,
                                 tp_id **ids,
                                 size_t *count);

// The first shape on each of `count` rays, as a batch. `groups` is optional.
tp_status tp_scene_cast_rays(const tp_scene *scene,
                             const tp_ray *rays,
                             size_t count,
                             const tp_groups *groups,
                             size_t threads,
                             tp_hit *hits);

// The first shape that a moving probe meets. `groups` is optional.
tp_status tp_scene_cast_shape(const tp_scene *scene,
                              const tp_placed *probe,
                              const tp_cast *cast,
                              const tp_groups *groups,
                              tp_hit *hit);

// From a URDF file. `options` and `warnings` are optional.
tp_status tp_robot_read(const char *path, const tp_robot_options *options, tp_robot **robot, char **warnings);

// From the text of a URDF, such as ROS's robot_description. The paths of its meshes start at `folder`.
tp_status tp_robot_parse(const char *urdf,
                         const char *folder,
                         const tp_robot_options *options,
                         tp_robot **robot,
                         char **warnings);

// The copy shares the geometry.
tp_status tp_robot_clone(const tp_robot *robot, tp_robot **copy);

void tp_robot_free(tp_robot *robot);

// The values of a configuration, in order. Fixed, mimic and locked joints have none.
tp_status tp_robot_joints(const tp_robot *robot, tp_robot_joint **joints, size_t *count);

// The pairs of links and held objects that are checked against each other.
tp_status tp_robot_self_pairs(const tp_robot *robot, tp_name_pair **pairs, size_t *count);

// A new handle to the geometry of a link in the link's frame, or of a held object or an obstacle in its own.
tp_status tp_robot_get_shape(const tp_robot *robot, const char *name, tp_shape **shape);

// Moves the root link, and all the robot with it.
tp_status tp_robot_set_base(tp_robot *robot, const tp_pose *pose);

// Stands a shape in the world, under a new name.
tp_status tp_robot_add_obstacle(tp_robot *robot, const char *name, const tp_placed *placed);

tp_status tp_robot_move_obstacle(tp_robot *robot, const char *name, const tp_pose *pose);

// Fixes a shape to a link, at a pose in the link's frame. Ignore the fingers that grip it.
tp_status tp_robot_hold(tp_robot *robot, const char *name, const tp_placed *placed, const char *link);

// Takes away an obstacle or a held object.
tp_status tp_robot_remove(tp_robot *robot, const char *name);

// Sets whether two links, held objects or obstacles take no notice of each other, whatever the SRDF says.
tp_status tp_robot_set_ignored(tp_robot *robot, const char *a, const char *b, bool ignored);

// How near an obstacle counts as a collision. It starts at zero.
tp_status tp_robot_set_padding(tp_robot *robot, double padding);

// The same for its own links and what it holds.
tp_status tp_robot_set_self_padding(tp_robot *robot, double padding);

// A motion that comes this near to a collision may be said to collide. It starts at 1e-5.
tp_status tp_robot_set_motion_tolerance(tp_robot *robot, double tolerance);

// Whether any pair touches, or is within its padding. Here and below, a configuration `q` has `joint_count` values.
tp_status tp_robot_collides(const tp_robot *robot, const double *q, size_t joint_count, bool *verdict);

// The same for `count` configurations, one after another, as a batch on SIMD lanes.
tp_status tp_robot_collides_each(const tp_robot *robot,
                                 const double *q,
                                 size_t joint_count,
                                 size_t count,
                                 size_t threads,
                                 bool *verdicts);

// Every pair that collides, sorted.
tp_status tp_robot_colliding_pairs(const tp_robot *robot,
                                   const double *q,
                                   size_t joint_count,
                                   tp_name_pair **pairs,
                                   size_t *count);

// The pair with the smallest gap or, if any touch, one of those with its depth. Padding plays no part.
// Where there is no pair to check, both names are NULL.
tp_status tp_robot_clearance(const tp_robot *robot,
                             const double *q,
                             size_t joint_count,
                             tp_name_pair *pair,
                             tp_separation *separation);

// Every pair with an obstacle within `margin`, and every pair of its own within `self_margin`. A margin of -1 leaves
// its kind out. `gradients` has a row for each pair: the derivative of its distance by each value of the configuration.
tp_status tp_robot_near_pairs(const tp_robot *robot,
                              const double *q,
                              size_t joint_count,
                              double margin,
                              double self_margin,
                              tp_near_pair **pairs,
                              double **gradients,
                              size_t *count);

// Whether it collides anywhere on the straight line between two configurations. False is certain: nothing is missed
// between samples. Angles are not wrapped, so from 3 to -3 passes through zero.
tp_status tp_robot_motion_collides(const tp_robot *robot,
                                   const double *start,
                                   const double *end,
                                   size_t joint_count,
                                   bool *verdict);

// The first hit on the straight motions through `count` waypoints.
tp_status tp_robot_first_hit(const tp_robot *robot,
                             const double *waypoints,
                             size_t joint_count,
                             size_t count,
                             tp_path_hit *hit);

// Sets to NaN each of a sensor's `count` points that is within `margin` of a link or a held object, so that the robot
// does not meet its own image in a point cloud. The points are in the frame of `sensor`.
tp_status tp_robot_remove_own_points(const tp_robot *robot,
                                     const double *q,
                                     size_t joint_count,
                                     const tp_pose *sensor,
                                     double margin,
                                     double *points,
                                     size_t count);

// Every link, the root first.
tp_status tp_robot_link_poses(const tp_robot *robot,
                              const double *q,
                              size_t joint_count,
                              tp_link_pose **links,
                              size_t *count);

// Elastic, without gravity or friction, on one thread.
tp_world_settings tp_world_default_settings(void);

tp_status tp_world_new(uint32_t dimension, const tp_world_settings *settings, tp_world **world);

// The copy has the same ids, and goes on to the same bits. So it is also a saved state to roll back to.
tp_status tp_world_clone(const tp_world *world, tp_world **copy);

void tp_world_free(tp_world *world);

tp_status tp_world_get_settings(const tp_world *world, tp_world_settings *settings);

tp_status tp_world_set_settings(tp_world *world, const tp_world_settings *settings);

// 2 or 3.
tp_status tp_world_get_dimension(const tp_world *world, uint32_t *dimension);

// What its clock shows.
tp_status tp_world_get_time(const tp_world *world, double *time);

// Moves on by a duration. `events` is optional, and with it `count`: they get what happened, in order.
// After TP_ERROR_STALLED the world stands where it stopped, and the next call that succeeds has the events so far.
tp_status tp_world_advance(tp_world *world, double duration, tp_event **events, size_t *count);

tp_status tp_world_get_ledger(const tp_world *world, tp_ledger *ledger);

// A free body at rest, of density 1.
tp_body_settings tp_body_default_settings(void);

// `id` is optional.
tp_status tp_world_add(tp_world *world, const tp_placed *placed, const tp_body_settings *settings, tp_id *id);

// Takes a body out, with its joints.
tp_status tp_world_remove(tp_world *world, tp_id id);

// Every body.
tp_status tp_world_bodies(const tp_world *world, tp_id **ids, size_t *count);

// The first body of this name. It looks at each in turn, so keep the id.
tp_status tp_world_find(const tp_world *world, const char *name, tp_id *id);

// A body's name, or "".
tp_status tp_world_get_name(const tp_world *world, tp_id id, char **name);

// A new handle to a body's shape.
tp_status tp_world_get_shape(const tp_world *world, tp_id id, tp_shape **shape);

tp_status tp_world_get_body(const tp_world *world, tp_id id, tp_body *body);

// Puts a body somewhere at once, with no sweep.
tp_status tp_world_set_pose(tp_world *world, tp_id id, const tp_pose *pose);

// Each of the two is optional, and otherwise stays as it is.
tp_status tp_world_set_velocity(tp_world *world, tp_id id, const double *velocity, const double *spin);

// The same for its constant force and torque.
tp_status tp_world_set_force(tp_world *world, tp_id id, const double *force, const double *torque);

// Strikes a body at a world point.
tp_status tp_world_apply_impulse(tp_world *world, tp_id id, const double *impulse, const double *point);

// Fills in a joint, to be adjusted and then added. `b` is zero for the world. `anchor_b` is optional, and otherwise the
// same point. The axes start along z, or y in 2D. A distance joint starts as a rod of the anchors' distance.
tp_status tp_world_init_joint(const tp_world *world,
                              uint32_t kind,
                              tp_id a,
                              tp_id b,
                              const double *anchor_a,
                              const double *anchor_b,
                              tp_joint *joint);

// `id` is optional.
tp_status tp_world_add_joint(tp_world *world, const tp_joint *joint, tp_id *id);

// A joint as it stands now. One that broke, or lost a body, is not found.
tp_status tp_world_get_joint(const tp_world *world, tp_id id, tp_joint *joint);

// To change a joint, as when steering a motor, get it, adjust it, and set it.
tp_status tp_world_set_joint(tp_world *world, tp_id id, const tp_joint *joint);

tp_status tp_world_remove_joint(tp_world *world, tp_id id);

// Every joint.
tp_status tp_world_joints(const tp_world *world, tp_id **ids, size_t *count);

// The bodies within a distance of a probe. Here and below, `filter` is optional.
tp_status tp_world_bodies_within(const tp_world *world,
                                 const tp_placed *probe,
                                 double distance,
                                 const tp_filter *filter,
                                 tp_id **ids,
                                 size_t *count);

// The first body on each of `count` rays, as a batch.
tp_status tp_world_cast_rays(const tp_world *world,
                             const tp_ray *rays,
                             size_t count,
                             const tp_filter *filter,
                             size_t threads,
                             tp_hit *hits);

// The first body that a moving probe meets, as the bodies stand now.
tp_status tp_world_cast_shape(const tp_world *world,
                              const tp_placed *probe,
                              const tp_cast *cast,
                              const tp_filter *filter,
                              tp_hit *hit);

// What a body rests, slides or rolls on.
tp_status tp_world_contacts(const tp_world *world, tp_id id, tp_contact **contacts, size_t *count);

#ifdef __cplusplus
} // extern "C"
#endif // __cplusplus

#endif /* TOUCHPROOF_H */
