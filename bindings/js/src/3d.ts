/** Muro in three dimensions. */

export { MuroError } from "./error.js";
export * from "./generated/d3.js";
export type {
  BodyId,
  BytesLike,
  Cell3,
  Cell3Like,
  JointId,
  Pose3,
  Pose3Like,
  Quat,
  QuatLike,
  TriangleLike,
  U64,
  Vec3,
  Vec3Like,
} from "./values.js";
