import assert from "node:assert/strict";
import { test } from "node:test";

import * as THREE from "three";

import { Scene, Shape, assertNear, batch } from "./support/loaded.js";

const SOLIDS = ["Box", "Sphere", "Cylinder", "Cone", "Capsule", "Icosahedron", "Torus", "TorusKnot", "Extrude"];

for (const name of SOLIDS) {
  test(`a ${name}Geometry is a solid, whose triangles are the faces that three.js finds`, () => {
    const mesh = new THREE.Mesh(new THREE[`${name}Geometry`]().rotateX(0.3).translate(0.1, 0, 0));
    mesh.position.set(1, 2, 3);
    mesh.rotation.set(0.1, 0.2, 0.3);
    mesh.updateMatrixWorld();
    const shape = Shape.mesh(mesh.geometry);
    assert.equal(shape.openEdges, 0);
    let hits = 0;
    for (let x = -1.5; x < 1.5; x += 0.113) {
      const caster = new THREE.Raycaster(new THREE.Vector3(1 + x, 2.07, 9), new THREE.Vector3(0, 0, -1));
      const [theirs] = caster.intersectObject(mesh);
      const ours = shape.at(mesh.matrixWorld).castRay(caster.ray.origin, caster.ray.direction);
      assert.equal(ours?.triangle, theirs?.faceIndex);
      if (ours) assertNear(ours.time, theirs.distance);
      hits += Number(ours !== null);
    }
    assert(hits > 2);
  });
}

test("an open geometry says so, and only what is drawn counts", () => {
  assert.equal(Shape.mesh(new THREE.PlaneGeometry()).openEdges, 4);
  const box = new THREE.BoxGeometry();
  box.setDrawRange(6, 6);
  assertNear(Shape.mesh(box).at().boundingBox().max, [-0.5, 0.5, 0.5]);
});

test("interleaved and normalised attributes are read as three.js reads them", () => {
  const buffer = new THREE.InterleavedBuffer(new Int16Array([9, 0, 0, 0, 9, 32767, 0, 0, 9, 0, -32767, 0]), 4);
  const geometry = new THREE.BufferGeometry().setAttribute(
    "position",
    new THREE.InterleavedBufferAttribute(buffer, 3, 1, true),
  );
  for (const shape of [Shape.mesh(geometry), Shape.convex(geometry)]) {
    const { min, max } = shape.at().boundingBox();
    assertNear([...min, ...max], [0, -1, 0, 1, 0, 0]);
  }
});

test("a position and a quaternion are the same as their matrix, and a scale is refused", () => {
  const object = new THREE.Object3D().translateX(2).rotateZ(1).rotateY(2);
  object.updateMatrix();
  const box = Shape.box(new THREE.Vector3(1, 2, 3));
  assertNear(box.at(object.matrix).boundingBox().max, box.at(object.position, object.quaternion).boundingBox().max);
  assert.throws(() => box.at(object.matrix.scale(new THREE.Vector3(2, 2, 2))), /scale/);
  assert.throws(() => box.at(object.position, object.rotation), /rotation must be a quaternion.*Euler/);
  assert.equal(Shape.polygon([new THREE.Vector2(0, 0), new THREE.Vector2(1, 0), new THREE.Vector2(0, 1)]).dimension, 2);
});

test("the matrices of an InstancedMesh are a batch, and objects are keys", () => {
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
  [0.5, 1, 1.5].forEach((x, at) => instances.setMatrixAt(at, new THREE.Matrix4().makeTranslation(x, 0, 0)));
  const shape = Shape.mesh(instances.geometry);
  assert.deepEqual([...batch.touches(shape.at(), { shape, matrices: instances.instanceMatrix.array })], [1, 1, 0]);
  const scene = new Scene().set(instances, shape.at());
  assert.equal(scene.castRay(new THREE.Vector3(0, 0, 5), new THREE.Vector3(0, 0, -1)).key, instances);
});
