// Shapes, scenes and worlds from files and from JSON.

#include "check.h"

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_shape_is_read(void) {
  tp_shape *shape;
  tp_shape_info info;
  char *warnings;
  OK(tp_shape_read(EXAMPLES "/wedge.obj", 0.1, &shape, &warnings));
  OK(tp_shape_get_info(shape, &info));
  NEAR(info.volume, 12, 1e-12);
  CHECK(strcmp(warnings, "") == 0);
  tp_free(warnings);
  tp_shape_free(shape);

  write_file("öffen.obj", "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n");
  OK(tp_shape_read("öffen.obj", 1, &shape, &warnings));
  CHECK(strstr(warnings, "öffen.obj") && strstr(warnings, "3 open edges"));
  tp_free(warnings);
  tp_shape_free(shape);
}

static void a_bad_file_is_named(void) {
  tp_shape *shape;
  tp_scene *scene;
  tp_world *world;
  write_file("empty.obj", "");
  write_file("broken.obj", "v 0 0 0\nf 1 2 3\n");
  const char *paths[] = {"missing.stl", "empty.obj", "broken.obj"};
  for (int i = 0; i < 3; ++i) {
    REFUSED(tp_shape_read(paths[i], 1, &shape, NULL), TP_ERROR_INPUT, paths[i]);
    REFUSED(tp_scene_read(paths[i], 1, &scene, NULL), TP_ERROR_INPUT, paths[i]);
    REFUSED(tp_world_read(paths[i], &world, NULL), TP_ERROR_INPUT, paths[i]);
  }
  REFUSED(tp_shape_read("\xff.stl", 1, &shape, NULL), TP_ERROR_ARGUMENT, "UTF-8");
}

static void json_reads_files_only_from_a_folder(void) {
  const char *json = "{\"type\": \"mesh\", \"file\": \"wedge.obj\", \"position\": [1, 2, 3]}";
  tp_shape *shape;
  tp_pose pose;
  CHECK(tp_shape_parse(json, 3, NULL, &shape, &pose, NULL) == TP_ERROR_INPUT);
  OK(tp_shape_parse(json, 3, EXAMPLES, &shape, &pose, NULL));
  CHECK(pose.dimension == 3 && pose.position[2] == 3);
  tp_shape_free(shape);
  OK(tp_shape_parse("{\"type\": \"ball\", \"radius\": 1}", 2, NULL, &shape, &pose, NULL));
  CHECK(pose.dimension == 2);
  tp_shape_free(shape);
  REFUSED(tp_shape_parse("{\"type\": \"ball\", \"radios\": 1}", 2, NULL, &shape, &pose, NULL), TP_ERROR_INPUT,
          "radios");
}

static void an_assembly_keeps_its_names(void) {
  write_file("two.obj",
             "o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
             "o right\nv 3 0 0\nv 4 0 0\nv 3 1 0\nv 3 0 1\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n");
  tp_scene *scene;
  tp_id right;
  tp_id_pair pair;
  tp_separation gap;
  OK(tp_scene_read("two.obj", 2, &scene, NULL));
  OK(tp_scene_find(scene, "right", &right));
  OK(tp_scene_clearance(scene, &pair, &gap));
  CHECK(pair.b == right && gap.sub_shapes[1].triangle >= 0);
  NEAR(gap.distance, 4, 1e-12);
  tp_scene_free(scene);

  const char *others[] = {EXAMPLES "/pulley.3mf", EXAMPLES "/nest.dxf"};
  for (int i = 0; i < 2; ++i) {
    OK(tp_scene_read(others[i], 1, &scene, NULL));
    CHECK(tp_scene_clearance(scene, &pair, &gap) == TP_OK && pair.a != 0);
    tp_scene_free(scene);
  }
}

static void a_scene_file_plays(void) {
  tp_world *world;
  tp_id diamond;
  tp_body body;
  uint32_t dimension;
  OK(tp_world_read(EXAMPLES "/diamond-and-square.json", &world, NULL));
  CHECK(tp_world_get_dimension(world, &dimension) == TP_OK && dimension == 2);
  OK(tp_world_advance(world, 3, NULL, NULL));
  OK(tp_world_find(world, "diamond", &diamond));
  CHECK(tp_world_get_body(world, diamond, &body) == TP_OK && body.mass == 3 && body.velocity[0] > 1);
  tp_world_free(world);
  REFUSED(tp_world_parse("{\n\"bodies\": [,]}", NULL, &world, NULL), TP_ERROR_INPUT, "line 2");
}

int main(void) {
  a_shape_is_read();
  a_bad_file_is_named();
  json_reads_files_only_from_a_folder();
  an_assembly_keeps_its_names();
  a_scene_file_plays();
}
