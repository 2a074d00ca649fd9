// Pleach for C++17: the handles of pleach.h as classes that free themselves, and its statuses as exceptions. pleach.h has the
// rules for threads and the meaning of each call. A class's get() gives its handle, for any C function.
#pragma once

#include <pleach/pleach.h>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace pleach {

using Vec2 = PleachVec2;
using Vec3 = PleachVec3;
using Matrix = PleachMatrix;
using Color = PleachColor;
using Material = PleachMaterial;
using Instance = PleachInstance;
using Node = PleachNode;
using Link = PleachLink;
using Element = PleachElement;
using Hit = PleachHit;
using Changes = PleachChanges;
using Signal = PleachSignal;

inline constexpr PleachScope this_instance = PLEACH_SCOPE_THIS_INSTANCE;
inline constexpr PleachScope all_uses = PLEACH_SCOPE_ALL_USES;

inline Element whole(Instance instance) { return {instance, PLEACH_SUBSHAPE_KIND_NONE, 0, 0}; }
inline Element face(Instance part, uint64_t id, uint64_t body = 0) { return {part, PLEACH_SUBSHAPE_KIND_FACE, id, body}; }
inline PleachTarget of_document() { return {PLEACH_TARGET_KIND_DOCUMENT, 0}; }
inline PleachTarget of_instance(Instance instance) { return {PLEACH_TARGET_KIND_INSTANCE, instance}; }
inline PleachTarget of_node(Node node) { return {PLEACH_TARGET_KIND_NODE, node}; }

// Any failure of Pleach. An exception from a callback is thrown as it is, by the call that has caused the callback.
class Error : public std::runtime_error {
public:
    Error(PleachStatus status, const char *message) : std::runtime_error(message), status_(status) {}
    PleachStatus status() const noexcept { return status_; }

private:
    PleachStatus status_;
};

namespace detail {

// The exception of a callback, while Pleach's own frames return.
inline thread_local std::exception_ptr pending;

template <class Call> PleachStatus contain(Call &&call) noexcept {
    try {
        call();
        return PLEACH_STATUS_OK;
    } catch (...) {
        pending = std::current_exception();
        return PLEACH_STATUS_CALLBACK;
    }
}

} // namespace detail

// Throws unless a C function has succeeded.
inline void check(PleachStatus status) {
    if (status == PLEACH_STATUS_OK) return;
    if (status == PLEACH_STATUS_CALLBACK && detail::pending) std::rethrow_exception(std::exchange(detail::pending, nullptr));
    throw Error(status, pleach_last_error());
}

namespace detail {

// Calls a C function whose last parameter is its result.
template <class Result, class Function, class... Arguments> Result ask(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

using Block = std::unique_ptr<const void, void (*)(const void *)>;

template <class Function, class... Arguments> std::string text(Function function, Arguments... arguments) {
    const Block owned(ask<PleachText>(function, arguments...), pleach_free);
    return static_cast<const char *>(owned.get());
}

template <class List, class Function, class... Arguments> auto list(Function function, Arguments... arguments) {
    const auto all = ask<List>(function, arguments...);
    const Block owned(all.items, pleach_free);
    return std::vector(all.items, all.items + all.count);
}

// A point behind the camera has no pixel.
template <class Function, class Handle> std::optional<Vec2> pixel_of(Function project, Handle handle, Vec3 point) {
    Vec2 pixel{};
    const PleachStatus status = project(handle, point, &pixel);
    if (status == PLEACH_STATUS_NOT_FOUND) return std::nullopt;
    check(status);
    return pixel;
}

inline PleachInstances span(const std::vector<Instance> &all) { return {all.data(), all.size()}; }
inline std::optional<Hit> found(const Hit &hit) { return hit.element.instance ? std::optional(hit) : std::nullopt; }

template <class Handle, PleachStatus (*End)(Handle *)> struct Ender {
    void operator()(Handle *handle) const noexcept { End(handle); }
};

// Owns a handle, and can be moved. Afterward, its calls throw.
template <class Handle, PleachStatus (*End)(Handle *)> class Owner {
public:
    Handle *get() const noexcept { return handle_.get(); }

protected:
    explicit Owner(Handle *handle) : handle_(handle) {}
    std::unique_ptr<Handle, Ender<Handle, End>> handle_;
};

} // namespace detail

class Mesh : public detail::Owner<PleachMesh, pleach_mesh_free> {
public:
    explicit Mesh(PleachMesh *owned) : Owner(owned) {}
    explicit Mesh(const PleachMeshData &data) : Owner(detail::ask<PleachMesh *>(pleach_mesh_new, &data)) {}
    static Mesh box(Vec3 size) { return Mesh(detail::ask<PleachMesh *>(pleach_mesh_box, size)); }
};

class Brep : public detail::Owner<PleachBrep, pleach_brep_free> {
public:
    Brep() : Owner(detail::ask<PleachBrep *>(pleach_brep_new)) {}
    void add_vertex(uint64_t id, const Vec3 &point) { check(pleach_brep_add_vertex(get(), id, point)); }
    void add_edge(uint64_t id, const PleachCurve &curve, uint64_t start, uint64_t end) {
        check(pleach_brep_add_edge(get(), id, &curve, start, end));
    }
    void add_closed_edge(uint64_t id, const PleachCurve &curve) { check(pleach_brep_add_closed_edge(get(), id, &curve)); }
    void add_face(uint64_t id, const PleachSurface &surface, const std::vector<PleachEdgeUse> &edges) {
        check(pleach_brep_add_face(get(), id, &surface, edges.data(), edges.size()));
    }
    void begin_void() { check(pleach_brep_begin_void(get())); }
    Mesh tessellate(double tolerance = 0) const { return Mesh(detail::ask<PleachMesh *>(pleach_brep_tessellate, get(), tolerance)); }
};

class Document;

// An open transaction, which is rolled back unless it is committed.
class Edit : public detail::Owner<PleachEdit, pleach_edit_roll_back> {
public:
    using Instances = std::vector<Instance>;

    inline Edit(const Document &document, const std::string &name);
    void commit() { check(pleach_edit_commit(get())); }

    Node add_group(const std::string &name) { return detail::ask<Node>(pleach_edit_add_group, get(), name.c_str()); }
    Node add_part(const std::string &name, const std::vector<PleachBody> &bodies) {
        return detail::ask<Node>(pleach_edit_add_part, get(), name.c_str(), bodies.data(), bodies.size());
    }
    Node add_part(const std::string &name, const Mesh &mesh, const std::optional<Material> &material = {}) {
        return add_part(name, {{mesh.get(), material ? &*material : nullptr}});
    }
    Link place(Node node, const Matrix &transform = pleach_translation(0, 0, 0), Node group = 0) {
        return detail::ask<Link>(pleach_edit_place, get(), group, node, &transform);
    }
    void set_transform(Link link, const Matrix &transform) { check(pleach_edit_set_transform(get(), link, &transform)); }
    void transform(const Instances &all, const Matrix &by, PleachScope scope = this_instance, PleachSpace space = PLEACH_SPACE_WORLD) {
        check(pleach_edit_transform(get(), detail::span(all), &by, space, scope));
    }
    void translate(const Instances &all, Vec3 by, PleachScope scope = this_instance) {
        transform(all, pleach_translation(by.x, by.y, by.z), scope);
    }
    void set_pose(const Instances &all, const Matrix &pose, PleachScope scope = this_instance, PleachSpace space = PLEACH_SPACE_WORLD) {
        check(pleach_edit_set_pose(get(), detail::span(all), &pose, space, scope));
    }
    void mate(const Element &moving, const Element &fixed, double offset = 0, bool is_flipped = false, PleachScope scope = this_instance) {
        check(pleach_edit_mate(get(), moving, fixed, offset, is_flipped, scope));
    }
    void remove(const Instances &all, PleachScope scope = this_instance) { check(pleach_edit_delete(get(), detail::span(all), scope)); }
    Instances duplicate(const Instances &all, bool is_copy = false, PleachScope scope = this_instance) {
        return detail::list<PleachInstances>(pleach_edit_duplicate, get(), detail::span(all), is_copy, scope);
    }
    Instance group(const Instances &all, const std::string &name, PleachScope scope = this_instance) {
        return detail::ask<Instance>(pleach_edit_group, get(), detail::span(all), name.c_str(), scope);
    }
    void ungroup(const Instances &all, PleachScope scope = this_instance) { check(pleach_edit_ungroup(get(), detail::span(all), scope)); }
    void reparent(const Instances &all, Instance parent, PleachScope scope = this_instance) {
        check(pleach_edit_reparent(get(), detail::span(all), parent, scope));
    }
    void reorder(const Instances &all, Instance before = 0, PleachScope scope = this_instance) {
        check(pleach_edit_reorder(get(), detail::span(all), before, scope));
    }
    void make_unique(const Instances &all) { check(pleach_edit_make_unique(get(), detail::span(all))); }
    inline Instance insert(const Document &source, Instance parent, PleachScope scope = this_instance);
    void replace_mesh(Instance part, const Mesh &mesh, uint64_t body = 0, PleachScope scope = this_instance) {
        check(pleach_edit_replace_mesh(get(), part, body, mesh.get(), scope));
    }
    void rename(PleachTarget target, const std::string &name, PleachScope scope = this_instance) {
        check(pleach_edit_rename(get(), target, name.c_str(), scope));
    }
    void set_visible(PleachTarget target, bool is_visible) { check(pleach_edit_set_visible(get(), target, is_visible)); }
    void set_material(PleachTarget target, const std::optional<Material> &material) {
        check(pleach_edit_set_material(get(), target, material ? &*material : nullptr));
    }
    void set_material(const Element &face, const std::optional<Material> &material) {
        check(pleach_edit_set_face_material(get(), face, material ? &*material : nullptr));
    }
    void set_attribute(PleachTarget target, const std::string &key, const PleachValue &value) {
        check(pleach_edit_set_attribute(get(), target, key.c_str(), &value));
    }
    void set_attribute(PleachTarget target, const std::string &key, double number) {
        set_attribute(target, key, PleachValue{PLEACH_VALUE_KIND_NUMBER, 0, number, nullptr, 0});
    }
    template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
    void set_attribute(PleachTarget target, const std::string &key, Integer integer) {
        const auto kind = std::is_same_v<Integer, bool> ? PLEACH_VALUE_KIND_BOOL : PLEACH_VALUE_KIND_INTEGER;
        set_attribute(target, key, PleachValue{kind, static_cast<int64_t>(integer), 0, nullptr, 0});
    }
    void set_attribute(PleachTarget target, const std::string &key, const std::string &text) {
        set_attribute(target, key, PleachValue{PLEACH_VALUE_KIND_TEXT, 0, 0, text.data(), text.size()});
    }
};

// Calls its listener until it is destroyed.
using Subscription = std::shared_ptr<void>;

// A document. Copies of this object share the document, which is freed with the last of them.
class Document {
public:
    explicit Document(PleachUnit unit = PLEACH_UNIT_NONE, PleachUpAxis up = PLEACH_UP_AXIS_Z)
        : Document(Owned{detail::ask<PleachDocument *>(pleach_document_new, unit, up)}) {}
    static Document sample() { return Document(Owned{detail::ask<PleachDocument *>(pleach_document_sample)}); }
    static Document open(const std::string &path, const PleachOpenOptions &options = {}) {
        return Document(Owned{detail::ask<PleachDocument *>(pleach_document_open, path.c_str(), &options)});
    }
    PleachDocument *get() const noexcept { return handle_.get(); }

    // Gives up unsaved work and its journal. All copies of this object then throw.
    void close() { check(pleach_document_close(get())); }
    void save() { check(pleach_document_save(get())); }
    void save_as(const std::string &path) { check(pleach_document_save_as(get(), path.c_str())); }
    // Returns the warnings.
    std::string export_to(const std::string &path, const std::optional<std::vector<Instance>> &only = {}) const {
        const PleachInstances some = only ? detail::span(*only) : PleachInstances{};
        return detail::text(pleach_document_export, get(), path.c_str(), only ? &some : nullptr);
    }
    PleachDocumentInfo info() const { return detail::ask<PleachDocumentInfo>(pleach_document_info, get()); }
    std::string file() const { return detail::text(pleach_document_path, get()); }
    std::string warnings() const { return detail::text(pleach_document_warnings, get()); }

    // Runs `edits` with an Edit, as one undo step. An exception rolls them back.
    template <class Edits> void transaction(const std::string &name, Edits &&edits) {
        Edit edit(*this, name);
        edits(edit);
        edit.commit();
    }
    bool undo() { return detail::ask<bool>(pleach_document_undo, get()); }
    bool redo() { return detail::ask<bool>(pleach_document_redo, get()); }
    std::string undo_name(size_t index = 0) const { return detail::text(pleach_document_step_name, get(), false, index); }
    std::string redo_name(size_t index = 0) const { return detail::text(pleach_document_step_name, get(), true, index); }

    [[nodiscard]] Subscription subscribe(std::function<void(const Changes &)> listener) {
        using Listener = decltype(listener);
        const PleachListener call = [](void *user, const Changes *changes) {
            return detail::contain([&] { (*static_cast<Listener *>(user))(*changes); });
        };
        const PleachDestroy destroy = [](void *user) { delete static_cast<Listener *>(user); };
        const auto id = detail::ask<uint64_t>(pleach_document_subscribe, get(), call, new Listener(std::move(listener)), destroy);
        return Subscription(get(), [id](PleachDocument *document) { pleach_document_unsubscribe(document, id); });
    }

    Instance root() const { return find("/"); }
    Instance find(const std::string &path) const { return detail::ask<Instance>(pleach_document_find, get(), path.c_str()); }
    PleachInstanceInfo info(Instance own) const { return detail::ask<PleachInstanceInfo>(pleach_instance_info, get(), own); }
    std::string name(Instance own) const { return detail::text(pleach_instance_name, get(), own); }
    std::string path(Instance own) const { return detail::text(pleach_instance_path, get(), own); }
    std::string node_name(Node node) const { return detail::text(pleach_node_name, get(), node); }
    std::vector<Instance> children(Instance own) const { return detail::list<PleachInstances>(pleach_instance_children, get(), own); }
    std::vector<Instance> parts(Instance own) const { return detail::list<PleachInstances>(pleach_instance_parts, get(), own); }
    std::vector<Instance> instances_of(Node node) const { return detail::list<PleachInstances>(pleach_node_instances, get(), node); }
    std::vector<Instance> placed_by(Link link) const { return detail::list<PleachInstances>(pleach_link_instances, get(), link); }
    std::vector<Element> subshapes(Instance part, PleachSubshapeKind kind = PLEACH_SUBSHAPE_KIND_FACE) const {
        return detail::list<PleachElements>(pleach_instance_subshapes, get(), part, kind);
    }
    Matrix world_transform(Instance own) const { return detail::ask<Matrix>(pleach_instance_world_transform, get(), own); }
    PleachBox bounds(Instance own) const { return detail::ask<PleachBox>(pleach_instance_bounds, get(), own); }
    PleachVolume volume(Instance own) const { return detail::ask<PleachVolume>(pleach_instance_volume, get(), own); }
    PleachFaceGeometry geometry(Element face) const { return detail::ask<PleachFaceGeometry>(pleach_document_face, get(), face); }
    PleachReading distance(Element first, Element second) const {
        return detail::ask<PleachReading>(pleach_document_distance, get(), first, second);
    }
    std::vector<PleachClash> clashes(Instance within, double clearance = 0) const {
        return detail::list<PleachClashes>(pleach_instance_clashes, get(), within, clearance);
    }
    std::optional<Hit> pick(Vec3 origin, Vec3 direction) const {
        return detail::found(detail::ask<Hit>(pleach_document_pick, get(), origin, direction));
    }
    // An attribute that is text or bytes.
    std::optional<std::string> text(PleachTarget target, const std::string &key) const {
        const auto value = detail::ask<PleachValue>(pleach_document_attribute, get(), target, key.c_str());
        const detail::Block owned(value.data, pleach_free);
        const auto *start = static_cast<const char *>(value.data);
        const bool has_text = value.kind == PLEACH_VALUE_KIND_TEXT || value.kind == PLEACH_VALUE_KIND_BYTES;
        return has_text ? std::optional(std::string(start, start + value.size)) : std::nullopt;
    }
    // An attribute that is a number.
    std::optional<double> number(PleachTarget target, const std::string &key) const {
        const auto value = detail::ask<PleachValue>(pleach_document_attribute, get(), target, key.c_str());
        pleach_free(value.data);
        const bool has_number = value.kind == PLEACH_VALUE_KIND_NUMBER || value.kind == PLEACH_VALUE_KIND_INTEGER;
        return has_number ? std::optional(value.number) : std::nullopt;
    }

    std::vector<Element> selection() const { return detail::list<PleachElements>(pleach_document_selection, get()); }
    // The selected instances, each once, also those of which only faces or edges are selected.
    std::vector<Instance> selected() const {
        std::vector<Instance> all;
        for (const Element &own : selection()) {
            if (all.empty() || all.back() != own.instance) all.push_back(own.instance);
        }
        return all;
    }
    void set_selection(const std::vector<Element> &all) { check(pleach_document_select(get(), {all.data(), all.size()})); }
    void select(const std::vector<Instance> &instances) {
        std::vector<Element> all(instances.size());
        for (size_t index = 0; index < all.size(); ++index) all[index] = whole(instances[index]);
        set_selection(all);
    }

private:
    struct Owned {
        PleachDocument *handle;
    };
    explicit Document(Owned owned) : handle_(owned.handle, pleach_document_free) {}
    std::shared_ptr<PleachDocument> handle_;
};

inline Edit::Edit(const Document &document, const std::string &name)
    : Owner(detail::ask<PleachEdit *>(pleach_document_begin, document.get(), name.c_str())) {}

inline Instance Edit::insert(const Document &source, Instance parent, PleachScope scope) {
    return detail::ask<Instance>(pleach_edit_insert, get(), source.get(), parent, scope);
}

// What a Tool draws on. Its calls throw once that callback has returned.
struct Canvas {
    PleachCanvas *handle;

    std::optional<Vec2> project(Vec3 point) const { return detail::pixel_of(pleach_canvas_project, handle, point); }
    Matrix world_transform(Instance own) const { return detail::ask<Matrix>(pleach_canvas_world_transform, handle, own); }
    std::optional<Hit> hover() const { return detail::found(detail::ask<Hit>(pleach_canvas_hover, handle)); }
    void line(const std::vector<Vec2> &pixels, Color color, float width = 1.5f) const {
        check(pleach_canvas_line(handle, pixels.data(), pixels.size(), color, width));
    }
    void polygon(const std::vector<Vec2> &pixels, Color color) const {
        check(pleach_canvas_polygon(handle, pixels.data(), pixels.size(), color));
    }
    void circle(Vec2 center, double radius, Color color, float width = 0) const {
        check(pleach_canvas_circle(handle, center, radius, color, width));
    }
    void text(const std::string &text, Vec2 pixel, Vec2 align = {}, const std::optional<Color> &color = {}) const {
        check(pleach_canvas_text(handle, text.c_str(), pixel, align, color ? &*color : nullptr));
    }
    void polyline(const std::vector<Vec3> &points, Color color, float width = 1.5f, bool is_on_top = false) const {
        check(pleach_canvas_polyline(handle, points.data(), points.size(), color, width, is_on_top));
    }
    void mesh(const Mesh &mesh, const Material &material, const Matrix &transform, bool is_on_top = false) const {
        check(pleach_canvas_mesh(handle, mesh.get(), &material, &transform, is_on_top));
    }
    void outline(const std::vector<Instance> &all, Color color) const { check(pleach_canvas_outline(handle, detail::span(all), color)); }
};

// What a Tool knows of its view. Its calls throw once that callback has returned.
struct Context {
    PleachContext *handle;

    std::optional<Hit> pick(Vec2 pixel) const { return detail::found(detail::ask<Hit>(pleach_context_pick, handle, pixel)); }
    PleachRay ray(Vec2 pixel) const { return detail::ask<PleachRay>(pleach_context_ray, handle, pixel); }
    void request_frame() const { check(pleach_context_request_frame(handle)); }
};

// An augmentation of your own, as PleachTool describes it.
class Tool {
public:
    virtual ~Tool() = default;
    virtual void draw(Canvas, const Changes &) {}
    // Returns whether it claims the signal.
    virtual bool handle(const Signal &, Context) { return false; }
};

// A view, which keeps its document open.
class View {
public:
    explicit View(Document document, uint32_t width = 800, uint32_t height = 600)
        : document_(std::move(document)), handle_(detail::ask<PleachView *>(pleach_view_new, document_.get(), width, height)) {}
    PleachView *get() const noexcept { return handle_.get(); }
    Document document() const { return document_; }

    void resize(uint32_t width, uint32_t height, double scale = 1) { check(pleach_view_resize(get(), width, height, scale)); }
    PleachCamera camera() const { return detail::ask<PleachCamera>(pleach_view_camera, get()); }
    void set_camera(const PleachCamera &camera) { check(pleach_view_set_camera(get(), &camera)); }
    void look_from(PleachSide side) { check(pleach_view_look_from(get(), side)); }
    void fit(const std::vector<Instance> &all = {}) { check(pleach_view_fit(get(), detail::span(all))); }
    std::optional<Vec2> project(Vec3 point) const { return detail::pixel_of(pleach_view_project, get(), point); }
    PleachRay ray(Vec2 pixel) const { return detail::ask<PleachRay>(pleach_view_ray, get(), pixel); }
    std::optional<Hit> pick(Vec2 pixel) const { return detail::found(detail::ask<Hit>(pleach_view_pick, get(), pixel)); }

    void set_mode(PleachDisplayMode mode) { check(pleach_view_set_mode(get(), mode)); }
    void set_background(Color color) { check(pleach_view_set_background(get(), color)); }
    void show_overlay(PleachOverlay overlay, bool is_shown = true) { check(pleach_view_show_overlay(get(), overlay, is_shown)); }
    void set_gizmo(PleachGizmo kind, const PleachGizmoOptions &options = {}) { check(pleach_view_set_gizmo(get(), kind, &options)); }
    void set_mating(bool is_on, PleachScope scope = this_instance) { check(pleach_view_set_mating(get(), is_on, scope)); }
    void set_measuring(PleachMeasureKind kind) { check(pleach_view_set_measuring(get(), kind)); }
    std::vector<PleachReading> measurements() const { return detail::list<PleachReadings>(pleach_view_measurements, get()); }
    void set_sections(const std::vector<PleachPlane> &all, bool has_handles = true) {
        check(pleach_view_set_sections(get(), all.data(), all.size(), has_handles));
    }
    void set_labels(const std::vector<PleachLabel> &all) { check(pleach_view_set_labels(get(), all.data(), all.size())); }
    void mark_clashes(bool is_on, double clearance = 0) { check(pleach_view_mark_clashes(get(), is_on, clearance)); }
    void hide(const std::vector<Instance> &all) { check(pleach_view_hide(get(), detail::span(all))); }
    void isolate(const std::vector<Instance> &all, bool ghosts_rest = false) {
        check(pleach_view_isolate(get(), detail::span(all), ghosts_rest));
    }
    void explode(double amount) { check(pleach_view_explode(get(), amount)); }

    uint64_t add_tool(std::shared_ptr<Tool> tool) {
        using Kept = std::shared_ptr<Tool>;
        if (!tool) throw Error(PLEACH_STATUS_INVALID_ARGUMENT, "the tool is null");
        const PleachTool callbacks{
            [](void *user, PleachCanvas *canvas, const Changes *changes) {
                return detail::contain([&] { (*static_cast<Kept *>(user))->draw({canvas}, *changes); });
            },
            [](void *user, const Signal *signal, PleachContext *context, bool *is_claimed) {
                return detail::contain([&] { *is_claimed = (*static_cast<Kept *>(user))->handle(*signal, {context}); });
            },
            new Kept(std::move(tool)),
            [](void *user) { delete static_cast<Kept *>(user); },
        };
        return detail::ask<uint64_t>(pleach_view_add_tool, get(), &callbacks);
    }
    void remove_tool(uint64_t id) { check(pleach_view_remove_tool(get(), id)); }
    void request_frame() { check(pleach_view_request_frame(get())); }

    void set_mouse(PleachMouse preset) { check(pleach_view_set_mouse(get(), preset)); }
    void set_selecting(PleachSelecting selecting) { check(pleach_view_set_selecting(get(), selecting)); }
    void pointer(PleachPointerAction action, Vec2 pixel, PleachButton button = PLEACH_BUTTON_LEFT, uint64_t finger = 0) {
        const PleachPointerEvent event{action, pixel, button, finger};
        check(pleach_view_pointer(get(), &event));
    }
    void wheel(Vec2 notches) { check(pleach_view_wheel(get(), notches)); }
    void key(const std::string &code, bool is_down) { check(pleach_view_key(get(), code.c_str(), is_down)); }
    void set_modifiers(PleachModifiers held) { check(pleach_view_set_modifiers(get(), held)); }
    void focus_lost() { check(pleach_view_focus_lost(get())); }
    void set_waker(std::function<void()> waker) {
        using Waker = decltype(waker);
        const auto call = [](void *user) { return detail::contain(*static_cast<Waker *>(user)); };
        const auto destroy = [](void *user) { delete static_cast<Waker *>(user); };
        check(pleach_view_set_waker(get(), call, new Waker(std::move(waker)), destroy));
    }
    void tick() { check(pleach_view_tick(get())); }
    PleachNeeds needs() const { return detail::ask<PleachNeeds>(pleach_view_needs, get()); }

private:
    Document document_;
    std::unique_ptr<PleachView, detail::Ender<PleachView, pleach_view_free>> handle_;
};

// Rows of sRGB bytes from the top, with red, green, blue and alpha for each pixel.
struct Image {
    uint32_t width, height;
    std::vector<uint8_t> pixels;
};

// A renderer, which is used and destroyed on the thread that made it.
class Renderer : public detail::Owner<PleachRenderer, pleach_renderer_free> {
public:
    static Renderer headless(PleachBackend backend = PLEACH_BACKEND_BEST) {
        return Renderer(detail::ask<PleachRenderer *>(pleach_renderer_headless, backend));
    }
    // `address_of` takes the name of an OpenGL function, and returns a pointer to it.
    template <class Loader> static Renderer opengl(Loader address_of) {
        const auto load = [](void *user, const char *name) noexcept {
            return reinterpret_cast<PleachFunction>((*static_cast<Loader *>(user))(name));
        };
        return Renderer(detail::ask<PleachRenderer *>(pleach_renderer_opengl, +load, &address_of));
    }
    static Renderer vulkan(const PleachVulkanDevice &host) {
        return Renderer(detail::ask<PleachRenderer *>(pleach_renderer_vulkan, &host));
    }

    void draw(View &view) { check(pleach_renderer_draw(get(), view.get())); }
    void draw(View &view, uint32_t framebuffer, PleachRect viewport, const Matrix &projection) {
        check(pleach_renderer_draw_with_opengl_depth(get(), view.get(), framebuffer, viewport, &projection));
    }
    void draw(View &view, const PleachVulkanImage &depth, const Matrix &projection) {
        check(pleach_renderer_draw_with_vulkan_depth(get(), view.get(), &depth, &projection));
    }
    void show_in(uint32_t framebuffer, PleachRect viewport) { check(pleach_renderer_show_in_opengl(get(), framebuffer, viewport)); }
    void show_in(const PleachVulkanImage &image) { check(pleach_renderer_show_in_vulkan(get(), &image)); }
    void save_png(View &view, const std::string &path) { check(pleach_renderer_save_png(get(), view.get(), path.c_str())); }
    Image render(View &view) {
        const auto image = detail::ask<PleachImage>(pleach_renderer_render, get(), view.get());
        const detail::Block owned(image.pixels, pleach_free);
        return {image.width, image.height, {image.pixels, image.pixels + size_t{4} * image.width * image.height}};
    }

private:
    using Owner::Owner;
};

} // namespace pleach
