// Builds an assembly from a kernel's own mesh, picks a face, edits and undoes, and writes a document and a picture.
#include <pleach/pleach.h>

#include <stdio.h>
#include <stdlib.h>

static void check(PleachStatus status) {
    if (status != PLEACH_STATUS_OK) {
        fprintf(stderr, "bracket: %s\n", pleach_last_error());
        exit(EXIT_FAILURE);
    }
}

// A gusset, as a kernel would tessellate it. Its slanted face has the id 14.
static PleachMesh *gusset(void) {
    static const PleachVec3 positions[] = {{0, 0, 0}, {30, 0, 0}, {0, 0, 30}, {0, 4, 0}, {30, 4, 0}, {0, 4, 30}};
    static const uint32_t triangles[] = {0, 1, 2, 3, 5, 4, 0, 3, 4, 0, 4, 1, 0, 2, 5, 0, 5, 3, 1, 4, 5, 1, 5, 2};
    static const uint64_t face_ids[] = {10, 11, 12, 12, 13, 13, 14, 14};
    const PleachMeshData data = {
        .positions = positions, .position_count = 6, .triangles = triangles, .triangle_count = 8, .face_ids = face_ids};
    PleachMesh *mesh;
    check(pleach_mesh_new(&data, &mesh));
    return mesh;
}

static void build(PleachDocument *document) {
    PleachEdit *edit;
    check(pleach_document_begin(document, "Build", &edit));

    const PleachMaterial orange = pleach_material((PleachColor){0.9f, 0.5f, 0.15f, 1});
    PleachMesh *plate_mesh, *gusset_mesh = gusset();
    check(pleach_mesh_box((PleachVec3){40, 64, 4}, &plate_mesh));
    PleachNode plate_part, gusset_part;
    check(pleach_edit_add_part(edit, "Plate", &(PleachBody){plate_mesh, NULL}, 1, &plate_part));
    check(pleach_edit_add_part(edit, "Gusset", &(PleachBody){gusset_mesh, &orange}, 1, &gusset_part));
    check(pleach_mesh_free(plate_mesh));
    check(pleach_mesh_free(gusset_mesh));

    PleachMatrix place = pleach_translation(20, 32, -2);
    check(pleach_edit_place(edit, 0, plate_part, &place, NULL));
    // Three gussets, which are all one part.
    for (int index = 0; index < 3; ++index) {
        place = pleach_translation(0, 30 * index, 0);
        check(pleach_edit_place(edit, 0, gusset_part, &place, NULL));
    }
    check(pleach_edit_commit(edit));
}

int main(void) {
    PleachDocument *document;
    check(pleach_document_new(PLEACH_UNIT_MILLIMETER, PLEACH_UP_AXIS_Z, &document));
    build(document);

    PleachHit hit;
    check(pleach_document_pick(document, (PleachVec3){10, 32, 100}, (PleachVec3){0, 0, -1}, &hit));
    PleachText path;
    check(pleach_instance_path(document, hit.element.instance, &path));
    printf("The ray hits the face %llu of %s.\n", (unsigned long long)hit.element.id, path);
    pleach_free(path);

    PleachEdit *edit;
    check(pleach_document_begin(document, "Delete", &edit));
    check(pleach_edit_delete(edit, (PleachInstances){&hit.element.instance, 1}, PLEACH_SCOPE_THIS_INSTANCE));
    check(pleach_edit_commit(edit));
    check(pleach_document_undo(document, NULL));
    check(pleach_document_select(document, (PleachElements){&hit.element, 1}));
    check(pleach_document_save_as(document, "bracket.pleach"));

    PleachView *view;
    PleachRenderer *renderer;
    check(pleach_view_new(document, 800, 600, &view));
    check(pleach_renderer_headless(PLEACH_BACKEND_BEST, &renderer));
    check(pleach_renderer_save_png(renderer, view, "bracket.png"));
    check(pleach_renderer_free(renderer));
    check(pleach_view_free(view));
    check(pleach_document_free(document));
    return EXIT_SUCCESS;
}
