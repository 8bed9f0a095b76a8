#include "base/processors.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace rocwood {
namespace {

/// A container's CPU quota in whole processors, from control groups version 2 or 1.
std::size_t container_quota() {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::numeric_limits<std::size_t>::max();
  return static_cast<std::size_t>((quota + period - 1) / period);
}

std::size_t processors_in_mask() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

std::size_t usable_processors() {
  static const std::size_t quota = container_quota();
  return std::max<std::size_t>(1, std::min(quota, processors_in_mask()));
}

}  // namespace rocwood
