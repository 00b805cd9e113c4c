/*
 * Muro, a collision engine for 2D and 3D games. Names begin with muro2_ in 2D, muro3_ in 3D, and muro_ where both have
 * the same. y is up, axes are right-handed, and angles are radians. These rules hold throughout.
 *
 * Status. A function returns MURO_OK, or else changes nothing and leaves its cause for muro_error_message.
 *
 * Results are written through the last parameters, and are zero after a failure. Pass NULL for one that you do not
 * want. A result that the library allocates is freed, with all that it points to, by one call of muro_free.
 *
 * Objects, such as worlds and shapes, are small handles that you pass by value and close when you are done. A shape may
 * be closed as soon as its bodies are added. Using a closed object, or a stale id, is an ordinary failure.
 *
 * Definitions are structs of options. Begin with the _default function, which leaves every field unset, and assign
 * those that you want. An unset field has the default that its comment gives, and its value is not to be read. NULL
 * stands for a definition with nothing set. Later releases add fields at the end, and go on accepting the shorter
 * struct.
 *
 * An argument that may be left out is then NULL, or a handle of zero. Text is UTF-8. Nothing that you pass is kept.
 *
 * Threads. Any thread may call anything. Queries of one world run side by side, and a change waits for them.
 */

#ifndef MURO_H
#define MURO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The broad outcome of a call. Later releases may add more kinds of failure. */
typedef int32_t muro_status;
enum {
    /** The call did its work. */
    MURO_OK = 0,
    /** An argument is out of range, or the call does not suit the body. */
    MURO_INVALID = 1,
    /** An id names nothing, or no longer does. */
    MURO_NOT_FOUND = 2,
    /** The change would put a body in a wall. */
    MURO_NO_ROOM = 3,
    /** The world, shape or other object has been closed. */
    MURO_CLOSED = 4,
    /** A snapshot could not be read or written. */
    MURO_BAD_SNAPSHOT = 5,
    /** A level could not be loaded. */
    MURO_BAD_LEVEL = 6,
    /** Muro itself is at fault. The object that was being changed can only be closed. */
    MURO_INTERNAL = 7,
};

/** The cause of this thread's last failure, in words. It stays valid until the next failure. */
const char *muro_error_message(void);
/** A name for that cause, such as "NO_SUCH_BODY", which stays the same in later releases. */
const char *muro_error_code(void);
/** The option or argument at fault, such as "linear_damping". It is empty if the fault lies with none. */
const char *muro_error_field(void);

/** Frees a result that the library has allocated. NULL is passed over. */
void muro_free(void *result);
/** How many worlds, shapes and other objects have been made and not closed. */
size_t muro_open_objects(void);
/** The library's version, such as "0.1.0". */
const char *muro_version(void);

/** The name of a body. A world never hands out the same one twice. */
typedef uint64_t muro_body_id;
/** The name of a joint. */
typedef uint64_t muro_joint_id;
/** A definition's field that is set to true or false. */
typedef int64_t muro_flag;

/** A point or a direction in the plane. */
typedef struct muro_vec2 {
    double x, y;
} muro_vec2;

/** A point or a direction in space. */
typedef struct muro_vec3 {
    double x, y, z;
} muro_vec3;

/** A rotation in space. {0, 0, 0, 1} is none. */
typedef struct muro_quat {
    double x, y, z, w;
} muro_quat;

/** A position, and a rotation in radians anticlockwise. */
typedef struct muro_pose2 {
    muro_vec2 position;
    double rotation;
} muro_pose2;

/** A position and a rotation. */
typedef struct muro_pose3 {
    muro_vec3 position;
    muro_quat rotation;
} muro_pose3;

/** A cell of a grid in the plane. */
typedef struct muro_cell2 {
    int32_t x, y;
} muro_cell2;

/** A cell of a grid in space. */
typedef struct muro_cell3 {
    int32_t x, y, z;
} muro_cell3;

/** The places of three vertices in a list. */
typedef struct muro_triangle {
    uint32_t a, b, c;
} muro_triangle;

/* The generator writes the rest here. */

#ifdef __cplusplus
}
#endif

#endif
