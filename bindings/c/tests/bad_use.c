// Each bad use gives an error, and leaves the document as it was.
#include "check.h"

static const PleachScope one = PLEACH_SCOPE_THIS_INSTANCE;
static const PleachColor red = {1, 0, 0, 1};
static PleachDocument *car;
static PleachView *view;
static PleachInstance bolt;

static void null_pointers_and_bad_values(void) {
    const PleachInstances just_it = {&bolt, 1};
    PleachMatrix matrix = pleach_translation(1, 0, 0);
    PleachEdit *edit;
    PleachMesh *mesh;
    PleachNode node;
    PleachHit hit;
    FAILS(INVALID_ARGUMENT, "document is null", pleach_document_undo(NULL, NULL));
    FAILS(INVALID_ARGUMENT, "result is null", pleach_document_find(car, "/", NULL));
    FAILS(INVALID_ARGUMENT, "result is null", pleach_document_begin(car, "Lost", NULL));
    FAILS(INVALID_ARGUMENT, "name is null", pleach_document_begin(car, NULL, &edit));
    FAILS(INVALID_ARGUMENT, "UTF-8", pleach_document_begin(car, "\xff", &edit));
    FAILS(INVALID_ARGUMENT, "listener is null", pleach_document_subscribe(car, NULL, NULL, NULL, NULL));
    FAILS(INVALID_ARGUMENT, "not finite", pleach_document_pick(car, (PleachVec3){NAN, 0, 0}, (PleachVec3){0, 0, 1}, &hit));
    FAILS(INVALID_ARGUMENT, "not finite", pleach_view_wheel(view, (PleachVec2){0, INFINITY}));
    FAILS(INVALID_ARGUMENT, "no value for the side", pleach_view_look_from(view, (PleachSide)99));
    FAILS(INVALID_ARGUMENT, "event is null", pleach_view_pointer(view, NULL));
    FAILS(INVALID_ARGUMENT, "no key", pleach_view_key(view, "a", true));
    FAILS(INVALID_ARGUMENT, "is null", pleach_renderer_vulkan(&(PleachVulkanDevice){0}, &(PleachRenderer *){0}));
    FAILS(INVALID_ARGUMENT, "is null", pleach_renderer_opengl(NULL, NULL, &(PleachRenderer *){0}));
    FAILS(NO_SUCH_FILE, "absent.step", pleach_document_open("absent.step", NULL, &(PleachDocument *){0}));
    FAILS(UNTITLED, "", pleach_document_save(car));

    PleachMeshData data = {.position_count = 3, .triangles = (uint32_t[]){0, 1, 3}, .triangle_count = 1};
    FAILS(INVALID_ARGUMENT, "positions is null", pleach_mesh_new(&data, &mesh));
    data.positions = (PleachVec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    FAILS(INVALID_ARGUMENT, "out of range", pleach_mesh_new(&data, &mesh));
    data.triangle_count = (size_t)-1;
    FAILS(INVALID_ARGUMENT, "too large", pleach_mesh_new(&data, &mesh));

    OK(pleach_document_begin(car, "Bad", &edit));
    FAILS(TRANSACTION_OPEN, "", pleach_document_undo(car, NULL));
    FAILS(INVALID_ARGUMENT, "matrix is null", pleach_edit_transform(edit, just_it, NULL, PLEACH_SPACE_WORLD, one));
    FAILS(INVALID_ARGUMENT, "instances is null", pleach_edit_delete(edit, (PleachInstances){NULL, 1}, one));
    FAILS(INVALID_ARGUMENT, "no value for the scope", pleach_edit_delete(edit, just_it, (PleachScope)-1));
    FAILS(INVALID_ARGUMENT, "result is null", pleach_edit_add_group(edit, "Lost", NULL));
    FAILS(INVALID_ARGUMENT, "mesh is null", pleach_edit_add_part(edit, "Part", &(PleachBody){0}, 1, &node));
    FAILS(NOT_FOUND, "", pleach_edit_place(edit, 0, 1000000, &matrix, NULL));
    matrix.m[3] = 1;
    FAILS(INVALID_ARGUMENT, "last row", pleach_edit_transform(edit, just_it, &matrix, PLEACH_SPACE_WORLD, one));
    matrix = pleach_rotation((PleachVec3){0, 0, 0}, 1);
    FAILS(INVALID_ARGUMENT, "not finite", pleach_edit_transform(edit, just_it, &matrix, PLEACH_SPACE_WORLD, one));
    OK(pleach_edit_commit(edit));
    FAILS(TRANSACTION_OVER, "ended", pleach_edit_commit(edit));
}

static void dead_foreign_and_freed_objects(void) {
    PleachDocument *other;
    PleachView *other_view;
    PleachEdit *edit;
    PleachText text;
    OK(pleach_document_begin(car, "Delete", &edit));
    OK(pleach_edit_delete(edit, (PleachInstances){&bolt, 1}, one));
    FAILS(DEAD_INSTANCE, "deleted", pleach_instance_name(car, bolt, &text));
    OK(pleach_edit_roll_back(edit));

    OK(pleach_document_sample(&other));
    FAILS(FOREIGN, "no instance of this document", pleach_instance_name(car, find(other, BOLT), &text));
    FAILS(FOREIGN, "", pleach_instance_name(car, 0, &text));
    FAILS(CLOSED, "never was one", pleach_view_tick((PleachView *)other));
    FAILS(CLOSED, "never was one", pleach_view_tick((PleachView *)&text));

    OK(pleach_view_new(other, 8, 8, &other_view));
    OK(pleach_document_begin(other, "Open", &edit));
    OK(pleach_document_free(other));
    FAILS(CLOSED, "freed", pleach_document_free(other));
    FAILS(CLOSED, "freed", pleach_document_undo(other, NULL));
    FAILS(CLOSED, "closed", pleach_view_tick(other_view));
    FAILS(CLOSED, "closed", pleach_edit_commit(edit));
    OK(pleach_view_free(other_view));
    OK(pleach_document_free(NULL));

    OK(pleach_instance_name(car, bolt, &text));
    pleach_free(text);
    pleach_free(text);
    pleach_free("never given");
}

static PleachContext *kept;
static PleachEdit *dragging;

static PleachStatus call_back_in(void *user, const PleachSignal *signal, PleachContext *context, bool *is_claimed) {
    (void)user;
    if (signal->kind != PLEACH_SIGNAL_KIND_PRESS) return PLEACH_STATUS_OK;
    kept = context;
    *is_claimed = true;
    FAILS(REENTERED, "callback", pleach_view_tick(view));
    FAILS(REENTERED, "callback", pleach_view_look_from(view, PLEACH_SIDE_TOP));
    FAILS(REENTERED, "callback", pleach_document_close(car));
    OK(pleach_document_begin(car, "Drag", &dragging));
    OK(pleach_edit_delete(dragging, (PleachInstances){&bolt, 1}, one));
    return pleach_context_pick(context, signal->pixel, NULL);
}

static PleachStatus edit_in_a_listener(void *user, const PleachChanges *changes) {
    (void)user, (void)changes;
    EXPECT(find(car, BOLT) == bolt);
    return pleach_document_undo(car, NULL);
}

static void callbacks_that_fail_or_call_back_in(void) {
    uint64_t id;
    OK(pleach_view_add_tool(view, &(PleachTool){.handle = call_back_in}, &id));
    point(view, PLEACH_POINTER_ACTION_DOWN, (PleachVec2){1, 1});
    FAILS(CALLBACK, "result is null", pleach_view_tick(view));
    FAILS(EXPIRED, "callback", pleach_context_request_frame(kept));
    FAILS(EXPIRED, "callback", pleach_canvas_circle((PleachCanvas *)kept, (PleachVec2){0, 0}, 1, red, 1));
    FAILS(TRANSACTION_OVER, "", pleach_edit_commit(dragging));
    OK(pleach_view_remove_tool(view, id));
    FAILS(NOT_FOUND, "", pleach_view_remove_tool(view, id));

    OK(pleach_document_subscribe(car, edit_in_a_listener, NULL, NULL, &id));
    FAILS(CALLBACK, "busy", pleach_document_select(car, (PleachElements){&(PleachElement){.instance = bolt}, 1}));
    OK(pleach_document_unsubscribe(car, id));
}

int main(void) {
    OK(pleach_document_sample(&car));
    OK(pleach_view_new(car, 40, 30, &view));
    bolt = find(car, BOLT);
    const PleachVec3 before = place_of(car, bolt);
    null_pointers_and_bad_values();
    dead_foreign_and_freed_objects();
    callbacks_that_fail_or_call_back_in();
    EXPECT(find(car, BOLT) == bolt && place_of(car, bolt).x == before.x && undo_steps(car) == 0);
    OK(pleach_view_free(view));
    OK(pleach_document_free(car));
    EXPECT(pleach_live_objects() == 0);
    return EXIT_SUCCESS;
}
