#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <list>
#include <system_error>
#include <utility>
#include <vector>

#include "base/catalogue/system.hpp"

namespace rocwood {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // as in Linux, whose own refusal then follows

/// Whether a folder without links lists the descriptors of some process.
bool lists_descriptors(const fs::path& folder) {
  return folder == "/dev/fd" ||
         (folder.filename() == "fd" && folder.native().starts_with("/proc/"));
}

fs::path temporary_beside(const fs::path& target) {
  static std::atomic<unsigned> serial = 0;
  return target.parent_path() / fmt::format(".rocwood-{}-{}.tmp", ::getpid(), serial++);
}

/// As far as the system allows: only root may give a file away, but a group's members may keep it
/// in the group.
void copy_permissions([[maybe_unused]] const fs::path& from, const struct stat& status, int to) {
  for (const uid_t owner : {status.st_uid, static_cast<uid_t>(-1)}) {
    if (::fchown(to, owner, status.st_gid) == 0) break;
  }
#ifdef __linux__
  // With an access control list, the mode alone would give the group the rights of its mask.
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  if (const ssize_t size = ::getxattr(from.c_str(), kAccessList, list.data(), list.size());
      size > 0) {
    ::fsetxattr(to, kAccessList, list.data(), static_cast<std::size_t>(size), 0);
  } else {
    ::fremovexattr(to, kAccessList);
  }
#endif
  ::fchmod(to, status.st_mode & 07777);
}

/// Keeps a file under a second name while it is replaced, and puts it back unless told not to.
class Undo {
 public:
  explicit Undo(const fs::path& target) : target_(target), kept_(temporary_beside(target)) {
    if (::link(target_.c_str(), kept_.c_str()) == 0) return;
    was_absent_ = errno == ENOENT;
    kept_.clear();
  }
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo() {
    if (wanted_ && was_absent_) ::unlink(target_.c_str());
    if (kept_.empty()) return;
    if (wanted_) ::rename(kept_.c_str(), target_.c_str());
    ::unlink(kept_.c_str());
  }

  void cancel() { wanted_ = false; }

 private:
  fs::path target_;
  fs::path kept_;
  bool was_absent_ = false;
  bool wanted_ = true;
};

}  // namespace

fs::path follow_links(const fs::path& path) {
  std::error_code failed;
  fs::path at = fs::absolute(path, failed);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::canonical(at.parent_path(), failed);
    if (failed) break;
    at = folder / at.filename();
    const fs::path next = fs::read_symlink(at, failed);
    if (failed || lists_descriptors(folder)) break;
    at = folder / next;
  }
  return at;
}

std::optional<int> named_descriptor(const fs::path& path) {
  const fs::path target = follow_links(path);
  std::error_code unknown;
  if (target.parent_path() != fs::canonical("/dev/fd", unknown) || unknown) return {};
  const std::string name = target.filename();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // Some parents hand down a pipe that does not block.
      pollfd writable = {.fd = descriptor, .events = POLLOUT, .revents = 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  if (const std::optional<int> given = named_descriptor(target_)) {
    // A copy shares its place in the file with the others who write there.
    if ((::fcntl(*given, F_GETFL) & O_ACCMODE) == O_RDONLY) fail(EBADF);
    descriptor_ = ::fcntl(*given, F_DUPFD_CLOEXEC, 0);
    if (descriptor_ < 0) fail(errno);
    return;
  }
  struct stat earlier = {};
  const bool exists = ::stat(path_.c_str(), &earlier) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) fail(errno);
  if (exists && (!S_ISREG(earlier.st_mode) || lists_descriptors(target_.parent_path()))) {
    const int append = S_ISREG(earlier.st_mode) ? O_APPEND : 0;
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | append);
    if (descriptor_ < 0) fail(errno);
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);

  do {
    temporary_ = temporary_beside(target_);
    descriptor_ =
        ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) fail(errno);
  if (exists) copy_permissions(target_, earlier, descriptor_);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (const int error = write_all(descriptor_, bytes)) fail(error);
}

void AtomicFile::close() {
  if (descriptor_ < 0) return;
  if (!temporary_.empty() && ::fsync(descriptor_) != 0) fail(errno);
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void AtomicFile::commit(std::span<AtomicFile* const> files) {
  for (AtomicFile* file : files) file->close();
  std::list<Undo> undoing;
  for (AtomicFile* file : files) {
    if (file->temporary_.empty()) continue;
    if (file != files.back()) undoing.emplace_back(file->target_);
    if (::rename(file->temporary_.c_str(), file->target_.c_str()) != 0) file->fail(errno);
    file->temporary_.clear();
  }
  for (Undo& undo : undoing) undo.cancel();
}

bool AtomicFile::is_terminal() const { return ::isatty(descriptor_) != 0; }

void AtomicFile::fail(int error) const {
  throw msg::cannot_write(path_.string(), std::generic_category().message(error), error);
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  AtomicFile::commit(std::array{&file});
}

}  // namespace rocwood
