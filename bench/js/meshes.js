// Two scanned meshes beside three-mesh-bvh, with the poses of the Rust benchmark. Both get the same BufferGeometry.

import { readFileSync } from "node:fs";
import path from "node:path";

import { DoubleSide, Matrix4, Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

import { Shape, batch } from "../../js/src/index.js";
import { each, race } from "./race.js";
import { direction, rotation, several, uniform } from "./random.js";

const FILES = ["objects/ycb_mug.obj", "objects/ycb_power_drill.obj"];
const [POSES, GAPS, IMAGE_SIDE] = [200, 8, 96];

function load(file) {
  const { geometry } = new OBJLoader().parse(readFileSync(file, "utf8")).children[0];
  const indexed = mergeVertices(geometry.deleteAttribute("normal").deleteAttribute("uv"), 1e-9).center();
  indexed.computeBoundingSphere();
  return indexed;
}

/** Each of the peer's two kinds of tree, on a copy, since a tree reorders the triangles. */
function withTrees(geometries) {
  const grown = (geometry, options) => Object.assign(geometry, { boundsTree: new MeshBVH(geometry, options) });
  const all = (options) => geometries.map((geometry) => grown(geometry.clone(), options));
  return Object.entries({ "": all({}), ", SAH": all({ strategy: SAH }) });
}

export function raceMeshes(data) {
  const geometries = FILES.map((file) => load(path.join(data, file)));
  const [mug, drill] = geometries.map((geometry) => Shape.mesh(geometry));
  const trees = withTrees(geometries);
  const peers = (call, items, ask) =>
    Object.fromEntries(
      trees.map(([kind, [a, b]]) => [`\`${call}\`${kind}`, each(items, (item) => ask(a.boundsTree, item, b))]),
    );

  const [reach, otherReach] = geometries.map((geometry) => geometry.boundingSphere.radius);
  const position = () => direction().multiplyScalar((reach + otherReach) * uniform(0.3, 0.9));
  const matrices = several(POSES, () => new Matrix4().compose(position(), rotation(), new Vector3(1, 1, 1)));
  const still = mug.at();
  const tolerance = 1e-5 * reach;
  race(
    { "mesh against mesh: verdict": each(matrices, (matrix) => still.touches(drill.at(matrix))) },
    peers("intersectsGeometry", matrices, (tree, matrix, other) => tree.intersectsGeometry(other, matrix)),
  );

  const apart = matrices.filter((matrix) => !still.touches(drill.at(matrix))).slice(0, GAPS);
  race(
    { "mesh against mesh: gap": each(apart, (matrix) => still.clearance(drill.at(matrix)).distance) },
    peers(
      "closestPointToGeometry",
      apart,
      (tree, matrix, other) => tree.closestPointToGeometry(other, matrix, {}, {}).distance,
    ),
    tolerance,
  );

  const aimed = (origin, target) => new Ray(origin, target.sub(origin).normalize());
  const across = (pixel) => reach * (((pixel % IMAGE_SIDE) + 0.5) / IMAGE_SIDE - 0.5) * 2;
  const pixel = (at) => new Vector3(across(at), 0, across(Math.floor(at / IMAGE_SIDE)));
  const kinds = {
    "a camera's rays": (_, at) => aimed(new Vector3(0, -3 * reach, reach), pixel(at)),
    "scattered rays": () => aimed(direction().multiplyScalar(2 * reach), direction().multiplyScalar(uniform(0, reach))),
  };
  for (const [kind, make] of Object.entries(kinds)) {
    const rays = several(IMAGE_SIDE ** 2, make);
    const [origins, directions] = ["origin", "direction"].map(
      (field) => new Float64Array(rays.flatMap((ray) => ray[field].toArray())),
    );
    race(
      {
        [`${kind}, a call each`]: each(rays, (ray) => still.castRay(ray.origin, ray.direction)?.time ?? Infinity),
        [`${kind}, one batch`]: () => batch.castRays(still, origins, directions).time,
      },
      peers("raycastFirst", rays, (tree, ray) => tree.raycastFirst(ray, DoubleSide)?.distance ?? Infinity),
      tolerance,
    );
  }

  const built = (geometry) => {
    const shape = Shape.mesh(geometry);
    shape.free();
    return 0;
  };
  const copies = [geometries[0].clone()];
  race(
    { "building a mesh": each([geometries[0]], built) },
    { "`new MeshBVH`": each(copies, (copy) => (new MeshBVH(copy), 0)) },
    null,
  );
}
