// Saying where in a file a fault lies.
#pragma once

#include <filesystem>

#include "base/catalogue/reading.hpp"

namespace rocwood::reading {

/// A fault on one line. Chunks are parsed before their place in the file is known, so the line can
/// be moved afterwards.
class LineError : public DataError {
 public:
  LineError(std::uint64_t line, const DataError& fault)
      : DataError(msg::at_line(line, fault.notice())), line_(line), fault_(fault) {}

  [[nodiscard]] LineError moved_down(std::uint64_t lines) const { return {line_ + lines, fault_}; }

 private:
  std::uint64_t line_;
  DataError fault_;
};

inline std::string display_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

/// Runs `read`, and names the file in any DataError that it throws.
template <class Read>
auto in_file(const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const DataError& error) {
    throw DataError(msg::in_file(display_name(path), error.notice()));
  }
}

}  // namespace rocwood::reading
