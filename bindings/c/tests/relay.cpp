// The turn of C++ in bindings/relay.py: `relay edit FILE` or `relay undo FILE`.
#include <pleach/pleach.hpp>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    auto document = pleach::Document::open(argv[2]);
    if (std::string(argv[1]) == "undo") {
        while (document.undo()) {}
    } else {
        document.transaction("From C++", [&](pleach::Edit &edit) { edit.translate(document.selected(), {0, 7, 0}); });
    }
    document.save();
}
