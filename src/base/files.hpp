// Writing files without losing what was there.
#pragma once

#include <filesystem>
#include <string_view>

#include "rocwood/report.hpp"

namespace rocwood {

/// A file that appears whole or not at all: it is written beside its path, then renamed.
/// A path that names a device or a pipe is written directly. Failures throw FileError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();  ///< Without commit(), leaves any earlier file as it was.

  void write(std::string_view bytes);
  void commit();

  /// What to remove if a signal ends the process before commit(). It may be empty.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // path_, with links followed
  std::filesystem::path temporary_;  // empty when writing directly, and once committed
  int descriptor_ = -1;
};

}  // namespace rocwood
