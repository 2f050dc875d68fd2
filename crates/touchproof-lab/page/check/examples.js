// What the check view shows before it has files of the user's.

/** @import { Attachment, Point } from "../protocol.js" */

/** @type {(name: string, text: string) => Attachment} */
const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });
/** @type {(name: string, bodies: object[]) => Attachment} */
const scene = (name, bodies) => file(name, JSON.stringify({ bodies }));
/** @type {(half_extents: Point, position: Point, name?: string) => object} */
const box = (half_extents, position, name) => ({ name, type: "box", half_extents, position });

const DRIVE = [
  box([45, 30, 3], [0, 0, -3], "base"),
  { name: "bracket", type: "compound", parts: [box([16, 16, 2], [-20, 0, 2]), box([2, 16, 20], [-34, 0, 20])] },
  box([16, 12, 12], [-17.5, 0, 18], "motor"),
  { name: "shaft", type: "capsule", a: [2, 0, 18], b: [30, 0, 18], radius: 2.5 },
  { ...box([3, 9, 14], [26, 7, 15], "guard"), degrees: 20, axis: [0, 0, 1] },
  box([7, 5, 4], [4, -22, 4.5], "switch"),
];

/** @type {(name: string, z: number, geometry: string) => string} */
const link = (name, z, geometry) =>
  `<link name="${name}"><collision><origin xyz="0 0 ${z}"/><geometry><${geometry}/></geometry></collision></link>`;
/** @type {(name: string, parent: string, child: string, z: number, axis: string, limit: number) => string} */
const joint = (name, parent, child, z, axis, limit) =>
  `<joint name="${name}" type="revolute"><parent link="${parent}"/><child link="${child}"/><origin xyz="0 0 ${z}"/>
    <axis xyz="${axis}"/><limit lower="${-limit}" upper="${limit}" effort="1" velocity="1"/></joint>`;

const ARM = `<robot name="arm">
  ${link("base", 0.05, 'cylinder radius="0.11" length="0.1"')}
  ${link("turret", 0, 'sphere radius="0.07"')}
  ${link("upper arm", 0.2, 'box size="0.07 0.08 0.4"')}
  ${link("forearm", 0.17, 'cylinder radius="0.032" length="0.34"')}
  ${link("hand", 0.05, 'box size="0.04 0.12 0.1"')}
  ${joint("pan", "base", "turret", 0.18, "0 0 1", 3.1)}
  ${joint("shoulder", "turret", "upper arm", 0, "0 1 0", 1.8)}
  ${joint("elbow", "upper arm", "forearm", 0.4, "0 1 0", 2.9)}
  ${joint("wrist", "forearm", "hand", 0.34, "0 1 0", 1.8)}
</robot>`;
/** @type {(name: string, values: Record<string, number>) => string} */
const state = (name, values) => {
  const joints = Object.entries(values).map(([joint, value]) => `<joint name="${joint}" value="${value}"/>`);
  return `<group_state name="${name}" group="arm">${joints.join("")}</group_state>`;
};
const REACHING = { pan: 0, shoulder: 0.6, elbow: 1.1, wrist: 0.6 };
const LINKS = ["base", "turret", "upper arm", "forearm", "hand"];
const NEIGHBOURS = LINKS.slice(1).map((link, at) => `<disable_collisions link1="${LINKS[at]}" link2="${link}"/>`);
const SRDF = `<robot name="arm">
  ${NEIGHBOURS.join("")}
  ${state("upright", { pan: 0, shoulder: 0, elbow: 0, wrist: 0 })}
  ${state("reaching", REACHING)}
  ${state("folded", { pan: 0, shoulder: 0.5, elbow: 2.9, wrist: 0.6 })}
</robot>`;
const CELL = [box([0.55, 0.4, 0.015], [0.25, 0, -0.016], "table"), box([0.1, 0.14, 0.23], [0.62, 0.03, 0.23], "crate")];

/** @type {{title: string, text: string, files: Attachment[], joints?: Record<string, number>}[]} */
export const EXAMPLES = [
  {
    title: "An assembly",
    text: `The bracket rests on the base, as it should, but two other pairs run into each other. Choose a finding to go
      to it, and let parts touch to see only the overlaps.`,
    files: [scene("drive.json", DRIVE)],
  },
  {
    title: "A robot",
    text: "An arm reaches into a crate. Move its joints until it is clear.",
    files: [file("arm.urdf", ARM), file("arm.srdf", SRDF), scene("cell.json", CELL)],
    joints: REACHING,
  },
];
