// Finds a surface's smooth normals and sharp edges. It works on flat arrays, in linear time, as scans are large.

/** Faces that meet at less than about 35 degrees are shaded as one curved surface. Sharper edges get a line. */
const SMOOTH = 0.82;

/**
 * Three numbers for each face: its unit normal, or zero if it has no area. And the angle at each of its corners.
 * @param {number[][]} vertices
 * @param {number[][]} triangles
 */
function measure(vertices, triangles) {
  const [normals, angles] = [new Float32Array(3 * triangles.length), new Float32Array(3 * triangles.length)];
  triangles.forEach((corners, face) => {
    for (let at = 0; at < 3; at++) {
      const a = vertices[corners[at]],
        b = vertices[corners[(at + 1) % 3]],
        c = vertices[corners[(at + 2) % 3]];
      const ux = b[0] - a[0],
        uy = b[1] - a[1],
        uz = b[2] - a[2];
      const vx = c[0] - a[0],
        vy = c[1] - a[1],
        vz = c[2] - a[2];
      const across = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      const area = Math.hypot(across[0], across[1], across[2]);
      normals[3 * face + at] = area > 0 ? across[at] / area : 0;
      angles[3 * face + at] = Math.atan2(area, ux * vx + uy * vy + uz * vz);
    }
  });
  return { normals, angles };
}

/**
 * @param {number[][]} vertices
 * @param {number[][]} triangles
 * @returns {{faces: Float32Array, edges: number[]}} Each corner's position and normal, and pairs of vertices.
 */
export function shade(vertices, triangles) {
  const { normals, angles } = measure(vertices, triangles);
  /** A face with no area goes with any other. */
  const isSmooth = (/** @type {number} */ a, /** @type {number} */ b) => {
    let cosine = 0;
    for (let axis = 0; axis < 3; axis++) cosine += normals[3 * a + axis] * normals[3 * b + axis];
    return cosine > SMOOTH || isEmpty(a) || isEmpty(b);
  };
  const isEmpty = (/** @type {number} */ face) =>
    !(normals[3 * face] || normals[3 * face + 1] || normals[3 * face + 2]);

  // The corners at a vertex fall into groups that face alike. Each group is known by its first corner.
  /** @type {number[][]} */
  const groupsAt = vertices.map(() => []);
  const [groups, sums] = [new Uint32Array(angles.length), new Float32Array(3 * angles.length)];
  /** @type {Map<number, number>} The face of each edge that has been met only once. */
  const unpaired = new Map();
  /** @type {number[]} */
  const edges = [];
  for (let corner = 0; corner < angles.length; corner++) {
    const face = Math.floor(corner / 3);
    const from = triangles[face][corner % 3],
      to = triangles[face][(corner + 1) % 3];
    const group = (groups[corner] = groupsAt[from].find((first) => isSmooth(face, Math.floor(first / 3))) ?? corner);
    if (group === corner && !isEmpty(face)) groupsAt[from].push(corner);
    for (let axis = 0; axis < 3; axis++) sums[3 * group + axis] += angles[corner] * normals[3 * face + axis];

    const edge = Math.min(from, to) * vertices.length + Math.max(from, to);
    const neighbour = unpaired.get(edge);
    if (neighbour === undefined) unpaired.set(edge, face);
    else if (unpaired.delete(edge) && !isSmooth(face, neighbour)) edges.push(from, to);
  }
  for (const edge of unpaired.keys()) edges.push(Math.floor(edge / vertices.length), edge % vertices.length);

  const faces = new Float32Array(6 * angles.length);
  groups.forEach((group, corner) => {
    const size = Math.hypot(sums[3 * group], sums[3 * group + 1], sums[3 * group + 2]) || 1;
    faces.set(vertices[triangles[Math.floor(corner / 3)][corner % 3]], 6 * corner);
    for (let axis = 0; axis < 3; axis++) faces[6 * corner + 3 + axis] = sums[3 * group + axis] / size;
  });
  return { faces, edges };
}
