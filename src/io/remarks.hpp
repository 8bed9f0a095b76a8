// What reading has to tell the user. No message here names the file: in_file() adds that.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood::reading {

/// Notes and warnings, each said once however many batches give rise to it.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  void note(std::string text) { add(notes, std::move(text)); }
  void warn(std::string text) { add(warnings, std::move(text)); }

 private:
  static void add(std::vector<std::string>& list, std::string text) {
    if (std::find(list.begin(), list.end(), text) == list.end()) list.push_back(std::move(text));
  }
};

/// A fault on one line. Chunks are parsed before their place in the file is known, so the line can
/// be moved afterwards.
class LineError : public DataError {
 public:
  LineError(std::uint64_t line, std::string fault)
      : DataError(fmt::format("line {}: {}", line, fault)), line_(line), fault_(std::move(fault)) {}

  [[nodiscard]] LineError moved_down(std::uint64_t lines) const { return {line_ + lines, fault_}; }

 private:
  std::uint64_t line_;
  std::string fault_;
};

inline std::string display_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : printable(path.string());
}

/// Runs `read`, and names the file in any DataError that it throws.
template <class Read>
auto in_file(const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}", display_name(path), error.what()));
  }
}

}  // namespace rocwood::reading
