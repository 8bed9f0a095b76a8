// The distinct fields of a text column, numbered in order of first appearance.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rocwood::reading {

/// Every cell of text passes through add(), which is why this is not a std::unordered_map: it
/// allocates nothing per entry, and keeps its memory when cleared.
class Dictionary {
 public:
  /// The number of `field`. If it is new, `line` is kept as where it first stood.
  std::int32_t add(std::string_view field, std::uint64_t line);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint64_t first_line(std::size_t index) const { return entries_[index].line; }
  [[nodiscard]] std::string_view text(std::size_t index) const {
    return {bytes_.data() + entries_[index].offset, entries_[index].length};
  }

  void clear();

 private:
  /// With its length, all of a text of up to 16 bytes.
  struct Ends {
    std::uint64_t first;
    std::uint64_t last;

    bool operator==(const Ends&) const = default;
  };

  struct Entry {
    Ends ends;
    std::uint64_t offset;
    std::uint64_t line;
    std::uint32_t length;
    std::uint32_t hash;
  };

  static Ends ends_of(std::string_view field);
  void grow();

  std::string bytes_;
  std::vector<Entry> entries_;
  std::vector<std::int32_t> slots_;  // open addressing; -1 is free
};

}  // namespace rocwood::reading
