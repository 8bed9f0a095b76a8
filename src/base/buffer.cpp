#include "base/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace rocwood {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = 2 << 20;

}  // namespace

void claim_pages(std::span<std::uint8_t> memory, Job& job) {
  job.parallel_for(memory.size() / kHugePage,
                   [&](std::size_t page, std::size_t /*worker*/) { memory[page * kHugePage] = 0; });
}

void* allocate_aligned(std::size_t bytes) {
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  const std::size_t rounded = pieces(bytes + 1, alignment) * alignment;
  void* memory = std::aligned_alloc(alignment, rounded);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace rocwood
