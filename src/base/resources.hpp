// What the system allows this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/notice.hpp"

namespace rocwood {

/// The folders of a process's control groups for one controller, and those of their ancestors.
std::vector<std::filesystem::path> control_groups(const std::string& controller,
                                                  const std::filesystem::path& memberships,
                                                  const std::filesystem::path& mounts);

/// If so many bytes are more than the machine, the control groups or `ulimit` allow, the clause
/// that says so.
std::optional<Notice> memory_shortage(std::uint64_t bytes);

}  // namespace rocwood
