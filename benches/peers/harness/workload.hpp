// Reads a scene's file, whose layout scenes/generate.py defines, and places the cameras.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

constexpr int WIDTH = 1280, HEIGHT = 720;
constexpr double FOV_Y = 40 * M_PI / 180, ASPECT = double(WIDTH) / HEIGHT;

struct Vec {
  double x, y, z;
  Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vec operator*(double s) const { return {x * s, y * s, z * s}; }
  double dot(Vec b) const { return x * b.x + y * b.y + z * b.z; }
  Vec cross(Vec b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

// A rotation (the unit quaternion v, w) followed by a translation.
struct Pose {
  Vec v{0, 0, 0};
  double w = 1;
  Vec t{0, 0, 0};

  Vec rotate(const Vec& p) const { return p + v.cross(v.cross(p) + p * w) * 2; }
  Vec apply(const Vec& p) const { return rotate(p) + t; }
  Pose operator*(const Pose& b) const {
    return {b.v * w + v * b.w + v.cross(b.v), w * b.w - v.dot(b.v), apply(b.t)};
  }
  // Column-major, as OpenGL lays it out.
  template <class T> std::array<T, 16> matrix() const {
    Vec a = rotate({1, 0, 0}), b = rotate({0, 1, 0}), c = rotate({0, 0, 1});
    return {T(a.x), T(a.y), T(a.z), 0, T(b.x), T(b.y), T(b.z), 0,
            T(c.x), T(c.y), T(c.z), 0, T(t.x), T(t.y), T(t.z), 1};
  }
};

using Float3 = std::array<float, 3>;
using Indices = std::vector<uint32_t>;
inline Float3 toFloat(Vec v) { return {float(v.x), float(v.y), float(v.z)}; }

struct Ray {
  Float3 origin, direction;
};

struct Mesh {
  std::vector<Float3> positions, normals;
  Indices indices;
};

struct Group {
  Indices children;  // Numbered through the meshes and on through the groups.
  std::vector<Pose> poses;
};

// A group comes after its children, and the last node is the root. The edit moves link 0 of group 0.
struct Scene {
  std::vector<Mesh> meshes;
  std::vector<Group> groups;
};

struct Camera {
  Vec eye, forward, right, up;
  double zNear, zFar;

  // The direction through normalised device coordinates (x, y).
  Vec through(double x, double y) const {
    return (forward + (right * (x * ASPECT) + up * y) * tan(FOV_Y / 2)).unit();
  }
};

// The cameras, rays and edit of a scene.
struct Workload {
  double radius = 0;
  Vec closeupTarget{};
  double closeupDistance = 0, editOffset = 0;
  size_t meshCount = 0, groupCount = 0;
  std::vector<Ray> rays, warmUpRays;
  std::vector<Ray> probes;  // At the edited part in its first place, and in its moved place.

  Camera camera(bool isCloseup, int frame) const {
    Vec target = isCloseup ? closeupTarget : Vec{};
    double distance = isCloseup ? closeupDistance : 3 * radius;
    double turn = 0.6 + 0.02 * frame;
    Vec back{cos(0.4) * cos(turn), cos(0.4) * sin(turn), sin(0.4)};
    Vec right{-sin(turn), cos(turn), 0};
    return {target + back * distance, back * -1, right, back.cross(right), distance / 10, distance + 2 * radius};
  }
};

class ArrayFile {
 public:
  explicit ArrayFile(const std::string& path) : file(path, std::ios::binary) {
    file.exceptions(std::ios::failbit | std::ios::badbit);
  }

  template <class T> std::vector<T> read() {
    uint64_t bytes = 0;
    file.read(reinterpret_cast<char*>(&bytes), sizeof bytes);
    std::vector<T> array;
    array.reserve(bytes / sizeof(T) + 1);  // Embree reads 16 bytes at the last vertex.
    array.resize(bytes / sizeof(T));
    file.read(reinterpret_cast<char*>(array.data()), bytes);
    file.ignore(-bytes % 8);
    return array;
  }

 private:
  std::ifstream file;
};

inline Workload readWorkload(ArrayFile& file) {
  std::vector<double> head = file.read<double>();
  Workload workload{head[0], {head[1], head[2], head[3]}, head[4], head[5], size_t(head[6]), size_t(head[7]),
                    file.read<Ray>(), file.read<Ray>(), file.read<Ray>()};
  file.read<Ray>();  // Only Pleach needs the rays at each mesh.
  return workload;
}

// The scene follows the workload in the file.
inline Scene readScene(ArrayFile& file, const Workload& workload) {
  Scene scene{std::vector<Mesh>(workload.meshCount), std::vector<Group>(workload.groupCount)};
  for (Mesh& mesh : scene.meshes) mesh = {file.read<Float3>(), file.read<Float3>(), file.read<uint32_t>()};
  for (Group& group : scene.groups) group = {file.read<uint32_t>(), file.read<Pose>()};
  return scene;
}

// The places of group 0 and of the groups above it among the scene's groups.
inline std::vector<size_t> editedAncestors(const Scene& scene) {
  std::vector<size_t> ancestors{0};
  for (size_t i = 1; i < scene.groups.size(); i++)
    if (std::ranges::count(scene.groups[i].children, scene.meshes.size() + ancestors.back())) ancestors.push_back(i);
  return ancestors;
}

// A point p is inside where normal . p >= offset.
struct Plane {
  Vec normal;
  double offset;
};
using Frustum = std::array<Plane, 4>;

// The box that is selected: a quarter as wide and as high as the picture, in its middle.
inline Frustum selectionBox(const Camera& camera) {
  Vec corner[] = {camera.through(-0.25, -0.25), camera.through(-0.25, 0.25), camera.through(0.25, 0.25),
                  camera.through(0.25, -0.25)};
  Frustum frustum;
  for (int i = 0; i < 4; i++) {
    Vec normal = corner[i].cross(corner[(i + 1) % 4]).unit();
    frustum[i] = {normal, normal.dot(camera.eye)};
  }
  return frustum;
}

// Whether any of a triangle lies inside a frustum. Only a triangle that crosses a plane is clipped.
inline bool touches(const Frustum& frustum, const Float3& a, const Float3& b, const Float3& c) {
  std::array<Vec, 8> polygon{Vec{a[0], a[1], a[2]}, Vec{b[0], b[1], b[2]}, Vec{c[0], c[1], c[2]}};
  int count = 3;
  for (const Plane& plane : frustum) {
    std::array<double, 8> height;
    int inside = 0;
    for (int i = 0; i < count; i++) inside += (height[i] = plane.normal.dot(polygon[i]) - plane.offset) >= 0;
    if (inside == 0) return false;
    if (inside == count) continue;
    std::array<Vec, 8> clipped;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int next = (i + 1) % count;
      if (height[i] >= 0) clipped[kept++] = polygon[i];
      if ((height[i] >= 0) != (height[next] >= 0))
        clipped[kept++] = polygon[i] + (polygon[next] - polygon[i]) * (height[i] / (height[i] - height[next]));
    }
    polygon = clipped;
    count = kept;
  }
  return true;
}

}  // namespace bench
