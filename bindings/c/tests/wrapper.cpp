// The C++ header: what it frees, and what it throws.
#include "check.h"

#include <pleach/pleach.hpp>

#include <thread>

namespace {

template <class Call> PleachStatus status_of(Call call) {
    try {
        call();
        return PLEACH_STATUS_OK;
    } catch (const pleach::Error &error) {
        return error.status();
    }
}

template <class Exception, class Call> bool throws(Call call) {
    try {
        call();
        return false;
    } catch (const Exception &) {
        return true;
    }
}

struct Own {};

void an_exception_rolls_a_transaction_back() {
    auto car = pleach::Document::sample();
    const auto bolt = car.find(BOLT);
    EXPECT(throws<Own>([&] {
        car.transaction("Doomed", [&](pleach::Edit &edit) {
            edit.remove({bolt});
            EXPECT(status_of([&] { car.name(bolt); }) == PLEACH_STATUS_DEAD_INSTANCE);
            throw Own{};
        });
    }));
    EXPECT(car.path(bolt) == BOLT && !car.undo());

    auto copy = car;
    pleach::View view(car);
    copy.close();
    EXPECT(status_of([&] { car.root(); }) == PLEACH_STATUS_CLOSED && status_of([&] { view.tick(); }) == PLEACH_STATUS_CLOSED);
}

void edits_and_queries() {
    pleach::Document document(PLEACH_UNIT_MILLIMETER);
    pleach::Node block = 0;
    document.transaction("Build", [&](pleach::Edit &edit) {
        block = edit.add_part("Block", pleach::Mesh::box({10, 10, 10}), pleach_material({1, 0, 0, 1}));
        const auto pair = edit.add_group("Pair");
        edit.place(block, pleach_translation(0, 0, 0), pair);
        edit.set_transform(edit.place(block, pleach_translation(0, 0, 0), pair), pleach_translation(20, 0, 0));
        edit.place(pair);
        edit.set_attribute(pleach::of_node(block), "pleach:part_number", "B-1");
        edit.set_attribute(pleach::of_document(), "acme:price", 9.5);
        edit.set_attribute(pleach::of_document(), "acme:count", 3);
    });
    const auto blocks = document.parts(document.root());
    EXPECT(blocks == document.instances_of(block) && document.node_name(block) == "Block" && document.undo_name() == "Build");
    EXPECT(document.placed_by(document.info(blocks[1]).link) == std::vector{blocks[1]} && document.subshapes(blocks[0]).size() == 6);
    EXPECT(document.number(pleach::of_document(), "acme:count") == 3 && document.file().empty());
    EXPECT(document.text(pleach::of_node(block), "pleach:part_number") == "B-1" && !document.text(pleach::of_node(block), "a:b"));
    EXPECT(document.number(pleach::of_document(), "acme:price") == 9.5 && !document.pick({0, 99, 0}, {0, 1, 0}));

    document.transaction("Change", [&](pleach::Edit &edit) {
        edit.ungroup({document.find("/Pair")});
        edit.reorder({blocks[1]}, blocks[0]);
        edit.make_unique({blocks[1]});
        edit.replace_mesh(blocks[1], pleach::Mesh::box({2, 2, 2}));
        edit.set_pose({blocks[1]}, pleach_translation(0, 0, 9));
        edit.set_material(pleach::face(blocks[0], 5), pleach_material({0, 0, 1, 1}));
        edit.set_visible(pleach::of_instance(blocks[0]), false);
    });
    EXPECT(document.children(document.root()) == (std::vector{blocks[1], blocks[0]}) && !document.info(blocks[0]).is_visible);
    NEAR(document.volume(document.root()).volume, 1008);
    NEAR(document.bounds(document.root()).min.z, 8);
    NEAR(document.distance(pleach::whole(blocks[0]), pleach::whole(blocks[1])).value, 3);
}

void views_change_what_is_picked() {
    auto car = pleach::Document::sample();
    const auto bolt = car.find(BOLT);
    pleach::View view(car);
    int wakes = 0;
    view.set_waker([&] { ++wakes; });
    view.look_from(PLEACH_SIDE_FRONT);
    const auto pixel = *view.project(place_of(car.get(), bolt));
    const auto is_there = [&] { return view.pick(pixel) && view.pick(pixel)->element.instance == bolt; };
    EXPECT(is_there() && wakes == 1);
    view.hide({bolt});
    EXPECT(!is_there());
    view.hide({});
    view.isolate({car.find("/Rear axle")});
    EXPECT(!view.pick(pixel));
    view.isolate({});
    view.set_sections({{{0, 0, 0}, {0, 1, 0}}});
    EXPECT(!is_there());
    view.set_sections({});
    view.explode(1);
    EXPECT(!is_there());
    view.explode(0);
    view.set_selecting(PLEACH_SELECTING_FACES);
    view.pointer(PLEACH_POINTER_ACTION_DOWN, pixel, PLEACH_BUTTON_LEFT, 1);
    view.pointer(PLEACH_POINTER_ACTION_UP, pixel, PLEACH_BUTTON_LEFT, 1);
    view.tick();
    EXPECT(car.selected() == std::vector{bolt} && car.selection()[0].kind == PLEACH_SUBSHAPE_KIND_FACE);

    auto camera = view.camera();
    camera.is_orthographic = false;
    view.set_camera(camera);
    const auto eye = camera.eye, target = camera.target;
    EXPECT(view.project(target) && !view.project({2 * eye.x - target.x, 2 * eye.y - target.y, 2 * eye.z - target.z}));
}

void exceptions_of_callbacks_arrive_as_they_are() {
    struct Thrower : pleach::Tool {
        std::optional<pleach::Context> kept;
        bool handle(const pleach::Signal &signal, pleach::Context context) override {
            kept = context;
            return signal.kind == PLEACH_SIGNAL_KIND_KEY_PRESS && std::string(signal.key) == "KeyT" ? throw Own{} : false;
        }
    };
    auto car = pleach::Document::sample();
    const auto tool = std::make_shared<Thrower>();
    {
        pleach::View view(car);
        view.add_tool(tool);
        view.key("KeyT", true);
        EXPECT(throws<Own>([&] { view.tick(); }));
        EXPECT(status_of([&] { tool->kept->pick({}); }) == PLEACH_STATUS_EXPIRED);
    }
    EXPECT(tool.use_count() == 1);
    {
        const auto subscription = car.subscribe([&](const pleach::Changes &) { car.undo(); });
        EXPECT(status_of([&] { car.select({car.find(BOLT)}); }) == PLEACH_STATUS_REENTERED);
    }
    const auto first = car.subscribe([](const pleach::Changes &) { throw Own{}; });
    const auto second = car.subscribe([&](const pleach::Changes &) { status_of([&] { car.find("/Absent"); }); });
    EXPECT(throws<Own>([&] { car.select({}); }));
}

void threads_take_turns() {
    auto car = pleach::Document::sample();
    pleach::View view(car);
    const auto axle = car.find("/Front axle");
    const double before = place_of(car.get(), axle).x;
    std::thread mover([&] {
        for (int step = 0; step < 200; ++step) car.transaction("Move", [&](pleach::Edit &edit) { edit.translate({axle}, {1, 0, 0}); });
    });
    for (int step = 0; step < 200; ++step) {
        view.pointer(PLEACH_POINTER_ACTION_MOVE, {double(step), 300});
        view.tick();
    }
    mover.join();
    NEAR(place_of(car.get(), axle).x, before + 200);
}

} // namespace

int main() {
    for (const auto test : {an_exception_rolls_a_transaction_back, edits_and_queries, views_change_what_is_picked,
                            exceptions_of_callbacks_arrive_as_they_are, threads_take_turns}) {
        test();
        EXPECT(pleach_live_objects() == 0);
    }
}
