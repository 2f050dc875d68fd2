// What the page and the engine say to each other. The page asks, and every request gets exactly one reply.

/** @typedef {number[]} Point */
/** @typedef {{min: Point, max: Point}} Bounds */

/**
 * @typedef {object} Hello
 * @property {{name: string, title: string, dimension: number}[]} scenes The shipped scenes.
 * @property {string | null} given What the scene on the command line is called.
 * @property {number} checked How many pairs the self-check covered.
 */

/** @typedef {{name: string, bytes: Uint8Array}} Attachment A file that goes with a request. */

/** @typedef {object} Checkpoint All of a world's state. Only the engine looks inside. */

/**
 * @typedef {object} Run How far to move the clock.
 * @property {number} seconds
 * @property {boolean} to_impact Stop at the first impact, or stay put if there is none within `seconds`.
 * @property {boolean} [or_parting] Without an impact, stop where a lasting contact ends.
 */

/**
 * @typedef {object} Happening
 * @property {"impact" | "contact_began" | "contact_ended" | "sensor_entered" | "sensor_left" | "joint_broke"} kind
 * @property {number} time
 * @property {number[]} bodies For a sensor's event, the sensor is first.
 * @property {Point} [point]
 * @property {number} [joint] The joint that broke, by its place in the scene.
 */

/**
 * @typedef {object} Progress What a run did.
 * @property {number} time
 * @property {Happening[]} events The latest of them.
 * @property {boolean} behind The frame's budget ran out before the time that was asked for.
 * @property {string | null} halt Why the clock could not do what was asked.
 */

/**
 * @typedef {object} Piece One of the pair's bodies, as the user sets it up.
 * @property {Point[]} vertices
 * @property {Point} position
 * @property {number} angle
 * @property {Point} velocity
 * @property {number} spin
 * @property {number} mass
 * @property {boolean} pinned
 */

/** @typedef {{restitution: number, bodies: Piece[]}} Setup */

/**
 * @typedef {object} Figure One of the pair's bodies, in the world's axes.
 * @property {Point[]} outline
 * @property {Point[]} hull
 * @property {Point[][]} pieces Its convex pieces: one, unless it is concave.
 * @property {Bounds} box
 * @property {{center: Point, radius: number}} circle
 * @property {Point} center Its centre of mass.
 * @property {Point} momentum
 * @property {number} energy
 */

/** @typedef {{direction: Point, shadows: number[][], separates: boolean, meets?: boolean}} Axis The page sets `meets`. */

/**
 * @typedef {object} Tests Each verdict is `true` for a hit.
 * @property {boolean} boxes
 * @property {boolean} circles
 * @property {boolean} plain_axes
 * @property {boolean | null} by_pieces `null` where both shapes are convex.
 * @property {boolean} touching The engine's exact verdict.
 * @property {Axis[]} axes
 * @property {number | null} best_axis The axis with the widest gap, or else the least overlap.
 * @property {number} distance
 * @property {Point} normal
 * @property {Point[]} nearest A point of each shape.
 * @property {Point[]} contacts
 */

/**
 * @typedef {object} Testimony
 * @property {number} checked Pairs checked on this frame.
 * @property {number} wrong How many of them a test got wrong.
 * @property {number} total Pairs checked on all frames.
 * @property {{name: string, finding: string, line: string, outlines: Point[][]} | null} offender
 */

/** @typedef {{energy: number, momentum: Point, angular_momentum: Point | number}} Totals */

/**
 * @typedef {object} Ledger
 * @property {Totals} now
 * @property {Totals} start
 * @property {Totals} gravity
 * @property {Totals} fixed
 * @property {Totals} drivers
 * @property {Totals} solver
 * @property {Totals} imbalance
 * @property {number} kinetic_energy
 * @property {number} restitution_loss
 * @property {number} friction_loss
 * @property {number} rolling_loss
 * @property {number} damping_loss
 * @property {number} joint_loss
 * @property {number} motor_work
 * @property {number} spring_work
 * @property {number} collisions
 */

/**
 * @typedef {object} PairFrame
 * @property {Progress} progress
 * @property {Checkpoint} checkpoint
 * @property {boolean} in_contact Whether the shapes are in lasting contact.
 * @property {Setup} setup The bodies as they stand now.
 * @property {Figure[]} figures
 * @property {Tests} tests
 * @property {Ledger} ledger
 * @property {Testimony} witness
 */

/**
 * @typedef {object} Drawing A shape in its own frame.
 * @property {number} [ball] Its radius, if it is a ball. It then has nothing else.
 * @property {Point[][]} [half_spaces] A point on the boundary of each, and its outward normal.
 * @property {Point[]} [vertices]
 * @property {number[][]} [outlines]
 * @property {number[][]} [triangles]
 */

/** @typedef {"free" | "fixed" | "driven" | "sensor"} Role */

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} description
 * @property {number} dimension
 * @property {Point} gravity
 * @property {number} time At its start.
 * @property {Drawing[]} drawings
 * @property {{name: string, type: string, drawing: number, role: Role}[]} bodies
 * @property {string[]} joints What each is called.
 * @property {string | null} warning
 * @property {string} fingerprint The same for the same scene.
 */

/** @typedef {{kind: "body" | "joint", index: number}} Selection By its place in the scene's list. */

/** @typedef {BodyInspection | JointInspection} Inspection */

/**
 * @typedef {object} JointInspection
 * @property {"joint"} kind
 * @property {number} index
 * @property {Point} center
 * @property {(number | null)[]} bodies The second is `null` for the world.
 * @property {{type: string, angle?: number, travel?: number, limits?: (number | null)[], reaction: {force: Point, torque: Point | number}}} fields
 */

/**
 * @typedef {object} BodyInspection
 * @property {"body"} kind
 * @property {number} index
 * @property {Point} center
 * @property {Point} velocity
 * @property {Point} spin
 * @property {number} mass
 * @property {number} energy
 * @property {number} restitution
 * @property {number} friction
 * @property {number} touching How many bodies it touches.
 */

/**
 * @typedef {object} JointSketch
 * @property {number} index
 * @property {Point[]} points The point of one body that is nearest to its anchor, both anchors, and that of the other.
 * @property {boolean} is_spring
 */

/**
 * The reply's numbers hold a row for each body: its position, its rotation, and 1 if it is asleep.
 * @typedef {object} WorldFrame
 * @property {Progress} progress
 * @property {Ledger} ledger
 * @property {Bounds} bounds
 * @property {JointSketch[]} joints Those that are whole.
 * @property {Inspection | null} inspection
 */

/**
 * @typedef {object} CheckOptions The flags of `touchproof check` that the page has.
 * @property {string | null} [robot] The URDF's name. Without one, the files are parts.
 * @property {boolean} [mate]
 * @property {number | null} [tolerance]
 * @property {number | null} [clearance]
 * @property {boolean} [shells]
 * @property {string | null} [unit]
 * @property {boolean} [hulls]
 */

/** @typedef {{position: Point, rotation: Point}} Pose Cosine and sine in 2D, a quaternion in 3D, of any length. */

/** @typedef {{name: string, limits: (number | null)[]}} RobotJoint */

/**
 * The reply's numbers hold three for each vertex of a part, then three corners for each of its triangles, and so on.
 * @typedef {object} Assembly
 * @property {number} dimension
 * @property {{name: string, vertices: number, triangles: number, outlines: number[][], half_spaces: Point[][]}[]} parts
 * @property {Pose[]} [poses] A robot's come with its findings.
 * @property {string | null} unit
 * @property {string[]} notes
 * @property {number | null} [sheet] The part that all others must lie in.
 * @property {string} [robot] Its name.
 * @property {number} [links] How many of the first parts are its links.
 * @property {RobotJoint[]} joints
 * @property {Record<string, Record<string, number>>} states
 */

/**
 * @typedef {object} Finding
 * @property {number[]} parts
 * @property {boolean} offends
 * @property {boolean} overlaps Whether there is a region to ask for.
 * @property {string} state
 * @property {string} amount
 * @property {string | null} [excuse] What about the files may explain it.
 * @property {Point[]} ends
 */

/**
 * @typedef {object} Findings Until they are complete, the reply has only `progress`: pairs measured, and listed.
 * @property {boolean | null} clear `null` where there is no pair.
 * @property {string} summary
 * @property {string[]} advice
 * @property {Finding[]} pairs The worst first.
 * @property {number} unlisted
 * @property {Pose[]} [poses]
 */

export {};
