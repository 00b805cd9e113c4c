/** Muro in two dimensions. */

export { MuroError } from "./error.js";
export * from "./generated/d2.js";
export type { BodyId, BytesLike, Cell2, Cell2Like, JointId, Pose2, Pose2Like, U64, Vec2, Vec2Like } from "./values.js";
