#include "io/bytes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <new>
#include <system_error>

#include "base/limits.hpp"
#include "io/errors.hpp"

namespace rocwood::reading {
namespace {

constexpr int kPipeWaitMilliseconds = 50;
constexpr std::size_t kSignatureBytes = 64;
constexpr std::size_t kWholeFileStep = 1 << 20;
constexpr std::string_view kGzipSignature = "\x1f\x8b";
constexpr std::size_t kGzipInputBytes = 1 << 16;
constexpr int kGzipWindowBits = 16 + MAX_WBITS;  // zlib's way to ask for the gzip wrapper

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, Job& job)
    : name_(display_name(path)),
      job_(job),
      // Without O_NONBLOCK, opening a named pipe waits for a writer and cannot be stopped.
      descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail(errno);
  struct stat status = {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

InputFile::~InputFile() { ::close(descriptor_); }

std::size_t InputFile::read(char* into, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size && !ended_) {
    job_.check();
    pollfd waiting = {.fd = descriptor_, .events = POLLIN, .revents = 0};
    if (size_ == 0 && ::poll(&waiting, 1, kPipeWaitMilliseconds) <= 0) continue;
    const ssize_t got = ::read(descriptor_, into + filled, size - filled);
    if (got < 0 && errno != EINTR && errno != EAGAIN) fail(errno);
    if (got > 0) filled += static_cast<std::size_t>(got);
    ended_ = got == 0;
  }
  position_ += filled;
  job_.advance(filled);
  return filled;
}

void InputFile::fail(int error) const {
  throw msg::cannot_read(name_, std::generic_category().message(error), error);
}

/// Unpacks one gzip member after another, as gunzip does.
class ByteStream::Gzip {
 public:
  explicit Gzip(InputFile& file) : file_(file), input_(kGzipSignature) {
    if (inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
    offer_input();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  std::size_t read(char* into, std::size_t size) {
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = static_cast<uInt>(size);
    while (stream_.avail_out > 0 && has_input()) unpack();
    if (stream_.avail_out > 0 && in_member_) {
      throw msg::damaged_gzip(true);
    }
    unpacked_ += size - stream_.avail_out;
    if (unpacked_ > std::max(limits::kGzipFreeBytes, limits::kGzipRatio * file_.position())) {
      throw msg::gzip_too_large(limits::kGzipRatio);
    }
    return size - stream_.avail_out;
  }

 private:
  void offer_input() {
    stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
    stream_.avail_in = static_cast<uInt>(input_.size());
  }

  bool has_input() {
    if (stream_.avail_in > 0) return true;
    input_.resize(kGzipInputBytes);
    input_.resize(file_.read(input_.data(), input_.size()));
    offer_input();
    return !input_.empty();
  }

  void unpack() {
    if (!in_member_ && *stream_.next_in == 0) {  // padding after a member
      ++stream_.next_in;
      --stream_.avail_in;
      return;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw msg::damaged_gzip(false);
    }
    in_member_ = status == Z_OK;
    if (!in_member_) inflateReset(&stream_);
  }

  InputFile& file_;
  std::string input_;
  z_stream stream_ = {};
  bool in_member_ = true;
  std::uint64_t unpacked_ = 0;
};

ByteStream::ByteStream(const std::filesystem::path& path, ReadOptions& options, Job& job,
                       std::vector<Notice>& notices)
    : file_(path, job), opening_(kGzipSignature.size(), '\0') {
  job.begin("reading", file_.size());
  opening_.resize(file_.read(opening_.data(), opening_.size()));
  if (opening_ == kGzipSignature) {
    gzip_ = std::make_unique<Gzip>(file_);
    opening_.clear();
  }
  std::string start(kSignatureBytes, '\0');
  start.resize(read(start.data(), start.size()));
  opening_ = std::move(start);
  if (const BinaryFormat* format = binary_format(opening_, options)) {
    const bool reopens = !gzip_ && file_.size() > 0 && path != "-";
    table_ = std::make_unique<TableAsCsv>(
        *format, reopens ? path : "", [&] { return read_all(); }, options, job);
    table_->settle(options, notices);
  }
}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(char* into, std::size_t size) {
  if (table_) return table_->read(into, size);
  const std::size_t early = opening_.copy(into, size);
  opening_.erase(0, early);
  return early +
         (gzip_ ? gzip_->read(into + early, size - early) : file_.read(into + early, size - early));
}

std::string ByteStream::read_all() {
  std::string bytes;
  for (std::size_t size = 0; bytes.size() == size; size += kWholeFileStep) {
    bytes.resize(size + kWholeFileStep);
    bytes.resize(size + read(bytes.data() + size, kWholeFileStep));
  }
  return bytes;
}

double ByteStream::share_read() const {
  if (table_) return table_->share_read();
  if (file_.size() == 0) return 0;
  return static_cast<double>(file_.position()) / static_cast<double>(file_.size());
}

}  // namespace rocwood::reading
