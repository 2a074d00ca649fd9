// Documents, edits, geometry, listening and input, without a renderer.
#include "check.h"

static const double pi = 3.14159265358979323846;
static const PleachScope one = PLEACH_SCOPE_THIS_INSTANCE;

static PleachInstance add(PleachDocument *document, const char *name, PleachMesh *mesh) {
    const PleachMatrix identity = pleach_translation(0, 0, 0);
    PleachEdit *edit;
    PleachNode part;
    PleachInstances instances;
    OK(pleach_document_begin(document, "Add", &edit));
    OK(pleach_edit_add_part(edit, name, &(PleachBody){mesh, NULL}, 1, &part));
    OK(pleach_edit_place(edit, 0, part, &identity, NULL));
    OK(pleach_edit_commit(edit));
    OK(pleach_mesh_free(mesh));
    OK(pleach_node_instances(document, part, &instances));
    const PleachInstance instance = instances.items[0];
    pleach_free(instances.items);
    return instance;
}

static void an_instance_keeps_its_number_through_edits(PleachDocument *car) {
    const PleachInstance bolt = find(car, BOLT), other = find(car, "/Rear axle/Right wheel/Bolt[2]");
    const PleachInstances just_it = {&bolt, 1};
    const PleachVec3 before = place_of(car, bolt), other_before = place_of(car, other);
    const PleachMatrix up = pleach_translation(0, 0, 5);
    PleachEdit *edit;
    PleachInstance group;
    PleachText text;
    OK(pleach_document_begin(car, "Größe", &edit));
    OK(pleach_edit_transform(edit, just_it, &up, PLEACH_SPACE_WORLD, one));
    OK(pleach_edit_group(edit, just_it, "Loose", one, &group));
    OK(pleach_edit_reparent(edit, (PleachInstances){&group, 1}, find(car, "/"), one));
    OK(pleach_edit_rename(edit, (PleachTarget){PLEACH_TARGET_KIND_INSTANCE, bolt}, "螺栓", one));
    OK(pleach_edit_commit(edit));
    EXPECT(find(car, "/Loose/螺栓") == bolt);
    NEAR(place_of(car, bolt).z, before.z + 5);
    NEAR(place_of(car, other).z, other_before.z);
    OK(pleach_document_step_name(car, false, 0, &text));
    EXPECT(is_text(text, "Größe"));

    bool was_undone;
    OK(pleach_document_undo(car, &was_undone));
    EXPECT(was_undone && find(car, BOLT) == bolt && place_of(car, bolt).z == before.z);
    OK(pleach_document_undo(car, &was_undone));
    EXPECT(!was_undone);
}

static void attributes_keep_their_values(PleachDocument *car) {
    const PleachTarget bolt = {PLEACH_TARGET_KIND_INSTANCE, find(car, BOLT)};
    const PleachValue values[] = {
        {.kind = PLEACH_VALUE_KIND_BOOL, .integer = 1},
        {.kind = PLEACH_VALUE_KIND_INTEGER, .integer = INT64_MIN, .number = (double)INT64_MIN},
        {.kind = PLEACH_VALUE_KIND_NUMBER, .number = 0.5},
        {.kind = PLEACH_VALUE_KIND_TEXT, .data = "M\0" "12", .size = 4},
        {.kind = PLEACH_VALUE_KIND_BYTES, .data = "\xff\0", .size = 2},
        {.kind = PLEACH_VALUE_KIND_ABSENT},
    };
    PleachEdit *edit;
    OK(pleach_document_begin(car, "Set", &edit));
    for (const PleachValue *own = values; own < values + sizeof values / sizeof *values; ++own) {
        PleachValue read;
        OK(pleach_edit_set_attribute(edit, bolt, "acme:data", own));
        OK(pleach_document_attribute(car, bolt, "acme:data", &read));
        EXPECT(read.kind == own->kind && read.integer == own->integer && read.number == own->number && read.size == own->size);
        EXPECT(read.size == 0 || memcmp(read.data, own->data, read.size) == 0);
        pleach_free(read.data);
    }
    OK(pleach_edit_roll_back(edit));
}

static void a_kernels_mesh_has_its_ids_and_exact_faces(PleachDocument *document) {
    const PleachVec3 positions[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const PleachFaceGeometry ball = {.id = 7, .shape = PLEACH_SHAPE_SPHERE, .radius = 1, .area = 4 * pi};
    const double moment = 8 * pi / 15;
    const PleachMeshData data = {
        .positions = positions, .position_count = 3, .triangles = (uint32_t[]){0, 1, 2}, .triangle_count = 1,
        .face_ids = (uint64_t[]){7}, .edges = &(PleachEdge){8, (uint32_t[]){0, 1}, 2}, .edge_count = 1,
        .vertices = &(PleachVertex){9, 0}, .vertex_count = 1, .faces = &ball, .face_count = 1,
        .solid = &(PleachSolid){4 * pi / 3, {0, 0, 0}, {moment, 0, 0, 0, moment, 0, 0, 0, moment}}};
    PleachMesh *mesh;
    OK(pleach_mesh_new(&data, &mesh));
    const PleachInstance part = add(document, "Ball", mesh);

    PleachHit hit;
    PleachFaceGeometry face;
    PleachVolume volume;
    PleachElements selection;
    OK(pleach_document_pick(document, (PleachVec3){1, 1, 1}, (PleachVec3){-1, -1, -1}, &hit));
    OK(pleach_document_face(document, hit.element, &face));
    OK(pleach_instance_volume(document, part, &volume));
    EXPECT(hit.element.instance == part && face.id == 7 && face.shape == PLEACH_SHAPE_SPHERE && !face.is_approximate);
    NEAR(volume.volume, 4 * pi / 3);
    const PleachElement others[] = {{part, PLEACH_SUBSHAPE_KIND_EDGE, 8}, {part, PLEACH_SUBSHAPE_KIND_VERTEX, 9}};
    OK(pleach_document_select(document, (PleachElements){others, 2}));
    OK(pleach_document_selection(document, &selection));
    EXPECT(selection.count == 2 && selection.items[1].id == 9);
    pleach_free(selection.items);
}

static void a_kernels_surfaces_are_meshed_and_exported_exactly(PleachDocument *document) {
    const PleachFrame bottom = {.axis = {0, 0, 1}}, top = {.origin = {0, 0, 30}, .axis = {0, 0, 1}};
    // The upper rim is a circle as a rational spline.
    const double w = sqrt(0.5), knots[] = {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4}, weights[] = {1, w, 1, w, 1, w, 1, w, 1};
    const PleachVec3 points[] = {{10, 0, 30},    {10, 10, 30}, {0, 10, 30},   {-10, 10, 30}, {-10, 0, 30},
                                 {-10, -10, 30}, {0, -10, 30}, {10, -10, 30}, {10, 0, 30}};
    const PleachCurve rim = {.kind = PLEACH_CURVE_KIND_SPLINE, .knots = {2, knots, 12}, .control = {points, weights, 9}};
    const PleachSurface side = {.kind = PLEACH_SURFACE_KIND_CYLINDER, .frame = bottom, .radius = 10};
    PleachBrep *can;
    PleachMesh *mesh;
    OK(pleach_brep_new(&can));
    OK(pleach_brep_add_closed_edge(can, 1, &(PleachCurve){.kind = PLEACH_CURVE_KIND_CIRCLE, .frame = bottom, .radius = 10}));
    OK(pleach_brep_add_vertex(can, 2, points[0]));
    OK(pleach_brep_add_edge(can, 2, &rim, 2, 2));
    OK(pleach_brep_add_face(can, 1, &side, (PleachEdgeUse[]){{1}, {2, true, true}}, 2));
    OK(pleach_brep_add_face(can, 2, &(PleachSurface){.frame = bottom, .is_reversed = true}, &(PleachEdgeUse){1, true}, 1));
    OK(pleach_brep_add_face(can, 3, &(PleachSurface){.frame = top}, &(PleachEdgeUse){2}, 1));
    OK(pleach_brep_tessellate(can, 0.5, &mesh));
    OK(pleach_brep_free(can));
    const PleachInstance part = add(document, "Can", mesh);

    PleachDocument *read;
    PleachVolume volume;
    OK(pleach_document_export(document, "can.step", &(PleachInstances){&part, 1}, NULL));
    OK(pleach_document_open("can.step", NULL, &read));
    OK(pleach_instance_volume(read, find(read, "/"), &volume));
    EXPECT(fabs(volume.volume / (3000 * pi) - 1) < 1e-6 && !volume.is_approximate);
    OK(pleach_document_free(read));
}

static void parts_are_measured_and_checked(PleachDocument *document) {
    PleachMesh *mesh;
    OK(pleach_mesh_box((PleachVec3){10, 10, 10}, &mesh));
    const PleachInstance first = add(document, "Block", mesh);
    PleachEdit *edit;
    PleachInstances made;
    OK(pleach_document_begin(document, "Stack", &edit));
    OK(pleach_edit_duplicate(edit, (PleachInstances){&first, 1}, false, one, &made));
    const PleachElement bottom = {made.items[0], PLEACH_SUBSHAPE_KIND_FACE, 4}, top = {first, PLEACH_SUBSHAPE_KIND_FACE, 5};
    pleach_free(made.items);
    OK(pleach_edit_mate(edit, bottom, top, 0.5, false, one));
    OK(pleach_edit_commit(edit));

    PleachReading distance;
    PleachClashes clashes;
    OK(pleach_document_distance(document, bottom, top, &distance));
    OK(pleach_instance_clashes(document, find(document, "/"), 1, &clashes));
    NEAR(distance.value, 0.5);
    EXPECT(clashes.count == 1 && clashes.items[0].kind == PLEACH_CLASH_KIND_CLEARANCE && clashes.items[0].parts[0] == first);
    pleach_free(clashes.items);
}

typedef struct {
    int moves, selections, destroyed;
    PleachLink link;
} Heard;

static PleachStatus hear(void *user, const PleachChanges *changes) {
    Heard *heard = user;
    heard->moves += changes->transform;
    heard->selections += changes->selection;
    if (changes->link_count == 1) heard->link = changes->links[0];
    return PLEACH_STATUS_OK;
}

static void forget(void *user) { ++((Heard *)user)->destroyed; }

static void clicks_select_and_drag_and_a_listener_hears_it(PleachDocument *car) {
    Heard heard = {0};
    uint64_t subscription;
    PleachView *view;
    PleachVec2 pixel;
    PleachInstanceInfo info;
    const PleachInstance bolt = find(car, BOLT);
    const PleachVec3 before = place_of(car, bolt);
    OK(pleach_document_subscribe(car, hear, &heard, forget, &subscription));
    OK(pleach_view_new(car, 800, 600, &view));
    OK(pleach_view_look_from(view, PLEACH_SIDE_FRONT));
    OK(pleach_view_set_gizmo(view, PLEACH_GIZMO_TRANSLATE, &(PleachGizmoOptions){.scope = PLEACH_SCOPE_ALL_USES, .grid = 100}));
    OK(pleach_view_project(view, before, &pixel));
    point(view, PLEACH_POINTER_ACTION_DOWN, pixel);
    point(view, PLEACH_POINTER_ACTION_UP, pixel);
    OK(pleach_view_tick(view));
    point(view, PLEACH_POINTER_ACTION_DOWN, (PleachVec2){pixel.x + 60, pixel.y});
    point(view, PLEACH_POINTER_ACTION_MOVE, (PleachVec2){pixel.x + 90, pixel.y});
    point(view, PLEACH_POINTER_ACTION_UP, (PleachVec2){pixel.x + 90, pixel.y});
    OK(pleach_view_tick(view));
    OK(pleach_instance_info(car, bolt, &info));
    EXPECT(info.is_selected && heard.selections == 1 && heard.moves == 1 && heard.link == info.link && undo_steps(car) == 1);
    NEAR(place_of(car, bolt).x, before.x + 200);

    OK(pleach_document_unsubscribe(car, subscription));
    OK(pleach_view_key(view, "Escape", true));
    OK(pleach_view_tick(view));
    OK(pleach_instance_info(car, bolt, &info));
    EXPECT(!info.is_selected && heard.selections == 1 && heard.destroyed == 1);
    OK(pleach_view_free(view));
}

static bool stop(void *user, double fraction) {
    (void)user, (void)fraction;
    return false;
}

static void files_keep_their_history_and_their_unsaved_work(PleachDocument *car) {
    PleachDocument *opened;
    PleachEdit *edit;
    FAILS(CANCELLED, "", pleach_document_open("stand.step", &(PleachOpenOptions){.progress = stop}, &opened));
    OK(pleach_document_export(car, "car.pleach", NULL, NULL));
    OK(pleach_document_open("car.pleach", NULL, &opened));
    OK(pleach_document_begin(opened, "Insert", &edit));
    OK(pleach_edit_insert(edit, car, find(opened, "/"), one, NULL));
    OK(pleach_edit_commit(edit));
    OK(pleach_document_free(opened));

    FAILS(UNSAVED_WORK, "Insert", pleach_document_open("car.pleach", NULL, &opened));
    OK(pleach_document_open("car.pleach", &(PleachOpenOptions){.recover = PLEACH_RECOVER_YES}, &opened));
    OK(pleach_document_save(opened));
    OK(pleach_document_undo(opened, NULL));
    OK(pleach_document_close(opened));
    OK(pleach_document_open("car.pleach", NULL, &opened));
    EXPECT(undo_steps(opened) == 1);
    OK(pleach_document_free(opened));
}

static void run(void (*test)(PleachDocument *), bool is_on_the_car) {
    PleachDocument *document;
    OK(is_on_the_car ? pleach_document_sample(&document) : pleach_document_new(PLEACH_UNIT_MILLIMETER, PLEACH_UP_AXIS_Z, &document));
    test(document);
    OK(pleach_document_close(document));
    EXPECT(pleach_live_objects() == 0);
}

int main(void) {
    run(an_instance_keeps_its_number_through_edits, true);
    run(attributes_keep_their_values, true);
    run(a_kernels_mesh_has_its_ids_and_exact_faces, false);
    run(a_kernels_surfaces_are_meshed_and_exported_exactly, false);
    run(parts_are_measured_and_checked, false);
    run(clicks_select_and_drag_and_a_listener_hears_it, true);
    run(files_keep_their_history_and_their_unsaved_work, true);
    return EXIT_SUCCESS;
}
