// Pleach, the scene and document core for CAD-style applications. `./dev api` writes this file from bindings/c/src.
//
// Errors. A function that can fail returns a PleachStatus, and pleach_last_error() then tells the cause. A call that fails
// changes nothing and writes no result. A null pointer is an error wherever a comment does not allow it.
//
// Ownership. The caller owns each handle that it is given, and ends it with the function that the handle's type names. A handle
// is checked when it is used, so one that was freed gives PLEACH_STATUS_CLOSED. Text and lists that a function returns are the
// caller's too, and pleach_free() frees them. Pleach copies all that it is given, except the `user` of a callback. Ids are plain
// numbers, and need no freeing.
//
// Threads. Any thread may use any handle but a PleachRenderer, which belongs to the thread that made it. Calls on one document
// and its views take turns. A callback runs on the thread of the call that causes it, and must return: it may neither throw nor
// jump out. It may read its document, and a call that cannot run inside it gives PLEACH_STATUS_REENTERED.
//
// Values. Text is UTF-8. Lengths are in the document's unit, and angles in radians. Pixels are logical ones from the top left,
// unless a comment says otherwise.

#ifndef PLEACH_H
#define PLEACH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The outcome of a call. A status keeps its number in every release.
typedef enum {
  // The call has succeeded.
  PLEACH_STATUS_OK = 0,
  // An argument is missing, is not finite, has the wrong shape or is out of its range.
  PLEACH_STATUS_INVALID_ARGUMENT = 1,
  // No object has this id, name or path.
  PLEACH_STATUS_NOT_FOUND = 2,
  // The instance was deleted. An undo can revive it.
  PLEACH_STATUS_DEAD_INSTANCE = 3,
  // The instance, or another object, belongs to another document.
  PLEACH_STATUS_FOREIGN = 4,
  // The document is closed, or the handle was freed.
  PLEACH_STATUS_CLOSED = 5,
  // A callback made a call that cannot run inside it.
  PLEACH_STATUS_REENTERED = 6,
  // What a callback was given is used after that callback has returned.
  PLEACH_STATUS_EXPIRED = 7,
  // A transaction or a drag must end first.
  PLEACH_STATUS_TRANSACTION_OPEN = 8,
  // The transaction was committed or rolled back.
  PLEACH_STATUS_TRANSACTION_OVER = 9,
  // The scene does not allow the edit or the query, as for a cycle or a mass without a density.
  PLEACH_STATUS_REFUSED = 10,
  // The work exceeds a limit.
  PLEACH_STATUS_TOO_LARGE = 11,
  // The caller cancelled the work.
  PLEACH_STATUS_CANCELLED = 12,
  // The file or its folder does not exist.
  PLEACH_STATUS_NO_SUCH_FILE = 13,
  // The file cannot be read or written.
  PLEACH_STATUS_IO = 14,
  // The file is malformed or damaged.
  PLEACH_STATUS_DAMAGED = 15,
  // The file has an unknown format, needs a newer Pleach, or cannot hold the model.
  PLEACH_STATUS_UNSUPPORTED = 16,
  // The document is open elsewhere.
  PLEACH_STATUS_LOCKED = 17,
  // Another program has replaced the document's file.
  PLEACH_STATUS_FILE_CHANGED = 18,
  // The document has no file yet.
  PLEACH_STATUS_UNTITLED = 19,
  // A crash has left unsaved work, and the caller has not said what to do with it.
  PLEACH_STATUS_UNSAVED_WORK = 20,
  // There is no suitable driver, or no display.
  PLEACH_STATUS_UNAVAILABLE = 21,
  // The renderer failed.
  PLEACH_STATUS_RENDER = 22,
  // The graphics device is lost. A new renderer can go on.
  PLEACH_STATUS_DEVICE_LOST = 23,
  // A callback failed.
  PLEACH_STATUS_CALLBACK = 24,
  // Pleach has a fault.
  PLEACH_STATUS_INTERNAL = 25,
} PleachStatus;

// What a target is.
typedef enum {
  PLEACH_TARGET_KIND_DOCUMENT,
  // One instance alone. No node is copied for that.
  PLEACH_TARGET_KIND_INSTANCE,
  // All uses of a node.
  PLEACH_TARGET_KIND_NODE,
  PLEACH_TARGET_KIND_LINK,
} PleachTargetKind;

// What a value is.
typedef enum {
  // There is no attribute. Setting this removes one.
  PLEACH_VALUE_KIND_ABSENT,
  // In `integer`.
  PLEACH_VALUE_KIND_BOOL,
  PLEACH_VALUE_KIND_INTEGER,
  PLEACH_VALUE_KIND_NUMBER,
  // In `data`. Text that a function returns also ends with a zero, which `size` does not count.
  PLEACH_VALUE_KIND_TEXT,
  // In `data`.
  PLEACH_VALUE_KIND_BYTES,
  // A list, a map or a reference that another language has stored. It is kept, and cannot be read or set here.
  PLEACH_VALUE_KIND_OTHER,
} PleachValueKind;

// The coordinates in which a transform is given.
typedef enum {
  PLEACH_SPACE_WORLD,
  PLEACH_SPACE_PARENT,
  PLEACH_SPACE_LOCAL,
} PleachSpace;

// Which instances an edit changes, if the edited one lies in a shared node.
typedef enum {
  // Only this one. The shared nodes on its path are copied first.
  PLEACH_SCOPE_THIS_INSTANCE,
  // It changes in every use of the shared node.
  PLEACH_SCOPE_ALL_USES,
} PleachScope;

// What is meant of an instance.
typedef enum {
  // The whole instance.
  PLEACH_SUBSHAPE_KIND_NONE,
  PLEACH_SUBSHAPE_KIND_FACE,
  PLEACH_SUBSHAPE_KIND_EDGE,
  PLEACH_SUBSHAPE_KIND_VERTEX,
} PleachSubshapeKind;

// A unit of length.
typedef enum {
  // No unit, or the default.
  PLEACH_UNIT_NONE,
  PLEACH_UNIT_MICROMETER,
  PLEACH_UNIT_MILLIMETER,
  PLEACH_UNIT_CENTIMETER,
  PLEACH_UNIT_METER,
  PLEACH_UNIT_INCH,
  PLEACH_UNIT_FOOT,
} PleachUnit;

// The axis that points up.
typedef enum {
  // That of the file or the format, and otherwise z.
  PLEACH_UP_AXIS_DEFAULT,
  PLEACH_UP_AXIS_Y,
  PLEACH_UP_AXIS_Z,
} PleachUpAxis;

// What to do with the unsaved work that a crash has left.
typedef enum {
  // Fail with PLEACH_STATUS_UNSAVED_WORK, and change nothing.
  PLEACH_RECOVER_ASK,
  // Open the work.
  PLEACH_RECOVER_YES,
  // Give up the work, and open the file.
  PLEACH_RECOVER_NO,
} PleachRecover;

// The shape of a face.
typedef enum {
  PLEACH_SHAPE_OTHER,
  PLEACH_SHAPE_PLANE,
  PLEACH_SHAPE_CYLINDER,
  PLEACH_SHAPE_CONE,
  PLEACH_SHAPE_SPHERE,
  PLEACH_SHAPE_TORUS,
} PleachShape;

// How two parts clash.
typedef enum {
  PLEACH_CLASH_KIND_INTERFERENCE,
  PLEACH_CLASH_KIND_CONTACT,
  PLEACH_CLASH_KIND_CLEARANCE,
} PleachClashKind;

// What a node is.
typedef enum {
  PLEACH_NODE_KIND_GROUP,
  PLEACH_NODE_KIND_PART,
  PLEACH_NODE_KIND_CAMERA,
  PLEACH_NODE_KIND_LIGHT,
} PleachNodeKind;

// What a curve is.
typedef enum {
  PLEACH_CURVE_KIND_LINE,
  PLEACH_CURVE_KIND_CIRCLE,
  PLEACH_CURVE_KIND_ELLIPSE,
  PLEACH_CURVE_KIND_SPLINE,
} PleachCurveKind;

// What a surface is.
typedef enum {
  PLEACH_SURFACE_KIND_PLANE,
  PLEACH_SURFACE_KIND_CYLINDER,
  // It has `radius` at the origin, and widens along the axis.
  PLEACH_SURFACE_KIND_CONE,
  PLEACH_SURFACE_KIND_SPHERE,
  PLEACH_SURFACE_KIND_TORUS,
  // The profile, moved along the axis.
  PLEACH_SURFACE_KIND_EXTRUSION,
  // The profile, turned about the axis.
  PLEACH_SURFACE_KIND_REVOLUTION,
  PLEACH_SURFACE_KIND_SPLINE,
} PleachSurfaceKind;

// A graphics API.
typedef enum {
  PLEACH_BACKEND_BEST,
  PLEACH_BACKEND_VULKAN,
  PLEACH_BACKEND_OPENGL,
} PleachBackend;

// A side to look from.
typedef enum {
  PLEACH_SIDE_ISOMETRIC,
  PLEACH_SIDE_FRONT,
  PLEACH_SIDE_BACK,
  PLEACH_SIDE_LEFT,
  PLEACH_SIDE_RIGHT,
  PLEACH_SIDE_TOP,
  PLEACH_SIDE_BOTTOM,
} PleachSide;

// How a view draws parts.
typedef enum {
  PLEACH_DISPLAY_MODE_SHADED_WITH_EDGES,
  PLEACH_DISPLAY_MODE_SHADED,
  PLEACH_DISPLAY_MODE_WIREFRAME,
  PLEACH_DISPLAY_MODE_HIDDEN_LINE,
  PLEACH_DISPLAY_MODE_X_RAY,
} PleachDisplayMode;

// A built-in augmentation that is shown or not. A new view shows all but the node shapes, the balloons and the statistics.
typedef enum {
  PLEACH_OVERLAY_GRID,
  PLEACH_OVERLAY_NODE_SHAPES,
  PLEACH_OVERLAY_TRAILS,
  PLEACH_OVERLAY_HIGHLIGHT,
  PLEACH_OVERLAY_BALLOONS,
  PLEACH_OVERLAY_ANNOTATIONS,
  PLEACH_OVERLAY_AXES,
  PLEACH_OVERLAY_STATISTICS,
  PLEACH_OVERLAY_VIEW_CUBE,
} PleachOverlay;

// A manipulator for the selection.
typedef enum {
  PLEACH_GIZMO_NONE,
  PLEACH_GIZMO_TRANSLATE,
  PLEACH_GIZMO_ROTATE,
  PLEACH_GIZMO_SCALE,
} PleachGizmo;

// What the user measures by clicks.
typedef enum {
  PLEACH_MEASURE_KIND_NONE,
  PLEACH_MEASURE_KIND_DISTANCE,
  PLEACH_MEASURE_KIND_LEAST_DISTANCE,
  PLEACH_MEASURE_KIND_ANGLE,
  PLEACH_MEASURE_KIND_DIAMETER,
  PLEACH_MEASURE_KIND_RADIUS,
  PLEACH_MEASURE_KIND_LENGTH,
  PLEACH_MEASURE_KIND_THICKNESS,
} PleachMeasureKind;

// What a pointer has done.
typedef enum {
  PLEACH_POINTER_ACTION_MOVE,
  PLEACH_POINTER_ACTION_DOWN,
  PLEACH_POINTER_ACTION_UP,
  // It has left the view.
  PLEACH_POINTER_ACTION_LEAVE,
  // The system has taken it away, as for a gesture of its own.
  PLEACH_POINTER_ACTION_CANCEL,
} PleachPointerAction;

// A button of the mouse. A finger and a pen are the left one.
typedef enum {
  PLEACH_BUTTON_LEFT,
  PLEACH_BUTTON_MIDDLE,
  PLEACH_BUTTON_RIGHT,
} PleachButton;

// How the mouse navigates.
typedef enum {
  // The right button orbits, and the middle one pans.
  PLEACH_MOUSE_DEFAULT,
  PLEACH_MOUSE_BLENDER,
  PLEACH_MOUSE_FUSION,
  PLEACH_MOUSE_ONSHAPE,
  PLEACH_MOUSE_SOLIDWORKS,
} PleachMouse;

// What clicks select.
typedef enum {
  PLEACH_SELECTING_PARTS,
  PLEACH_SELECTING_FACES,
  PLEACH_SELECTING_EDGES,
  // Faces, edges and vertices.
  PLEACH_SELECTING_SUBSHAPES,
  PLEACH_SELECTING_NOTHING,
} PleachSelecting;

// What a signal says.
typedef enum {
  PLEACH_SIGNAL_KIND_MOVE,
  // The pointer has left the view.
  PLEACH_SIGNAL_KIND_LEAVE,
  PLEACH_SIGNAL_KIND_PRESS,
  PLEACH_SIGNAL_KIND_RELEASE,
  PLEACH_SIGNAL_KIND_KEY_PRESS,
  PLEACH_SIGNAL_KIND_KEY_RELEASE,
  PLEACH_SIGNAL_KIND_WHEEL,
  // Any drag must be undone, and no release will follow.
  PLEACH_SIGNAL_KIND_CANCEL,
} PleachSignalKind;

// A solid or a sheet of exact surfaces, while it is put together. pleach_brep_free() ends it.
typedef struct PleachBrep PleachBrep;

// What a tool draws on. It is not the caller's, and gives PLEACH_STATUS_EXPIRED after its callback.
typedef struct PleachCanvas PleachCanvas;

// What a tool knows of its view while it handles a signal. It is not the caller's, and gives PLEACH_STATUS_EXPIRED after its callback.
typedef struct PleachContext PleachContext;

// A scene with its undo history and its file. pleach_document_free() or pleach_document_close() ends it.
typedef struct PleachDocument PleachDocument;

// An open transaction. pleach_edit_commit() or pleach_edit_roll_back() ends it.
typedef struct PleachEdit PleachEdit;

// Triangles, which cannot be changed. pleach_mesh_free() ends the handle, and parts keep the mesh.
typedef struct PleachMesh PleachMesh;

// Draws views. It belongs to the thread that made it, on which pleach_renderer_free() ends it.
typedef struct PleachRenderer PleachRenderer;

// A camera on a document, with input, picking and augmentations. pleach_view_free() ends it.
typedef struct PleachView PleachView;

// What gets an attribute, a material or a visibility.
typedef struct {
  PleachTargetKind kind;
  uint64_t id;
} PleachTarget;

// UTF-8 text that ends with a zero.
typedef const char *PleachText;

// The value of an attribute. pleach_free() frees the `data` of one that a function has returned.
typedef struct {
  PleachValueKind kind;
  int64_t integer;
  double number;
  const void *data;
  size_t size;
} PleachValue;

// A definition that all its uses share: a group or a part. It is never 0, and is the same after saving.
typedef uint64_t PleachNode;

// sRGB components and an opacity, each from 0 to 1.
typedef struct {
  float r;
  float g;
  float b;
  float a;
} PleachColor;

// How a surface looks, in the metallic-roughness model. pleach_material() gives the defaults.
typedef struct {
  PleachColor color;
  float metallic;
  float roughness;
  // Whether back faces are drawn, as sheets need.
  bool is_two_sided;
  // Whether the colour ignores the lights.
  bool is_unlit;
} PleachMaterial;

// One solid or sheet of a part.
typedef struct {
  const PleachMesh *mesh;
  // It may be null.
  const PleachMaterial *material;
} PleachBody;

// A 4×4 matrix, column by column as in OpenGL, so a translation is in m[12], m[13] and m[14].
typedef struct {
  double m[16];
} PleachMatrix;

// What places a node in a group. It is never 0, and is the same after saving.
typedef uint64_t PleachLink;

// One use of a node, as the user sees it: one of the twenty bolts of a car. It is never 0, and keeps its number through every edit
// until its document is freed. It is dead while it is deleted.
typedef uint64_t PleachInstance;

// A list of instances. pleach_free() frees the `items` of one that a function has returned.
typedef struct {
  const PleachInstance *items;
  size_t count;
} PleachInstances;

// An instance, or one of its faces, edges or vertices.
typedef struct {
  PleachInstance instance;
  PleachSubshapeKind kind;
  // The id of the face, the edge or the vertex.
  uint64_t id;
  // The id of its body. Those of a new part are 0, 1, 2 and so on.
  uint64_t body;
} PleachElement;

// How a file is opened. All zeros are the defaults.
typedef struct {
  PleachRecover recover;
  // What the numbers of an STL, OBJ or PLY file measure.
  PleachUnit unit;
  PleachUpAxis up;
  // How far the triangles of exact solids may be from their surfaces. The default is a thousandth of each solid's size.
  double tolerance;
  // Reads the file as it was saved into an untitled document, with no lock and no journal.
  bool is_copy;
  // Is told how much of an import is done, from 0 to 1, on any thread. It returns whether to go on.
  bool (*progress)(void *user, double fraction);
  void *user;
} PleachOpenOptions;

// The state of a document.
typedef struct {
  size_t undo_steps;
  size_t redo_steps;
  PleachUnit unit;
  PleachUpAxis up;
  // Whether it has unsaved changes.
  bool is_modified;
  // Whether it has a .pleach file of its own.
  bool has_file;
} PleachDocumentInfo;

// What has changed in a document. The lists last only for the callback.
typedef struct {
  // Nodes or links have come, gone or changed their order.
  bool structure;
  bool transform;
  // A mesh, a material or a visibility.
  bool appearance;
  // A name or an attribute.
  bool attribute;
  bool selection;
  // Anything may have changed, and the lists are empty.
  bool everything;
  // The nodes that were added, changed or removed.
  const PleachNode *nodes;
  size_t node_count;
  // The links that were added, changed or removed.
  const PleachLink *links;
  size_t link_count;
} PleachChanges;

// Is told of changes. It may only read the document. Any status but PLEACH_STATUS_OK makes the call that has changed the document
// return PLEACH_STATUS_CALLBACK, and the change stays.
typedef PleachStatus (*PleachListener)(void *user, const PleachChanges *changes);

// Is called once, on any thread, when Pleach no longer needs the `user` of a callback. That is at once if the call fails that was
// given it. It may be null.
typedef void (*PleachDestroy)(void *user);

// A point or a direction.
typedef struct {
  double x;
  double y;
  double z;
} PleachVec3;

// Where a pick has met a part.
typedef struct {
  // The part, with the face, edge or vertex. Its instance is 0 if nothing was hit.
  PleachElement element;
  PleachVec3 point;
  PleachVec3 normal;
  double distance;
} PleachHit;

// The exact geometry of a face. A field that its shape lacks is 0.
typedef struct {
  uint64_t id;
  PleachShape shape;
  // A point of the plane or of the axis, the apex of a cone, or the centre of a sphere or a torus.
  PleachVec3 origin;
  // The axis, or the outward normal of a plane.
  PleachVec3 direction;
  // For a cone its largest radius, and for a torus that of its ring.
  double radius;
  // For a cone its least radius, and for a torus that of its tube.
  double minor_radius;
  // That of a cone.
  double half_angle;
  double area;
  // Whether a round face is hollow, as a hole is.
  bool is_concave;
  // Whether Pleach has fitted the shape to a mesh.
  bool is_approximate;
} PleachFaceGeometry;

// The solids in an instance, at a density of one.
typedef struct {
  double volume;
  double area;
  PleachVec3 centroid;
  bool is_approximate;
} PleachVolume;

// The result of a measurement.
typedef struct {
  double value;
  // Whether it comes from a mesh, for lack of exact geometry.
  bool is_approximate;
} PleachReading;

// Two parts that interfere, touch or come too close.
typedef struct {
  PleachInstance parts[2];
  PleachClashKind kind;
  double distance;
  // The closest point of each part, or a point inside the overlap.
  PleachVec3 points[2];
} PleachClash;

// A list of clashes. pleach_free() frees its `items`.
typedef struct {
  const PleachClash *items;
  size_t count;
} PleachClashes;

// A list of elements. pleach_free() frees the `items` of one that a function has returned.
typedef struct {
  const PleachElement *items;
  size_t count;
} PleachElements;

// An instance's place in the graph.
typedef struct {
  // It is 0 for the root.
  PleachInstance parent;
  // An edit of this instance alone may give it another node and another link.
  PleachNode node;
  // It is 0 for the root.
  PleachLink link;
  PleachNodeKind kind;
  bool has_children;
  // Whether neither it nor an ancestor is hidden in the document.
  bool is_visible;
  bool is_selected;
} PleachInstanceInfo;

// A box along the axes of the world. An empty one has a `min` above its `max`.
typedef struct {
  PleachVec3 min;
  PleachVec3 max;
} PleachBox;

// Where a curve or a surface lies.
typedef struct {
  PleachVec3 origin;
  // The direction of a line or an extrusion, the normal of a plane or a circle, or the axis of something round.
  PleachVec3 axis;
  // Where angles start. If it is zero, Pleach chooses.
  PleachVec3 x;
} PleachFrame;

// The knots of a B-spline in one direction, each as often as its multiplicity.
typedef struct {
  size_t degree;
  const double *values;
  size_t count;
} PleachKnots;

// The control points of a B-spline. Those of a surface come in rows, each of which runs along v.
typedef struct {
  const PleachVec3 *points;
  // One for each point, or null if the spline is not rational.
  const double *weights;
  size_t count;
} PleachControlPoints;

// A curve. The fields that its kind does not need may be zero.
typedef struct {
  PleachCurveKind kind;
  PleachFrame frame;
  double radius;
  double minor_radius;
  PleachKnots knots;
  PleachControlPoints control;
} PleachCurve;

// A surface. The fields that its kind does not need may be zero.
typedef struct {
  PleachSurfaceKind kind;
  PleachFrame frame;
  double radius;
  // That of the tube of a torus.
  double minor_radius;
  // That of a cone.
  double half_angle;
  const PleachCurve *profile;
  // For u and for v.
  PleachKnots knots[2];
  PleachControlPoints control;
  // Whether the front is the other side, as the inside of a cylinder is for a hole.
  bool is_reversed;
} PleachSurface;

// An edge in a loop of a face.
typedef struct {
  uint64_t edge;
  bool is_reversed;
  // Whether another loop starts with this edge.
  bool starts_loop;
} PleachEdgeUse;

// An edge of a solid, as a polyline. A closed one ends where it starts.
typedef struct {
  uint64_t id;
  const uint32_t *indices;
  size_t index_count;
} PleachEdge;

// A vertex of a solid.
typedef struct {
  uint64_t id;
  // The index of its position.
  uint32_t index;
} PleachVertex;

// The exact measures of a solid, at a density of one.
typedef struct {
  double volume;
  PleachVec3 centroid;
  // About the centroid.
  double inertia[9];
} PleachSolid;

// A kernel's tessellation of one solid or sheet. Only the positions and the triangles are needed, and the rest may be zero. Picks and
// the selection report the kernel's ids. Pleach traces the faces, edges and vertices that it is not given.
typedef struct {
  const PleachVec3 *positions;
  size_t position_count;
  // Three indices for each triangle, counter-clockwise from outside.
  const uint32_t *triangles;
  size_t triangle_count;
  // One for each position.
  const PleachVec3 *normals;
  // Without normals, the mesh is smooth but for creases above this angle. With 0, it is shaded flat.
  double crease_angle;
  // The id of each triangle's face.
  const uint64_t *face_ids;
  const PleachEdge *edges;
  size_t edge_count;
  const PleachVertex *vertices;
  size_t vertex_count;
  // The exact geometry of every face, with which measures do not depend on the mesh.
  const PleachFaceGeometry *faces;
  size_t face_count;
  // The measures that go with `faces`. It is null for a sheet.
  const PleachSolid *solid;
} PleachMeshData;

// Any function of OpenGL or Vulkan.
typedef void (*PleachFunction)(void);

// A host's device with Vulkan 1.3, and the features dynamicRendering and synchronization2. It must outlive the renderer, and no
// other thread may use the queue during a call of the renderer.
typedef struct {
  // vkGetInstanceProcAddr.
  PleachFunction get_instance_proc_addr;
  // A VkInstance, a VkPhysicalDevice, a VkDevice and a VkQueue.
  void *instance;
  void *physical_device;
  void *device;
  void *queue;
  uint32_t queue_family;
} PleachVulkanDevice;

// A rectangle in device pixels. In OpenGL it starts at the bottom left, and in Vulkan at the top left.
typedef struct {
  int32_t x;
  int32_t y;
  int32_t width;
  int32_t height;
} PleachRect;

// A host's 2D image with one sample, of the queue's family. It must last until the renderer's next call has returned.
typedef struct {
  // A VkImage and a VkImageView.
  uint64_t image;
  uint64_t view;
  // A VkFormat.
  int32_t format;
  // The VkImageLayout that it has, and the one to leave it in.
  int32_t layout_before;
  int32_t layout_after;
  PleachRect area;
  // Binary VkSemaphores to wait on and to signal, or 0. The same queue needs none.
  uint64_t wait;
  uint64_t signal;
} PleachVulkanImage;

// A picture of sRGB bytes in the order red, green, blue, alpha, from the top left. pleach_free() frees its `pixels`.
typedef struct {
  const uint8_t *pixels;
  uint32_t width;
  uint32_t height;
} PleachImage;

// A camera.
typedef struct {
  PleachVec3 eye;
  PleachVec3 target;
  PleachVec3 up;
  // From the bottom to the top. An orthographic camera shows the same height at its target.
  double field_of_view;
  bool is_orthographic;
} PleachCamera;

// A pixel.
typedef struct {
  double x;
  double y;
} PleachVec2;

// A ray.
typedef struct {
  PleachVec3 origin;
  PleachVec3 direction;
} PleachRay;

// How a gizmo moves things. All zeros are the defaults.
typedef struct {
  PleachScope scope;
  // Whether its axes are those of the active instance, and not of the world.
  bool is_local;
  // The steps to snap to.
  double grid;
  double angle;
} PleachGizmoOptions;

// A list of readings. pleach_free() frees its `items`.
typedef struct {
  const PleachReading *items;
  size_t count;
} PleachReadings;

// A section plane. It keeps the side to which its normal points.
typedef struct {
  PleachVec3 point;
  PleachVec3 normal;
} PleachPlane;

// Text with a leader.
typedef struct {
  PleachElement on;
  PleachText text;
} PleachLabel;

// An event of the mouse or of a finger.
typedef struct {
  PleachPointerAction action;
  PleachVec2 pixel;
  PleachButton button;
  // 0 for the mouse, and otherwise a number that tells the fingers apart.
  uint64_t finger;
} PleachPointerEvent;

// The modifier keys that are held.
typedef struct {
  bool shift;
  // On macOS, Command.
  bool ctrl;
  bool alt;
  bool meta;
} PleachModifiers;

// What a view needs next. When it needs neither, the host can sleep until the next event.
typedef struct {
  // Input is queued, or something is still moving or loading.
  bool tick;
  // The picture has changed.
  bool frame;
} PleachNeeds;

// Input, once mouse, pen and touch are one pointer.
typedef struct {
  PleachSignalKind kind;
  // Where the pointer is, if `has_pixel`.
  PleachVec2 pixel;
  bool has_pixel;
  // The button that is pressed or released.
  PleachButton button;
  // The name of the key that is pressed or released, or empty.
  PleachText key;
  // The notches of the wheel.
  double value;
  PleachModifiers modifiers;
} PleachSignal;

// An augmentation of the caller's own. Either callback may be null. Any status but PLEACH_STATUS_OK makes the call that caused the
// callback return PLEACH_STATUS_CALLBACK.
typedef struct {
  // Draws the overlay anew for each frame. It may read the document.
  PleachStatus (*draw)(void *user, PleachCanvas *canvas, const PleachChanges *changes);
  // Gets each signal before the built-in augmentations, navigation and selection, and may claim it. Claiming a press captures the
  // pointer. It may edit the document, in a transaction that can stay open until the release. A failure rolls that back.
  PleachStatus (*handle)(void *user, const PleachSignal *signal, PleachContext *context, bool *is_claimed);
  void *user;
  PleachDestroy destroy;
} PleachTool;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0". The text is not the caller's.
const char *pleach_version(void);

// Works on at most so many threads besides the calling one, in the whole process. The default is one for each core.
void pleach_limit_threads(size_t count);

// The attribute with a key such as "acme:thread" or "pleach:part_number".
PleachStatus pleach_document_attribute(const PleachDocument *document, PleachTarget target, PleachText key, PleachValue *value);

// Sets or removes an attribute.
PleachStatus pleach_edit_set_attribute(PleachEdit *edit, PleachTarget target, PleachText key, const PleachValue *value);

// Opens a transaction, whose edits show at once and become one undo step of this name. A document has one at a time. An edit that
// fails changes nothing, and the transaction stays open.
PleachStatus pleach_document_begin(PleachDocument *document, PleachText name, PleachEdit **edit);

// Makes the edits one undo step. This ends the handle, also if it fails.
PleachStatus pleach_edit_commit(PleachEdit *edit);

// Undoes the edits, and ends the handle, which may be null.
PleachStatus pleach_edit_roll_back(PleachEdit *edit);

// Makes an empty group. Like every new node, it appears once it is placed.
PleachStatus pleach_edit_add_group(PleachEdit *edit, PleachText name, PleachNode *group);

// Makes a part of `count` bodies.
PleachStatus pleach_edit_add_part(PleachEdit *edit, PleachText name, const PleachBody *bodies, size_t count, PleachNode *part);

// Places a node in a group, or in the root if `group` is 0. Placing a node again shares it. `link` may be null.
PleachStatus pleach_edit_place(PleachEdit *edit,
                               PleachNode group,
                               PleachNode node,
                               const PleachMatrix *transform,
                               PleachLink *link);

// Sets the transform of a link, in all its instances.
PleachStatus pleach_edit_set_transform(PleachEdit *edit, PleachLink link, const PleachMatrix *transform);

// Applies a transform to instances, on top of where they are.
PleachStatus pleach_edit_transform(PleachEdit *edit,
                                   PleachInstances instances,
                                   const PleachMatrix *by,
                                   PleachSpace space,
                                   PleachScope scope);

// Puts instances at a pose, wherever they are.
PleachStatus pleach_edit_set_pose(PleachEdit *edit,
                                  PleachInstances instances,
                                  const PleachMatrix *pose,
                                  PleachSpace space,
                                  PleachScope scope);

// Moves the part of one face, edge or vertex onto another: face to face, or on one axis or centre.
PleachStatus pleach_edit_mate(PleachEdit *edit,
                              PleachElement moving,
                              PleachElement fixed,
                              double offset,
                              bool is_flipped,
                              PleachScope scope);

// Deletes instances, and each node that loses its last use.
PleachStatus pleach_edit_delete(PleachEdit *edit, PleachInstances instances, PleachScope scope);

// Adds another use of each instance's node in the same place, or with `is_copy` a copy of the node. `made` may be null.
PleachStatus pleach_edit_duplicate(PleachEdit *edit,
                                   PleachInstances instances,
                                   bool is_copy,
                                   PleachScope scope,
                                   PleachInstances *made);

// Puts instances into a new group. Nothing moves. `group` may be null.
PleachStatus pleach_edit_group(PleachEdit *edit,
                               PleachInstances instances,
                               PleachText name,
                               PleachScope scope,
                               PleachInstance *group);

// Replaces groups by their children. Nothing moves.
PleachStatus pleach_edit_ungroup(PleachEdit *edit, PleachInstances groups, PleachScope scope);

// Puts instances into another group. Nothing moves.
PleachStatus pleach_edit_reparent(PleachEdit *edit, PleachInstances instances, PleachInstance parent, PleachScope scope);

// Puts instances before a sibling, or last if `before` is 0.
PleachStatus pleach_edit_reorder(PleachEdit *edit, PleachInstances instances, PleachInstance before, PleachScope scope);

// Gives each instance a node of its own, so that an edit of that node changes it alone. Meshes stay shared.
PleachStatus pleach_edit_make_unique(PleachEdit *edit, PleachInstances instances);

// Adds all of another document as one new group in `parent`, converted to this document's unit and up axis. `made` may be null.
PleachStatus pleach_edit_insert(PleachEdit *edit,
                                const PleachDocument *source,
                                PleachInstance parent,
                                PleachScope scope,
                                PleachInstance *made);

// Replaces the mesh of the body with this id, as after a regeneration. Selected faces stay selected if their ids do.
PleachStatus pleach_edit_replace_mesh(PleachEdit *edit,
                                      PleachInstance part,
                                      uint64_t body,
                                      const PleachMesh *mesh,
                                      PleachScope scope);

// Renames an instance, a node or a link. The scope matters only for an instance.
PleachStatus pleach_edit_rename(PleachEdit *edit, PleachTarget target, PleachText name, PleachScope scope);

// Shows or hides an instance, a node or a link.
PleachStatus pleach_edit_set_visible(PleachEdit *edit, PleachTarget target, bool is_visible);

// Gives a material to an instance, a node or a link. Null takes it away again.
PleachStatus pleach_edit_set_material(PleachEdit *edit, PleachTarget target, const PleachMaterial *material);

// Gives a material to a face, in all uses of its part. Null takes it away again.
PleachStatus pleach_edit_set_face_material(PleachEdit *edit, PleachElement face, const PleachMaterial *material);

// Makes an empty, untitled document.
PleachStatus pleach_document_new(PleachUnit unit, PleachUpAxis up, PleachDocument **document);

// Makes a document with the sample car, whose four wheels are one wheel.
PleachStatus pleach_document_sample(PleachDocument **document);

// Opens a .pleach document, or imports STEP, glTF, 3MF, STL, OBJ or PLY as an untitled one. `options` may be null.
PleachStatus pleach_document_open(PleachText path, const PleachOpenOptions *options, PleachDocument **document);

// Ends a document, which may be null. If it has a file or was recovered, its unsaved work is offered when it is next opened.
PleachStatus pleach_document_free(PleachDocument *document);

// Ends a document, and gives up its unsaved work and its journal.
PleachStatus pleach_document_close(PleachDocument *document);

// Tells the state of a document.
PleachStatus pleach_document_info(const PleachDocument *document, PleachDocumentInfo *info);

// One line for each thing that was left out or repaired when the file was read, and for a journal that has stopped.
PleachStatus pleach_document_warnings(const PleachDocument *document, PleachText *warnings);

// The path of a document's own file. It is empty while there is none.
PleachStatus pleach_document_path(const PleachDocument *document, PleachText *path);

// Saves a document with its history, to its own file.
PleachStatus pleach_document_save(PleachDocument *document);

// Saves a document with its history to a .pleach file, which becomes its own.
PleachStatus pleach_document_save_as(PleachDocument *document, PleachText path);

// Writes the model without its history, in the format of the path's extension. `only` may be null, or lists the instances to write.
// `warnings` may be null, or gets a line for each thing that the format cannot hold.
PleachStatus pleach_document_export(const PleachDocument *document,
                                    PleachText path,
                                    const PleachInstances *only,
                                    PleachText *warnings);

// Undoes the last step. `was_undone` may be null, or is told whether there was one.
PleachStatus pleach_document_undo(PleachDocument *document, bool *was_undone);

// Redoes the last undone step. `was_redone` may be null, or is told whether there was one.
PleachStatus pleach_document_redo(PleachDocument *document, bool *was_redone);

// The name of a step to undo, or with `is_redo` of one to redo. The next has the index 0.
PleachStatus pleach_document_step_name(const PleachDocument *document, bool is_redo, size_t index, PleachText *name);

// Calls `listener` after each transaction, undo and change of the selection, and at each tick of a drag. `subscription` may be
// null, or gets the number that pleach_document_unsubscribe() takes.
PleachStatus pleach_document_subscribe(PleachDocument *document,
                                       PleachListener listener,
                                       void *user,
                                       PleachDestroy destroy,
                                       uint64_t *subscription);

// Ends a subscription, if it has not ended yet.
PleachStatus pleach_document_unsubscribe(PleachDocument *document, uint64_t subscription);

// The nearest hit of a ray.
PleachStatus pleach_document_pick(const PleachDocument *document, PleachVec3 origin, PleachVec3 direction, PleachHit *hit);

// The shape of a face, in the world.
PleachStatus pleach_document_face(const PleachDocument *document, PleachElement face, PleachFaceGeometry *geometry);

// The volume and the area of an instance. They are exact for exact solids.
PleachStatus pleach_instance_volume(const PleachDocument *document, PleachInstance instance, PleachVolume *volume);

// The least distance between two elements. It is 0 if they overlap.
PleachStatus pleach_document_distance(const PleachDocument *document,
                                      PleachElement first,
                                      PleachElement second,
                                      PleachReading *distance);

// The pairs of parts in an instance that interfere, touch, or are apart by less than `clearance`.
PleachStatus pleach_instance_clashes(const PleachDocument *document,
                                     PleachInstance instance,
                                     double clearance,
                                     PleachClashes *clashes);

// The instance at a path, such as "/Front axle/Left wheel/Bolt[2]". The root has the path "/".
PleachStatus pleach_document_find(const PleachDocument *document, PleachText path, PleachInstance *instance);

// All instances of a node.
PleachStatus pleach_node_instances(const PleachDocument *document, PleachNode node, PleachInstances *instances);

// The instances that a link places: one for each instance of its group.
PleachStatus pleach_link_instances(const PleachDocument *document, PleachLink link, PleachInstances *instances);

// The faces, the edges or the vertices of a part.
PleachStatus pleach_instance_subshapes(const PleachDocument *document,
                                       PleachInstance part,
                                       PleachSubshapeKind kind,
                                       PleachElements *subshapes);

// The name of a node.
PleachStatus pleach_node_name(const PleachDocument *document, PleachNode node, PleachText *name);

// Tells an instance's place in the graph.
PleachStatus pleach_instance_info(const PleachDocument *document, PleachInstance instance, PleachInstanceInfo *info);

// The instances directly inside one.
PleachStatus pleach_instance_children(const PleachDocument *document, PleachInstance instance, PleachInstances *children);

// The instances of parts in one, in the order of the tree. Hidden parts count, and construction geometry does not.
PleachStatus pleach_instance_parts(const PleachDocument *document, PleachInstance instance, PleachInstances *parts);

// The name of an instance's link or, if that has none, of its node.
PleachStatus pleach_instance_name(const PleachDocument *document, PleachInstance instance, PleachText *name);

// The path that pleach_document_find() takes.
PleachStatus pleach_instance_path(const PleachDocument *document, PleachInstance instance, PleachText *path);

// The matrix that places an instance in the world.
PleachStatus pleach_instance_world_transform(const PleachDocument *document, PleachInstance instance, PleachMatrix *transform);

// The box around an instance, without what is hidden in it.
PleachStatus pleach_instance_bounds(const PleachDocument *document, PleachInstance instance, PleachBox *bounds);

// The selection, in order. A part of which faces, edges or vertices are selected has an element for each.
PleachStatus pleach_document_selection(const PleachDocument *document, PleachElements *selection);

// Replaces the selection. This adds no undo step.
PleachStatus pleach_document_select(PleachDocument *document, PleachElements selection);

// Makes an empty B-rep. The caller chooses the ids of its vertices, edges and faces.
PleachStatus pleach_brep_new(PleachBrep **brep);

// Ends a B-rep, which may be null.
PleachStatus pleach_brep_free(PleachBrep *brep);

// Adds a vertex.
PleachStatus pleach_brep_add_vertex(PleachBrep *brep, uint64_t id, PleachVec3 point);

// Adds the piece of a curve from one vertex to another. Two faces meet without a crack only if both use the same edge.
PleachStatus pleach_brep_add_edge(PleachBrep *brep, uint64_t id, const PleachCurve *curve, uint64_t start, uint64_t end);

// Adds all of a closed curve as an edge, and its start as a vertex, both with this id.
PleachStatus pleach_brep_add_closed_edge(PleachBrep *brep, uint64_t id, const PleachCurve *curve);

// Adds a face, with `count` edges in all its loops. Seen from the front, the face lies to the left of each loop. A loop may wind
// round a closed surface, which needs no seam.
PleachStatus pleach_brep_add_face(PleachBrep *brep,
                                  uint64_t id,
                                  const PleachSurface *surface,
                                  const PleachEdgeUse *edges,
                                  size_t count);

// Says that the faces from now on enclose a void within the solid.
PleachStatus pleach_brep_begin_void(PleachBrep *brep);

// Meshes a B-rep to a greatest distance from its surfaces, or with 0 to a thousandth of its size. The mesh keeps the B-rep, so it is
// measured exactly, refined for close-ups, and exported to STEP as a solid. A face that cannot be meshed is an error.
PleachStatus pleach_brep_tessellate(const PleachBrep *brep,
                                    double tolerance,
                                    PleachMesh **mesh);

// Checks a kernel's arrays, and makes a mesh of them.
PleachStatus pleach_mesh_new(const PleachMeshData *data, PleachMesh **mesh);

// Makes a box around the origin. Its faces 0 to 5 point along −x, +x, −y, +y, −z and +z.
PleachStatus pleach_mesh_box(PleachVec3 size, PleachMesh **mesh);

// Ends the handle of a mesh, which may be null.
PleachStatus pleach_mesh_free(PleachMesh *mesh);

// Frees text, or the items of a list, that a function has returned. It ignores any other pointer, and null.
void pleach_free(const void *block);

// How many handles, texts and lists have not been freed. Leak checkers cannot see them, since Pleach keeps a table of them.
size_t pleach_live_objects(void);

// Makes a renderer that needs no window and no display.
PleachStatus pleach_renderer_headless(PleachBackend backend, PleachRenderer **renderer);

// Makes a renderer in the current context, which has OpenGL 3.3 or OpenGL ES 3.0. That context must be current in each call of the
// renderer, which restores its state.
PleachStatus pleach_renderer_opengl(PleachFunction (*get_proc_address)(void *user, const char *name),
                                    void *user,
                                    PleachRenderer **renderer);

// Makes a renderer on a host's Vulkan device.
PleachStatus pleach_renderer_vulkan(const PleachVulkanDevice *host, PleachRenderer **renderer);

// Ends a renderer, which may be null.
PleachStatus pleach_renderer_free(PleachRenderer *renderer);

// Draws a view's next frame offscreen. That is coarse or partial while the view moves or loads, so the host goes on drawing for as
// long as pleach_view_needs() asks for frames.
PleachStatus pleach_renderer_draw(PleachRenderer *renderer,
                                  PleachView *view);

// Draws as pleach_renderer_draw() does, so that the objects in a framebuffer's depth hide the model and are hidden by it. The host has
// drawn them with the view's camera and `projection`, whose depth runs from −1 to 1.
PleachStatus pleach_renderer_draw_with_opengl_depth(PleachRenderer *renderer,
                                                    PleachView *view,
                                                    uint32_t framebuffer,
                                                    PleachRect viewport,
                                                    const PleachMatrix *projection);

// The same for a depth image with the usages DEPTH_STENCIL_ATTACHMENT and SAMPLED, and a projection whose depth runs from 0 to 1.
PleachStatus pleach_renderer_draw_with_vulkan_depth(PleachRenderer *renderer,
                                                    PleachView *view,
                                                    const PleachVulkanImage *depth,
                                                    const PleachMatrix *projection);

// Lays the last frame over an area of a framebuffer.
PleachStatus pleach_renderer_show_in_opengl(PleachRenderer *renderer, uint32_t framebuffer, PleachRect viewport);

// Lays the last frame over an area of an image with the usage COLOR_ATTACHMENT.
PleachStatus pleach_renderer_show_in_vulkan(PleachRenderer *renderer, const PleachVulkanImage *image);

// Draws all that a view shows, exactly and whole, and reads the picture back.
PleachStatus pleach_renderer_render(PleachRenderer *renderer, PleachView *view, PleachImage *image);

// The same, into a PNG file.
PleachStatus pleach_renderer_save_png(PleachRenderer *renderer, PleachView *view, PleachText path);

// The message of this thread's last failure. The text is not the caller's, and lasts until the thread's next call.
const char *pleach_last_error(void);

// Satin paint of this colour.
PleachMaterial pleach_material(PleachColor color);

// The matrix of a translation. That by (0, 0, 0) is the identity.
PleachMatrix pleach_translation(double x, double y, double z);

// The matrix of a rotation about an axis through the origin.
PleachMatrix pleach_rotation(PleachVec3 axis, double angle);

// Makes a view that shows the whole model. Its size is in device pixels.
PleachStatus pleach_view_new(PleachDocument *document, uint32_t width, uint32_t height, PleachView **view);

// Ends a view, which may be null.
PleachStatus pleach_view_free(PleachView *view);

// Sets the size in device pixels, and how many of those make a logical pixel.
PleachStatus pleach_view_resize(PleachView *view, uint32_t width, uint32_t height, double scale_factor);

// Tells the camera.
PleachStatus pleach_view_camera(const PleachView *view, PleachCamera *camera);

// Replaces the camera.
PleachStatus pleach_view_set_camera(PleachView *view, const PleachCamera *camera);

// Looks from a side, and fits the whole model. Only the isometric view is in perspective.
PleachStatus pleach_view_look_from(PleachView *view, PleachSide side);

// Fits instances into the picture without turning the camera. An empty list fits the whole model.
PleachStatus pleach_view_fit(PleachView *view, PleachInstances instances);

// The pixel of a point. One behind the camera gives PLEACH_STATUS_NOT_FOUND.
PleachStatus pleach_view_project(const PleachView *view, PleachVec3 point, PleachVec2 *pixel);

// The ray through a pixel.
PleachStatus pleach_view_ray(const PleachView *view, PleachVec2 pixel, PleachRay *through);

// What a click at a pixel would hit.
PleachStatus pleach_view_pick(const PleachView *view, PleachVec2 pixel, PleachHit *hit);

// Sets how parts are drawn.
PleachStatus pleach_view_set_mode(PleachView *view, PleachDisplayMode mode);

// Sets the background. Through a translucent one, what the host has drawn shows.
PleachStatus pleach_view_set_background(PleachView *view, PleachColor color);

// Shows or hides an overlay.
PleachStatus pleach_view_show_overlay(PleachView *view, PleachOverlay overlay, bool is_shown);

// Gives the selection a gizmo, or takes it away. Each drag is one undo step. `options` may be null.
PleachStatus pleach_view_set_gizmo(PleachView *view, PleachGizmo kind, const PleachGizmoOptions *options);

// Lets the user mate two parts by two clicks, or ends that.
PleachStatus pleach_view_set_mating(PleachView *view, bool is_on, PleachScope scope);

// Lets the user measure by clicks. PLEACH_MEASURE_KIND_NONE ends that, and removes the measurements.
PleachStatus pleach_view_set_measuring(PleachView *view, PleachMeasureKind kind);

// The measurements that the user has taken.
PleachStatus pleach_view_measurements(const PleachView *view, PleachReadings *readings);

// Cuts the model with up to six planes, in place of any others. With `has_handles`, the user can drag them.
PleachStatus pleach_view_set_sections(PleachView *view, const PleachPlane *planes, size_t count, bool has_handles);

// Shows `count` labels, in place of any others.
PleachStatus pleach_view_set_labels(PleachView *view, const PleachLabel *labels, size_t count);

// Marks the clashes of the whole model as they are now, or with `is_on` false removes the marks.
PleachStatus pleach_view_mark_clashes(PleachView *view, bool is_on, double clearance);

// Hides instances in this view, in place of any others.
PleachStatus pleach_view_hide(PleachView *view, PleachInstances instances);

// Shows only these instances, or with `ghosts_rest` draws the others faintly. An empty list ends that.
PleachStatus pleach_view_isolate(PleachView *view, PleachInstances instances, bool ghosts_rest);

// Takes the assembly apart, from 0, assembled, to 1, fully apart.
PleachStatus pleach_view_explode(PleachView *view, double amount);

// Queues an event of the pointer. Like all input, it is handled by the next pleach_view_tick().
PleachStatus pleach_view_pointer(PleachView *view, const PleachPointerEvent *event);

// Queues a turn of the wheel, in notches. A positive y is away from the user.
PleachStatus pleach_view_wheel(PleachView *view, PleachVec2 notches);

// Queues a press or a release of a key, by its name in the web's KeyboardEvent.code, such as "KeyA" or "Escape".
PleachStatus pleach_view_key(PleachView *view, PleachText code, bool is_down);

// Queues a press or a release of a Qt::Key. A key that a view does not know is ignored.
PleachStatus pleach_view_qt_key(PleachView *view, int32_t key, bool is_down);

// Queues which modifiers are held, for a toolkit that reports them with each event and not as keys.
PleachStatus pleach_view_set_modifiers(PleachView *view, PleachModifiers held);

// Queues the loss of the keyboard's focus, which releases all keys and cancels any drag.
PleachStatus pleach_view_focus_lost(PleachView *view);

// Handles the queued input, and moves animations on.
PleachStatus pleach_view_tick(PleachView *view);

// Tells what a view needs next.
PleachStatus pleach_view_needs(const PleachView *view, PleachNeeds *needs);

// Calls `waker` whenever input or a change of the view or its document needs a tick or a frame, on the thread of that call. It
// may be null.
PleachStatus pleach_view_set_waker(PleachView *view, PleachStatus (*waker)(void *user), void *user, PleachDestroy destroy);

// Sets how the mouse navigates.
PleachStatus pleach_view_set_mouse(PleachView *view, PleachMouse preset);

// Sets what clicks select.
PleachStatus pleach_view_set_selecting(PleachView *view, PleachSelecting selecting);

// Adds a tool, which draws over the built-in augmentations. `id` may be null, or gets the number that pleach_view_remove_tool() takes.
PleachStatus pleach_view_add_tool(PleachView *view,
                                  const PleachTool *tool,
                                  uint64_t *id);

// Cancels any drag, and removes a tool.
PleachStatus pleach_view_remove_tool(PleachView *view, uint64_t id);

// Asks for a frame, because a tool would now draw something else.
PleachStatus pleach_view_request_frame(PleachView *view);

// The pixel of a point. One behind the camera gives PLEACH_STATUS_NOT_FOUND.
PleachStatus pleach_canvas_project(const PleachCanvas *canvas, PleachVec3 point, PleachVec2 *pixel);

// Where the view shows an instance, which it may have exploded.
PleachStatus pleach_canvas_world_transform(const PleachCanvas *canvas, PleachInstance instance, PleachMatrix *transform);

// What is under the pointer.
PleachStatus pleach_canvas_hover(const PleachCanvas *canvas, PleachHit *hit);

// Draws a line through `count` pixels.
PleachStatus pleach_canvas_line(PleachCanvas *canvas, const PleachVec2 *through, size_t count, PleachColor color, float width);

// Fills a convex polygon of `count` pixels.
PleachStatus pleach_canvas_polygon(PleachCanvas *canvas, const PleachVec2 *corners, size_t count, PleachColor color);

// Draws a circle around a pixel, or fills it if `width` is 0.
PleachStatus pleach_canvas_circle(PleachCanvas *canvas, PleachVec2 center, double radius, PleachColor color, float width);

// Writes text. `align` is its point that lies at the pixel, from (0, 0) at its top left to (1, 1). If `color` is null, the text lies
// on a plate that suits any background.
PleachStatus pleach_canvas_text(PleachCanvas *canvas,
                                PleachText text,
                                PleachVec2 pixel,
                                PleachVec2 align,
                                const PleachColor *color);

// Draws a line through `count` points, in the scene or on top of it.
PleachStatus pleach_canvas_polyline(PleachCanvas *canvas,
                                    const PleachVec3 *through,
                                    size_t count,
                                    PleachColor color,
                                    float width,
                                    bool is_on_top);

// Draws a mesh, in the scene or on top of it.
PleachStatus pleach_canvas_mesh(PleachCanvas *canvas,
                                const PleachMesh *mesh,
                                const PleachMaterial *material,
                                const PleachMatrix *transform,
                                bool is_on_top);

// Outlines instances, as the highlight does.
PleachStatus pleach_canvas_outline(PleachCanvas *canvas, PleachInstances instances, PleachColor color);

// What a click at a pixel would hit.
PleachStatus pleach_context_pick(const PleachContext *context, PleachVec2 pixel, PleachHit *hit);

// The ray through a pixel.
PleachStatus pleach_context_ray(const PleachContext *context, PleachVec2 pixel, PleachRay *through);

// Asks for a frame, because the tool would now draw something else. Claiming a signal does so too.
PleachStatus pleach_context_request_frame(PleachContext *context);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLEACH_H */
