// Writing files without losing what was there.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "rocwood/report.hpp"

namespace rocwood {

/// Where a path leads, whether or not a file is there yet. A descriptor's name, such as /dev/fd/1,
/// is not followed to the file that it has open.
std::filesystem::path follow_links(const std::filesystem::path& path);

/// The descriptor of this process that a path such as /dev/stderr or /proc/self/fd/3 names.
std::optional<int> named_descriptor(const std::filesystem::path& path);

/// Gives 0, or the reason for failing. Safe in a signal handler.
int write_all(int descriptor, std::string_view bytes);

/// A file that appears whole or not at all: it is written beside its path, then renamed. It gets
/// the owner and permissions of the file that it replaces. A path that names a descriptor, a device
/// or a pipe is written directly. Failures throw FileError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();  ///< Without commit(), leaves any earlier file as it was.

  void write(std::string_view bytes);

  /// Ends the writing, which is the last moment at which a disk can turn out to be full.
  void close();

  /// Closes the files and puts them in place. If one fails, it puts back what the others replaced.
  static void commit(std::span<AtomicFile* const> files);

  [[nodiscard]] bool is_terminal() const;

  /// What to remove if a signal ends the process before commit(). It may be empty.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // path_, with links followed
  std::filesystem::path temporary_;  // empty when writing directly, and once committed
  int descriptor_ = -1;
};

}  // namespace rocwood
