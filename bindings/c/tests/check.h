// The assertions of the tests.
#pragma once

#include <pleach/pleach.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOLT "/Front axle/Right wheel/Bolt[2]"

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define NEAR(found, wanted) EXPECT(fabs((found) - (wanted)) < 1e-6)
#define OK(call) EXPECT((call) == PLEACH_STATUS_OK)
// The call gives this status, and a message with these words.
#define FAILS(status, words, call) EXPECT((call) == PLEACH_STATUS_##status && strstr(pleach_last_error(), words))

static inline void expect(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, condition, pleach_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline PleachInstance find(const PleachDocument *document, const char *path) {
    PleachInstance instance;
    OK(pleach_document_find(document, path, &instance));
    return instance;
}

static inline PleachVec3 place_of(const PleachDocument *document, PleachInstance instance) {
    PleachMatrix matrix;
    OK(pleach_instance_world_transform(document, instance, &matrix));
    const PleachVec3 place = {matrix.m[12], matrix.m[13], matrix.m[14]};
    return place;
}

static inline size_t undo_steps(const PleachDocument *document) {
    PleachDocumentInfo info;
    OK(pleach_document_info(document, &info));
    return info.undo_steps;
}

// Compares text that Pleach has returned, and frees it.
static inline bool is_text(PleachText text, const char *wanted) {
    const bool is_same = strcmp(text, wanted) == 0;
    pleach_free(text);
    return is_same;
}

static inline void point(PleachView *view, PleachPointerAction action, PleachVec2 pixel) {
    const PleachPointerEvent event = {action, pixel, PLEACH_BUTTON_LEFT, 0};
    OK(pleach_view_pointer(view, &event));
}
