// The one WebGL program. Lengths are in units of the camera's distance, from its target.

import { FARTHEST } from "../shared/camera.js";

/** The numbers that describe one instance: place and size, rotation, colour and opacity, texture. */
export const INSTANCE = [4, 4, 4, 1];
export const TEXTURES = { free: 0, asleep: 1, driven: 2, fixed: 3, sensor: 4 };

const VERTEX = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 place;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 paint;
layout(location = 5) in float weave;
uniform mat3 view;
uniform vec4 lens;
out vec3 facing;
flat out vec4 tint;
flat out int pattern;

const float NEAR = 0.02, FAR = ${FARTHEST}.0;

vec3 turn(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  vec3 seen = view * (place.xyz + place.w * turn(corner));
  float depth = 1.0 - seen.z;
  gl_Position = vec4(seen.xy * lens.xy + lens.zw * depth, (depth * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR), depth);
  facing = view * turn(normal);
  tint = paint;
  pattern = int(weave);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 facing;
flat in vec4 tint;
flat in int pattern;
uniform bool isLine;
uniform float pixelRatio;
out vec4 pixel;

const vec3 LIGHT = normalize(vec3(-0.4, 0.75, 0.6));

void main() {
  vec2 at = gl_FragCoord.xy / pixelRatio;
  if (isLine) {
    if (pattern == ${TEXTURES.sensor} && mod(floor(at.x / 5.0) + floor(at.y / 5.0), 2.0) < 1.0) discard;
    bool isGlass = tint.a < 1.0;
    pixel = isGlass ? vec4(tint.rgb, 1.0) * min(1.0, 5.0 * tint.a) : vec4(0.62 * tint.rgb, 1.0);
    return;
  }
  vec3 normal = normalize(facing + vec3(0.0, 0.0, 1e-6)) * (gl_FrontFacing ? 1.0 : -1.0);
  float light = dot(normal, LIGHT);
  vec3 shade = tint.rgb * (0.76 + 0.32 * light) + 0.16 * pow(max(light, 0.0), 12.0);
  if (pattern == ${TEXTURES.asleep}) shade = length(mod(at, 6.0) - 3.0) < 1.1 ? 0.55 * shade : mix(shade, vec3(0.8), 0.35);
  if (pattern == ${TEXTURES.driven} && mod(at.x, 6.0) < 2.0) shade *= 0.65;
  bool isHatch = pattern == ${TEXTURES.fixed} && mod(at.x - at.y, 9.0) < 1.0;
  pixel = vec4(shade, 1.0) * min(1.0, tint.a * (isHatch ? 1.6 : 1.0));
}`;

/** @param {WebGL2RenderingContext} gl */
export function compile(gl) {
  const program = gl.createProgram();
  /** @type {[number, string][]} */
  const stages = [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ];
  for (const [kind, source] of stages) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  return program;
}
