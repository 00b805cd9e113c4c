// A client guesses a player's input wrongly, rolls back, and ends with the server's bits. Give it
// bindings/levels/yard.obj.

#include <iostream>
#include <memory>
#include <muro.h>
#include <stdexcept>

namespace {

void must(muro_status status) {
    if (status != MURO_OK) {
        throw std::runtime_error(muro_error_message());
    }
}

// Closes a handle at the end of its scope.
template <typename Handle, void (*close)(Handle)> struct Owned : Handle {
    Owned() : Handle{} {
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() {
        close(*this);
    }
};

using World = Owned<muro3_world, muro3_world_close>;
using Shape = Owned<muro3_shape, muro3_shape_close>;
using Checkpoint = Owned<muro3_checkpoint, muro3_checkpoint_close>;

class Game {
  public:
    explicit Game(const muro_model &level) {
        must(muro3_world_new(nullptr, &world));
        must(muro3_world_add_level(world, level.bodies, level.bodies_count, nullptr, nullptr, nullptr));
        Shape capsule, crate;
        must(muro3_shape_capsule(0.3, 1.8, &capsule));
        must(muro3_shape_cuboid({0.8, 0.8, 0.8}, &crate));
        auto body = muro3_body_def_default();
        body.position = {0, 0.9, 0};
        body.mass = 80;
        must(muro3_world_add(world, MURO_BODY_KIND_CHARACTER, capsule, &body, &hero));
        body.position = {2, 0.4, 0.2};
        body.mass = 10;
        must(muro3_world_add(world, MURO_BODY_KIND_DYNAMIC, crate, &body, nullptr));
    }

    void play(muro_vec3 walk, int ticks) {
        must(muro3_world_walk(world, hero, walk));
        for (int tick = 0; tick < ticks; tick++) {
            must(muro3_world_step(world));
        }
    }

    uint64_t hash() const {
        uint64_t hash;
        must(muro3_world_state_hash(world, &hash));
        return hash;
    }

    World world;
    muro_body_id hero = 0;
};

bool agree(const char *path) {
    muro_model *loaded;
    must(muro_load_model(path, nullptr, &loaded));
    std::unique_ptr<muro_model, decltype(&muro_free)> level(loaded, muro_free);
    Game server(*level), client(*level);
    server.play({4, 0, 0}, 60);

    Checkpoint confirmed;
    must(muro3_world_save(client.world, &confirmed));
    client.play({0, 0, 4}, 60);
    std::cout << std::hex << "The server has " << server.hash() << ", and the guess gave " << client.hash() << ".\n";
    bool differed = client.hash() != server.hash();

    must(muro3_world_restore(client.world, confirmed));
    client.play({4, 0, 0}, 60);
    std::cout << "After the rollback, the client has " << client.hash() << ".\n";
    return differed && client.hash() == server.hash();
}

} // namespace

int main(int count, char **arguments) {
    if (count != 2) {
        std::cerr << "usage: rollback LEVEL\n";
        return 2;
    }
    try {
        return agree(arguments[1]) ? 0 : 1;
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
