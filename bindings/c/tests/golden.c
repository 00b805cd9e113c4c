/* The scene of bindings/core/examples/golden.rs gives the bits that it gives in Rust. */

#include "expect.h"
#include <inttypes.h>
#include <string.h>

#if DIMENSIONS == 2
#define M(name) muro2_##name
#define V(x, y, z) ((muro_vec2){x, y})
#define AT(x, y, z) V(10 + (x), -13 + (y), z)
#define GOLDEN "golden/2d"
#else
#define M(name) muro3_##name
#define V(x, y, z) ((muro_vec3){x, y, z})
#define AT V
#define GOLDEN "golden/3d"
#endif

enum { TICKS = 60, SNAPSHOT_TICK = 40 };

static uint64_t hashes[TICKS];

static M(world) empty_level(void) {
    M(settings) settings = M(settings_default)();
    settings.history = 4;
    M(world) world;
    OK(M(world_new)(&settings, &world));
    muro_load_options options = muro_load_options_default();
#if DIMENSIONS == 2
    muro_tile_map *level;
    options.scale = 1.0 / 16;
    OK(muro_load_map("levels/cave.tmx", &options, &level));
#else
    muro_model *level;
    OK(muro_load_model("levels/yard.obj", &options, &level));
#endif
    OK(M(world_add_level)(world, level->bodies, level->bodies_count, NULL, NULL, NULL));
    muro_free(level);
    return world;
}

/* Adds a body, and closes its shape. */
static muro_body_id add(M(world) world, muro_body_kind kind, M(shape) shape, M(body_def) * body) {
    muro_body_id id;
    OK(M(world_add)(world, kind, shape, body, &id));
    M(shape_close)(shape);
    *body = M(body_def_default)();
    return id;
}

static void add_props(M(world) world, muro_body_id crates[4]) {
    M(shape) shape;
    M(body_def) body = M(body_def_default)();
    for (int place = 0; place < 4; place++) {
        OK(M(shape_cuboid)(V(0.5, 0.5, 0.5), &shape));
        body.position = AT(place / 16.0, 0.5 + place * 0.75, 0);
        body.friction = 0.75;
        crates[place] = add(world, MURO_BODY_KIND_DYNAMIC, shape, &body);
    }
    OK(M(shape_ball)(0.0625, &shape));
    body.position = AT(-7, 2, 0.125);
    body.velocity = V(300, -9, 0);
    body.restitution = 0.5;
    body.layers = UINT64_C(1) << 63 | 1;
    add(world, MURO_BODY_KIND_DYNAMIC, shape, &body);

    OK(M(shape_cuboid)(V(0.5, 0.5, 0.5), &shape));
    body.position = AT(4, 2.5, 0);
    body.sensor = true;
    muro_body_id post = add(world, MURO_BODY_KIND_STATIC, shape, &body);
    OK(M(shape_cuboid)(V(2, 0.125, 0.5), &shape));
    body.position = AT(4, 2, 0);
    muro_body_id blade = add(world, MURO_BODY_KIND_DYNAMIC, shape, &body);

    muro_motor motor = muro_motor_default();
    motor.speed = 3;
    motor.max_force = 5000;
    M(joint_def) hinge = M(joint_def_default)(), rope = hinge;
    hinge.motor = &motor;
    rope.length = 1;
    OK(M(world_add_hinge)(world, post, blade, AT(4, 2, 0), &hinge, NULL));
    OK(M(world_add_rope)(world, crates[2], crates[3], AT(0.125, 2, 0), AT(0.125, 2.75, 0), &rope, NULL));
}

static muro_body_id add_figures(M(world) world, muro_body_id target) {
    M(shape) capsule, fist, chest;
    OK(M(shape_capsule)(0.25, 1.5, &capsule) || M(shape_ball)(0.25, &fist) || M(shape_ball)(0.5, &chest));
    M(controller) controller = M(controller_default)();
    controller.step_height = 0.25;
    M(body_def) body = M(body_def_default)();
    body.position = AT(-2, 0.75, 0);
    body.controller = &controller;
    muro_body_id hero = add(world, MURO_BODY_KIND_CHARACTER, capsule, &body);

    M(keyframe) keys[2] = {M(keyframe_default)(), M(keyframe_default)()};
    keys[0].seconds = 0;
    keys[1].seconds = 0.25;
    keys[1].position.x = 1.5;
    M(animation) swing = M(animation_default)();
    swing.keys = keys;
    swing.keys_count = 2;
    swing.repeating = 0.5;
    M(hitbox_def) hitbox = M(hitbox_def_default)();
    hitbox.animation = &swing;
    OK(M(world_add_hitbox)(world, hero, MURO_ROLE_HIT, fist, &hitbox, NULL));
    OK(M(world_add_hitbox)(world, target, MURO_ROLE_HURT, chest, NULL, NULL));
    M(shape_close)(fist);
    M(shape_close)(chest);

    M(ragdoll_def) doll = M(ragdoll_def_default)();
    doll.humanoid = 1.75;
    doll.pose.position = AT(7, 0.25, 0);
    OK(M(world_add_ragdoll)(world, &doll, NULL));
    return hero;
}

static void play(M(world) world, muro_body_id hero, int first, int last) {
    for (int tick = first; tick <= last; tick++) {
        OK(M(world_walk)(world, hero, V(2, 0, 0.25)));
        if (tick == 20) {
            M(explosion) explosion = M(explosion_default)();
            explosion.centre = AT(6, 0.5, 0);
            explosion.radius = 4;
            explosion.impulse_per_area = 300;
            OK(M(world_jump)(world, hero, 4) || M(world_explode)(world, &explosion, NULL, NULL, NULL));
        }
        uint64_t hash = 0;
        OK(M(world_step)(world) || M(world_state_hash)(world, &hash));
        EXPECT(hash == hashes[tick - 1]);
    }
}

static void expect_rusts_snapshot(M(world) world, M(checkpoint) level) {
    static uint8_t rusts[1 << 20];
    FILE *file = fopen(GOLDEN ".snapshot", "rb");
    EXPECT(file != NULL);
    size_t length = fread(rusts, 1, sizeof rusts, file), own_length = 0;
    fclose(file);
    M(checkpoint) now;
    uint8_t *own = NULL;
    OK(M(world_save)(world, &now) || M(checkpoint_to_snapshot)(now, level, &own, &own_length));
    EXPECT(own_length == length && memcmp(own, rusts, length) == 0);
    muro_free(own);
    M(checkpoint_close)(now);
}

int main(void) {
    FILE *file = fopen(GOLDEN ".hashes", "r");
    for (int tick = 0; tick < TICKS; tick++) {
        EXPECT(file && fscanf(file, "%" SCNu64, &hashes[tick]) == 1);
    }
    fclose(file);

    M(world) world = empty_level(), other = empty_level();
    M(checkpoint) level, rusts;
    OK(M(world_save)(world, &level));
    muro_body_id crates[4];
    add_props(world, crates);
    muro_body_id hero = add_figures(world, crates[0]);
    play(world, hero, 1, SNAPSHOT_TICK);
    expect_rusts_snapshot(world, level);
    play(world, hero, SNAPSHOT_TICK + 1, TICKS);

    OK(M(checkpoint_read_snapshot)(GOLDEN ".snapshot", level, &rusts) || M(world_restore)(other, rusts));
    play(other, hero, SNAPSHOT_TICK + 1, TICKS);

    M(checkpoint_close)(level);
    M(checkpoint_close)(rusts);
    M(world_close)(world);
    M(world_close)(other);
    EXPECT(muro_open_objects() == 0);
    puts(GOLDEN " has Rust's hashes and Rust's snapshot.");
}
