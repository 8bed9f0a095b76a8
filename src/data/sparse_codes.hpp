// The codes of a sparse table. Each feature has a *usual* code, and an entry for each row that has
// another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rocwood {

struct Entry {
  std::uint32_t index;  ///< A row in a feature's list, and a feature in a row's.
  std::uint32_t code;
};

/// The first entry whose index is at least this, or the end. It takes no branch on the entries.
inline const Entry* first_from(std::span<const Entry> entries, std::uint32_t index) {
  const Entry* low = entries.data();
  if (entries.empty()) return low;
  for (std::size_t size = entries.size(); size > 1; size -= size / 2) {
    low += low[size / 2 - 1].index < index ? size / 2 : 0;
  }
  return low + (low->index < index ? 1 : 0);
}

/// The code of the entry with this index, if there is one.
inline std::uint32_t code_among(std::span<const Entry> entries, std::uint32_t index,
                                std::uint32_t otherwise) {
  const Entry* found = first_from(entries, index);
  return found != entries.data() + entries.size() && found->index == index ? found->code
                                                                           : otherwise;
}

/// Lists of entries, each by rising index.
struct EntryLists {
  std::vector<std::size_t> starts = {0};
  std::vector<Entry> entries = {};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const Entry> operator[](std::size_t list) const {
    return {entries.data() + starts[list], entries.data() + starts[list + 1]};
  }
  void end_list() { starts.push_back(entries.size()); }

  /// One list for each index below `width`, whose own indexes are places in `chosen`.
  [[nodiscard]] EntryLists transposed(std::span<const std::uint32_t> chosen,
                                      std::size_t width) const;
};

/// One feature's codes.
struct SparseFeature {
  std::uint32_t usual = 0;
  std::vector<Entry> entries = {};

  /// From a code for every row. Any that most rows have becomes the usual one.
  static SparseFeature of(std::span<const std::uint32_t> codes);
};

struct SparseCodes {
  std::size_t rows = 0;
  std::vector<std::uint32_t> usual = {};
  EntryLists by_column = {};

  void append(const SparseFeature& feature);
  void replace(std::size_t place, const SparseFeature& feature);

  /// Those of one feature in `count` rows from `first` on.
  [[nodiscard]] std::span<const Entry> entries(std::size_t feature, std::size_t first,
                                               std::size_t count) const {
    return {first_from(by_column[feature], static_cast<std::uint32_t>(first)),
            first_from(by_column[feature], static_cast<std::uint32_t>(first + count))};
  }

  [[nodiscard]] std::uint32_t code(std::size_t row, std::size_t feature) const {
    return code_among(by_column[feature], static_cast<std::uint32_t>(row), usual[feature]);
  }
};

}  // namespace rocwood
