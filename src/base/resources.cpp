#include "base/resources.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/catalogue/system.hpp"

namespace rocwood {
namespace {

constexpr std::uint64_t kMegabyte = 1'000'000;

/// Any process may have this much, so a small table spares the look at the system.
constexpr std::uint64_t kSureMemory = 32 * kMegabyte;

std::uint64_t usable_memory() {
  std::uint64_t least = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) *
                        static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit = {};
    if (::getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  for (const auto& group : control_groups("memory", "/proc/self/cgroup", "/sys/fs/cgroup")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      std::uint64_t bytes = 0;
      if (std::ifstream(group / file) >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

}  // namespace

std::vector<std::filesystem::path> control_groups(const std::string& controller,
                                                  const std::filesystem::path& memberships,
                                                  const std::filesystem::path& mounts) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(memberships);
  std::string number;
  std::string controllers;  // none in version 2
  std::string group;
  while (getline(lines, number, ':') && getline(lines, controllers, ':') && getline(lines, group)) {
    const bool has_it = ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!controllers.empty() && !has_it) continue;
    // A container may have its own group mounted as the top, where the folders below are absent.
    folders.push_back(controllers.empty() ? mounts : mounts / controller);
    for (const std::filesystem::path& step : std::filesystem::path(group).relative_path()) {
      folders.push_back(folders.back() / step);
    }
  }
  return folders;
}

std::optional<Notice> memory_shortage(std::uint64_t bytes) {
  if (bytes <= kSureMemory) return std::nullopt;
  const std::uint64_t usable = usable_memory();
  if (bytes <= usable) return std::nullopt;
  return msg::memory_shortage(bytes / kMegabyte + 1, usable / kMegabyte);
}

}  // namespace rocwood
