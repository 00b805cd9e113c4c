/** The plain values that cross the border. y is up, axes are right-handed, and angles are radians. */

/** A point or a direction in the plane. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point or a direction in space. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A rotation in space, as a unit quaternion. */
export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** A position, and a rotation in radians anticlockwise. In a typed array it is three numbers: x, y and the angle. */
export interface Pose2 {
  position: Vec2;
  rotation: number;
}

/** A position and a rotation. In a typed array it is seven numbers: x, y, z and the quaternion's x, y, z and w. */
export interface Pose3 {
  position: Vec3;
  rotation: Quat;
}

/** A cell of a grid in the plane, in whole numbers. */
export type Cell2 = Vec2;
/** A cell of a grid in space, in whole numbers. */
export type Cell3 = Vec3;

/** Any object with `x` and `y`, or an array of two numbers. */
export type Vec2Like = Readonly<Vec2> | ArrayLike<number>;
/** Any object with `x`, `y` and `z`, or an array of three numbers. */
export type Vec3Like = Readonly<Vec3> | ArrayLike<number>;
/** Any object with `x`, `y`, `z` and `w`, or an array of those four numbers. */
export type QuatLike = Readonly<Quat> | ArrayLike<number>;
/** A position with a rotation, or a position alone. */
export type Pose2Like = { readonly position: Vec2Like; readonly rotation?: number } | Vec2Like;
/** A position with a rotation, or a position alone. */
export type Pose3Like = { readonly position: Vec3Like; readonly rotation?: QuatLike } | Vec3Like;
/** A vector of whole numbers. */
export type Cell2Like = Vec2Like;
/** A vector of whole numbers. */
export type Cell3Like = Vec3Like;
/** The places of three vertices in a list. */
export type TriangleLike = ArrayLike<number>;
/** Bytes, in a buffer or in any view of one. */
export type BytesLike = ArrayBuffer | ArrayBufferView;

/** An integer of 64 bits. It comes as a number whenever that is exact, so `===` and `Map` work on it. */
export type U64 = number | bigint;
/** The name of a body. A world never hands out the same one twice. It is a number unless the game chose a huge one. */
export type BodyId = U64;
/** The name of a joint. */
export type JointId = U64;

/** The value of a level's custom property. */
export type Property = boolean | number | string | null | Property[] | { [name: string]: Property };
/** A level's custom properties, by name. */
export type Properties = Record<string, Property>;
