// Times the operations that every peer has, and prints JSON lines. three/queries.mjs does the same for three.js.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <optional>

#include "workload.hpp"

namespace bench {

using Hit = std::optional<double>;

struct Peer {
  virtual ~Peer() = default;
  // The scene outlives the peer. A peer that copies a mesh's arrays may free them.
  virtual void build(Scene&) = 0;
  // The distance to the nearest hit.
  virtual Hit pick(const Ray&) = 0;
  // Gives link 0 of group 0 a new pose, and asks for the scene's bounds.
  virtual void edit(const Pose&) = 0;
  // The sizes of the bounds that the peer keeps above that link.
  virtual std::vector<double> ancestorSizes() = 0;
  // Lists the instances that have a triangle in the frustum, and returns the length of the list.
  virtual size_t select(const Frustum&) { throw std::runtime_error("no box selection"); }
};

// Reads the wall clock, and the CPU time of all the process's threads.
class Stopwatch {
 public:
  double wallMs() const { return std::chrono::duration<double, std::milli>(Clock::now() - wall).count(); }
  double cpuMs() const { return cpuNow() - cpu; }

 private:
  using Clock = std::chrono::steady_clock;
  double cpu = cpuNow();
  Clock::time_point wall = Clock::now();

  static double cpuNow() {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
  }
};

struct Timing {
  int samples;
  double meanMs;
};

// Calls step(0), step(1), ... `min` times, and then until there are `max` or the seconds have passed.
template <class F> Timing repeat(int min, int max, double seconds, F step) {
  Stopwatch stopwatch;
  int samples = 0;
  while (samples < min || (samples < max && stopwatch.wallMs() < seconds * 1e3)) step(samples++);
  return {samples, stopwatch.wallMs() / samples};
}

// A result is a run of JSON fields, each with a comma before it.
using Fields = std::string;

inline Fields field(const std::string& key, double value) {
  char text[32];
  snprintf(text, sizeof text, "%.9g", value);
  return ",\"" + key + "\":" + text;
}
inline Fields field(const std::string& key, const std::string& text) { return ",\"" + key + "\":\"" + text + '"'; }
inline Fields figure(double value, const std::string& unit) { return field("value", value) + field("unit", unit); }

inline void report(const std::string& op, const Fields& fields) {
  printf("{\"op\":\"%s\"%s}\n", op.c_str(), fields.c_str());
  fflush(stdout);
}

inline double statusMiB(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (word == key && status >> word) return std::stod(word) / 1024;
  throw std::runtime_error("no " + key + " in the process status");
}

// Times a build or a load, up to the answer for the first probe.
template <class F> Fields measureUntilPick(Peer& peer, const Workload& workload, F prepare) {
  Stopwatch stopwatch;
  prepare();
  if (!peer.pick(workload.probes[0])) throw std::runtime_error("a ray that must hit has missed");
  double wallMs = stopwatch.wallMs();
  double cpuMs = stopwatch.cpuMs();
  return figure(cpuMs, "ms") + field("wall", wallMs);
}

inline Fields measurePick(Peer& peer, const Workload& workload) {
  repeat(1, workload.warmUpRays.size(), 0.3, [&](int n) { peer.pick(workload.warmUpRays[n]); });
  size_t done = 0;
  int hits = 0;
  double sum = 0, ms = 0;
  Fields checks;
  for (size_t stop = 16; stop <= workload.rays.size() && ms < 500; stop *= 4) {
    Stopwatch stopwatch;
    for (; done < stop; done++)
      if (Hit hit = peer.pick(workload.rays[done])) hits++, sum += *hit;
    ms += stopwatch.wallMs();
    checks += field("hits@" + std::to_string(stop), hits) + field("sum@" + std::to_string(stop), sum);
  }
  return figure(1000 * ms / done, "us") + field("samples", done) + checks;
}

inline Fields measureEdit(Peer& peer, const Workload& workload, const Scene& scene) {
  Pose poses[] = {scene.groups[0].poses[0], scene.groups[0].poses[0]};
  poses[1].t.z += workload.editOffset;
  Fields checks;
  int unchanged = 0;
  for (int place : {1, 0}) {
    std::vector<double> before = peer.ancestorSizes();
    peer.edit(poses[place]);
    std::vector<double> after = peer.ancestorSizes();
    for (size_t i = 0; i < before.size(); i++) unchanged += before[i] == after[i];
    checks += field("probe@" + std::to_string(place), peer.pick(workload.probes[place]).value());
  }
  Timing timing = repeat(1, 2048, 0.5, [&](int) {
    peer.edit(poses[1]);
    peer.edit(poses[0]);
  });
  return figure(1000 * timing.meanMs / 2, "us") + field("samples", 2 * timing.samples) +
         field("unchanged_ancestors", unchanged) + checks;
}

inline Fields measureSelect(Peer& peer, const Workload& workload) {
  Frustum frustum = selectionBox(workload.camera(false, 0));
  size_t selected = peer.select(frustum);
  Timing timing = repeat(1, 64, 0.5, [&](int) { peer.select(frustum); });
  return figure(timing.meanMs, "ms") + field("samples", timing.samples) + field("selected", selected);
}

// The command line, and the head of the scene's file.
struct Job {
  std::string scenePath, outputStem;
  std::vector<std::string> ops;
  ArrayFile file;
  Workload workload;

  Job(int argc, char** argv)
      : scenePath(argc > 3 ? argv[1] : throw std::runtime_error("arguments: SCENE_FILE OUTPUT_STEM OP...")),
        outputStem(argv[2]),
        ops(argv + 3, argv + argc),
        file(scenePath),
        workload(readWorkload(file)) {}
};

// `measureOther` has the operations that only some peers have. This never returns, since tearing a large scene down
// takes long and is not measured.
template <class F> [[noreturn]] void run(Peer& peer, Job& job, F measureOther) {
  double memoryBefore = statusMiB("VmRSS:");
  Scene scene = readScene(job.file, job.workload);
  Fields build = measureUntilPick(peer, job.workload, [&] { peer.build(scene); });
  double memory = statusMiB("VmHWM:") - memoryBefore;
  for (const std::string& op : job.ops) {
    if (op == "build") report(op, build);
    else if (op == "memory") report(op, figure(memory, "MiB"));
    else if (op == "pick") report(op, measurePick(peer, job.workload));
    else if (op == "edit") report(op, measureEdit(peer, job.workload, scene));
    else if (op == "box-select") report(op, measureSelect(peer, job.workload));
    else report(op, measureOther(op));
  }
  std::_Exit(0);
}

}  // namespace bench
