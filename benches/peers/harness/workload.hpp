// The scenes, cameras and rays that README.md defines. Mirrored by workload.mjs.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

constexpr int WIDTH = 1280, HEIGHT = 720, RAYS = 128 * 128;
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
inline Float3 toFloat(Vec v) { return {float(v.x), float(v.y), float(v.z)}; }

struct Mesh {
  std::vector<Float3> positions, normals;
  std::vector<uint32_t> indices;
};

// Placement i of a level uses item (i mod count) of what lies below it: the meshes for
// levels[0], the one shared group for the others. Without levels, meshes[0] is the root.
struct Scene {
  std::vector<Mesh> meshes;
  std::vector<std::vector<Pose>> levels;
  double radius;
  Vec focus;
  double focusDistance;
};

inline Mesh torus(uint32_t nu, uint32_t nv, double r, double ripple) {
  Mesh mesh;
  mesh.positions.reserve(nu * nv + 1);  // Embree reads 16 bytes at the last vertex.
  mesh.normals.reserve(nu * nv);
  mesh.indices.reserve(nu * nv * 6);
  auto at = [&](uint32_t i, uint32_t j) { return i % nu * nv + j % nv; };
  for (uint32_t i = 0; i < nu; i++) {
    for (uint32_t j = 0; j < nv; j++) {
      double u = 2 * M_PI * i / nu, v = 2 * M_PI * j / nv;
      Vec normal{cos(v) * cos(u), cos(v) * sin(u), sin(v)};
      Vec ring = Vec{cos(u), sin(u), 0} * (1 - r * (1 + ripple));
      double tube = r * (1 + ripple * sin(23 * u) * cos(11 * v));
      mesh.positions.push_back(toFloat(ring + normal * tube));
      mesh.normals.push_back(toFloat(normal));
      uint32_t a = at(i, j), b = at(i + 1, j), c = at(i + 1, j + 1), d = at(i, j + 1);
      mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
    }
  }
  return mesh;
}

inline Mesh part(int m) { return torus(10, 5, 0.4 - 0.0015 * m, 0); }

inline Pose place(int n, Vec t) {
  double half = (0.7 * n + 0.3) / 2;
  return {Vec{sin(n + 1), cos(2 * n + 1), 0.5}.unit() * sin(half), cos(half), t};
}

// The world pose of the leaf reached through placement 0 of every level.
inline Pose firstLeaf(const Scene& scene) {
  Pose pose;
  for (const auto& level : scene.levels) pose = level[0] * pose;
  return pose;
}

inline Scene nested(int depth) {
  Scene scene{{part(0)}, {}, 1, {}, 30};
  for (int k = 1; k <= depth; k++, scene.radius *= 2.9) {
    auto& level = scene.levels.emplace_back();
    for (int i = 0; i < 10; i++) {
      double z = (i < 2 ? 1 : 0.42) * (i % 2 ? -1 : 1), s = sqrt(1 - z * z), a = i * M_PI / 4;
      const Vec direction{s * cos(a), s * sin(a), z};
      level.push_back(place(10 * k + i, direction * (1.9 * scene.radius)));
    }
  }
  scene.focus = firstLeaf(scene).t;
  return scene;
}

inline Scene flat() {
  Scene scene{{}, {{}}, 102, {0, 0, 50}, 30};
  for (int m = 0; m < 100; m++) scene.meshes.push_back(part(m));
  scene.levels[0].reserve(100000);
  for (int i = 0; i < 100000; i++) {
    int c = i * 7919 % 100000;
    Vec cell{c % 50 - 24.5, c / 50 % 50 - 24.5, c / 2500 - 19.5};
    scene.levels[0].push_back(place(i, cell * 2.5 + Vec{sin(3 * i), sin(5 * i), sin(7 * i)} * 0.2));
  }
  return scene;
}

inline Scene makeScene(const std::string& name) {
  if (name == "nested-5") return nested(5);
  if (name == "nested-6") return nested(6);
  if (name == "flat-100000") return flat();
  if (name != "scan") throw std::runtime_error("unknown scene " + name);
  Scene scene{{}, {}, 1, {0.7, 0, 0.2}, 0.6};
  scene.meshes.push_back(torus(1000, 500, 0.35, 0.1));
  return scene;
}

struct Camera {
  Vec eye, forward, right, up;
  double zNear, zFar;

  // The direction through normalised device coordinates (x, y).
  Vec through(double x, double y) const {
    return (forward + (right * (x * ASPECT) + up * y) * tan(FOV_Y / 2)).unit();
  }
};

inline Camera orbit(const Scene& scene, const Vec& target, double distance, int frame) {
  double a = 0.6 + 0.02 * frame, e = 0.4;
  Vec back{cos(e) * cos(a), cos(e) * sin(a), sin(e)}, right{-sin(a), cos(a), 0};
  return {target + back * distance, back * -1,     right,
          back.cross(right),        distance / 10, distance + 2 * scene.radius};
}
inline Camera overview(const Scene& s, int frame) { return orbit(s, {0, 0, 0}, 3 * s.radius, frame); }
inline Camera closeup(const Scene& s, int frame) { return orbit(s, s.focus, s.focusDistance, frame); }

struct Ray {
  Float3 origin, direction;
};

inline Ray gridRay(const Camera& camera, int n) {
  int c = n * 9441 % RAYS;
  double x = (c % 128 + 0.5) / 64 - 1, y = (c / 128 + 0.5) / 64 - 1;
  return {toFloat(camera.eye), toFloat(camera.through(x / ASPECT, y))};
}

// The ray that ends `build` and `load`. It hits in every scene.
inline Ray firstRay(const Scene& scene) { return gridRay(overview(scene, 0), 2); }

// A short ray at the part that `edit` moves.
inline Ray probeRay(const Scene& scene) {
  Pose leaf = firstLeaf(scene);
  return {toFloat(leaf.apply({0.6, 0.05, 0.7})), toFloat(leaf.rotate({0, 0, -1}))};
}

inline Pose editedPose(const Scene& scene, int step) {
  Pose pose = scene.levels[0][0];
  pose.t.z += 0.02 * (1 + step % 2);
  return pose;
}

// A point p is inside where normal . p >= offset.
struct Plane {
  Vec normal;
  double offset;
};
using Frustum = std::array<Plane, 4>;

inline Frustum centralQuarter(const Camera& camera) {
  Vec corner[] = {camera.through(-0.5, -0.5), camera.through(-0.5, 0.5), camera.through(0.5, 0.5),
                  camera.through(0.5, -0.5)};
  Frustum frustum;
  for (int i = 0; i < 4; i++) {
    Vec normal = corner[i].cross(corner[(i + 1) % 4]).unit();
    frustum[i] = {normal, normal.dot(camera.eye)};
  }
  return frustum;
}

}  // namespace bench
