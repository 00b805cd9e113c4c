/* A character runs through a Tiled map and picks up its coins. Give it bindings/levels/cave.tmx. */

#include <muro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(muro_status status) {
    if (status != MURO_OK) {
        fprintf(stderr, "error: %s\n", muro_error_message());
        exit(1);
    }
}

/* Adds the map's walls and coins, and returns the player. */
static muro_body_id load(muro2_world world, const char *path) {
    muro_load_options options = muro_load_options_default();
    options.scale = 1.0 / 16;
    muro_tile_map *map;
    must(muro_load_map(path, &options, &map));
    must(muro2_world_add_level(world, map->bodies, map->bodies_count, NULL, NULL, NULL));

    muro2_shape capsule, coin;
    must(muro2_shape_capsule(0.35, 1.4, &capsule));
    must(muro2_shape_ball(0.25, &coin));
    muro2_controller controller = muro2_controller_default();
    controller.max_slope = 0.9;
    muro_body_id hero = 0;
    for (size_t place = 0; place < map->objects_count; place++) {
        const muro_map_object *object = &map->objects[place];
        muro2_body_def body = muro2_body_def_default();
        body.position = object->position;
        if (strcmp(object->name, "Player") == 0) {
            body.controller = &controller;
            must(muro2_world_add(world, MURO_BODY_KIND_CHARACTER, capsule, &body, &hero));
        } else if (strcmp(object->class_name, "coin") == 0) {
            body.sensor = true;
            must(muro2_world_add(world, MURO_BODY_KIND_STATIC, coin, &body, NULL));
        }
    }
    muro2_shape_close(capsule);
    muro2_shape_close(coin);
    muro_free(map);
    return hero;
}

/* Removes the coins that the last tick touched, and returns how many those are. */
static int collect(muro2_world world) {
    muro2_event *events;
    size_t count;
    int coins = 0;
    must(muro2_world_events(world, &events, &count));
    for (size_t place = 0; place < count; place++) {
        if (events[place].kind == MURO_EVENT_KIND_SENSOR_ENTER) {
            printf("A coin after %.2f s.\n", events[place].time);
            must(muro2_world_remove(world, events[place].bodies[1]));
            coins++;
        }
    }
    muro_free(events);
    return coins;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: platformer MAP\n", stderr);
        return 2;
    }
    muro2_world world;
    must(muro2_world_new(NULL, &world));
    muro_body_id hero = load(world, arguments[1]);
    must(muro2_world_walk(world, hero, (muro_vec2){7, 0}));
    int coins = 0;
    for (int tick = 0; tick < 360; tick++) {
        must(muro2_world_step(world));
        coins += collect(world);
    }
    muro2_world_close(world);
    /* Without a jump, it finds the coin on the floor and the one on the hill. */
    return coins == 2 ? 0 : 1;
}
