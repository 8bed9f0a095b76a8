#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/catalogue/system.hpp"

namespace rocwood {

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  struct stat earlier = {};
  const bool exists = ::stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail();

  std::error_code no_link;
  target_ = std::filesystem::canonical(path_, no_link);
  if (no_link) target_ = path_;
  static std::atomic<unsigned> serial = 0;
  do {
    temporary_ = target_.parent_path() / fmt::format(".rocwood-{}-{}.tmp", ::getpid(), serial++);
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) fail();
  if (exists) ::fchmod(descriptor_, earlier.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (!temporary_.empty() && ::fsync(descriptor_) != 0) fail();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  const int error = errno;
  throw msg::cannot_write(path_.string(), std::generic_category().message(error), error);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace rocwood
