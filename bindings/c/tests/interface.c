/* The rules at the top of the header hold. */

#include "expect.h"
#include <math.h>
#include <pthread.h>
#include <string.h>

#define REFUSED(call, status, code, field)                                                                             \
    EXPECT((call) == (status) && !strcmp(muro_error_code(), code) && !strcmp(muro_error_field(), field))

/* AddressSanitizer's count of the bytes in use. */
size_t __sanitizer_get_current_allocated_bytes(void);

static muro3_world world;
static muro3_shape ball;
static muro_body_id wall, mover;

static muro_status add(const muro3_body_def *body, muro_body_id *id) {
    return muro3_world_add(world, MURO_BODY_KIND_DYNAMIC, ball, body, id);
}

static uint64_t hash(void) {
    uint64_t hash;
    OK(muro3_world_state_hash(world, &hash));
    return hash;
}

static void each_mistake_is_named_and_changes_nothing(void) {
    uint64_t before = hash();
    muro_vec3 position = {1, 1, 1};
    REFUSED(muro3_world_position(world, 99, &position), MURO_NOT_FOUND, "NO_SUCH_BODY", "");
    EXPECT(position.x == 0 && strstr(muro_error_message(), "99"));
    REFUSED(muro3_world_set_velocity(world, mover, (muro_vec3){NAN, 0, 0}), MURO_INVALID, "OUT_OF_RANGE", "velocity");
    REFUSED(muro3_world_add(world, 17, ball, NULL, NULL), MURO_INVALID, "OUT_OF_RANGE", "kind");
    REFUSED(add(NULL, NULL), MURO_NO_ROOM, "NO_ROOM", "");
    REFUSED(muro3_world_step((muro3_world){ball.handle}), MURO_INVALID, "WRONG_TYPE", "world");
    REFUSED(muro2_world_step((muro2_world){world.handle}), MURO_INVALID, "WRONG_TYPE", "world");
    REFUSED(muro3_world_step((muro3_world){0}), MURO_CLOSED, "CLOSED", "world");
    REFUSED(muro3_world_set_ignored(world, mover, NULL, 3), MURO_INVALID, "NULL", "others");
    REFUSED(muro3_world_set_ignored(world, mover, &wall, (size_t)-1), MURO_INVALID, "OUT_OF_RANGE", "others");
    REFUSED(muro_load_map(NULL, NULL, NULL), MURO_INVALID, "NULL", "path");
    REFUSED(muro_load_map("\xff", NULL, NULL), MURO_INVALID, "NOT_UTF8", "path");
    REFUSED(muro_load_map("none.tmx", NULL, NULL), MURO_BAD_LEVEL, "LEVEL_UNREADABLE", "");
    REFUSED(muro3_checkpoint_from_snapshot(NULL, 0, (muro3_checkpoint){0}, NULL), MURO_BAD_SNAPSHOT, "NOT_A_SNAPSHOT",
            "");
    REFUSED(muro3_world_explode(world, NULL, NULL, NULL, NULL), MURO_INVALID, "MISSING", "centre");

    muro3_body_def zeroed = {0}, bad = muro3_body_def_default();
    REFUSED(add(&zeroed, NULL), MURO_INVALID, "BAD_SIZE", "options");
    bad.friction = NAN;
    REFUSED(add(&bad, NULL), MURO_INVALID, "OUT_OF_RANGE", "friction");
    muro3_joint_def half = muro3_joint_def_default();
    half.limits[0] = -1;
    REFUSED(muro3_world_add_hinge(world, wall, mover, position, &half, NULL), MURO_INVALID, "MISSING", "limits");

    muro3_world closed;
    OK(muro3_world_new(NULL, &closed));
    muro3_world_close(closed);
    muro3_world_close(closed);
    muro3_event *events = (muro3_event *)&position;
    size_t count = 1;
    REFUSED(muro3_world_events(closed, &events, &count), MURO_CLOSED, "CLOSED", "world");
    EXPECT(events == NULL && count == 0 && hash() == before);
}

/* The structs are allocated at their exact size, so the sanitizer notices a byte too many. */
static void a_program_with_an_earlier_header_still_works(void) {
    size_t size = offsetof(muro3_collider_def, rotation);
    char *colliders = malloc(2 * size);
    EXPECT(colliders != NULL);
    for (int place = 0; place < 2; place++) {
        muro3_collider_def own = muro3_collider_def_default();
        own.size = size;
        own.shape = ball;
        own.position.z = 3 + place;
        muro3_collider_def_init((muro3_collider_def *)(colliders + place * size), size);
        memcpy(colliders + place * size, &own, size);
    }
    muro3_body_def body = muro3_body_def_default();
    body.position.x = 20;
    body.colliders = (muro3_collider_def *)colliders;
    body.colliders_count = 2;
    muro_body_id id;
    muro3_collider second;
    OK(add(&body, &id) || muro3_world_collider(world, (muro_collider_id){id, 2}, &second));
    EXPECT(second.pose.position.z == 4 && second.pose.rotation.w == 1 && !second.has_friction);
    free(colliders);

    body.size += 8;
    REFUSED(add(&body, NULL), MURO_INVALID, "BAD_SIZE", "options");
}

static void results_come_in_every_form(void) {
    muro3_body body;
    OK(muro3_world_body(world, mover, &body));
    EXPECT(body.kind == MURO_BODY_KIND_DYNAMIC && body.position.y == 5 && body.collides_with == UINT64_MAX);
    EXPECT(body.user_data == UINT64_MAX && body.is_enabled && !body.has_one_way && body.friction == 0.5);

    muro3_body_hit hit;
    bool found;
    muro_vec3 above = {0, 9, 0}, down = {0, -1, 0};
    muro_filter filter = muro_filter_default();
    filter.exclude = &mover;
    filter.exclude_count = 1;
    OK(muro3_world_cast_ray(world, above, down, INFINITY, &filter, &hit, &found));
    EXPECT(found && hit.body == wall && hit.distance == 8 && hit.normal.y == 1);
    OK(muro3_world_cast_ray(world, above, down, 1, NULL, &hit, &found));
    EXPECT(!found);

    muro_pose3 *poses;
    size_t count;
    double fraction = 1;
    OK(muro3_world_poses(world, (muro_body_id[]){wall, mover}, 2, &fraction, &poses, &count));
    EXPECT(count == 2 && poses[1].position.y == 5 && poses[1].rotation.w == 1);
    muro_free(poses);

    muro3_lines *lines;
    OK(muro3_world_debug_lines(world, NULL, &lines));
    EXPECT(lines->kinds[0] == MURO_LINE_KIND_WALL && lines->ends_count == 2 * lines->kinds_count);
    EXPECT(lines->colours_count == 3 * lines->kinds_count);
    muro_free(lines);

    muro_tile_map *map;
    OK(muro_load_map("levels/cave.tmx", NULL, &map));
    const muro_map_object *lift = &map->objects[map->objects_count - 1];
    EXPECT(!strcmp(lift->name, "Lift") && !strcmp(lift->properties, "{\"rise\":8.0}"));
    EXPECT(map->layers[0].has_grid && map->layers[0].grid.cells[1].x == 1 && !map->layers[1].has_grid);
    muro_free(map);
}

static void *cast_rays(void *unused) {
    for (int ray = 0; ray < 2000; ray++) {
        bool found;
        OK(muro3_world_cast_ray(world, (muro_vec3){0, -9, 0}, (muro_vec3){0, 1, 0}, 99, NULL, NULL, &found));
        EXPECT(found && *muro_error_code() == 0);
    }
    return unused;
}

static void threads_share_a_world_but_not_its_failures(void) {
    pthread_t threads[2];
    for (int place = 0; place < 2; place++) {
        EXPECT(pthread_create(&threads[place], NULL, cast_rays, NULL) == 0);
    }
    for (int tick = 0; tick < 200; tick++) {
        OK(muro3_world_step(world));
        EXPECT(muro3_world_wake(world, 99) == MURO_NOT_FOUND);
    }
    for (int place = 0; place < 2; place++) {
        EXPECT(pthread_join(threads[place], NULL) == 0);
    }
}

static void ten_thousand_worlds_leak_nothing(void) {
    size_t settled = 0;
    for (int count = 0; count <= 10000; count++) {
        muro3_world own;
        OK(muro3_world_new(NULL, &own));
        OK(muro3_world_add(own, MURO_BODY_KIND_DYNAMIC, ball, NULL, NULL) || muro3_world_step(own));
        muro3_world_close(own);
        settled = count == 0 ? __sanitizer_get_current_allocated_bytes() : settled;
    }
    EXPECT(__sanitizer_get_current_allocated_bytes() == settled);
}

int main(void) {
    OK(muro3_world_new(NULL, &world) || muro3_shape_ball(1, &ball));
    OK(muro3_world_add(world, MURO_BODY_KIND_STATIC, ball, NULL, &wall));
    muro3_body_def body = muro3_body_def_default();
    body.position.y = 5;
    body.user_data = UINT64_MAX;
    OK(add(&body, &mover));

    each_mistake_is_named_and_changes_nothing();
    a_program_with_an_earlier_header_still_works();
    results_come_in_every_form();
    threads_share_a_world_but_not_its_failures();
    ten_thousand_worlds_leak_nothing();

    muro3_shape_close(ball);
    muro3_world_close(world);
    EXPECT(muro_open_objects() == 0);
    puts("The interface keeps its rules.");
}
