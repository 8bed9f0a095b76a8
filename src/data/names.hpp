// Finding the column that a user or a model means.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "rocwood/table.hpp"

namespace rocwood::reading {

class ColumnFinder {
 public:
  /// Of a table in memory, whose names are exact but for outer spaces. They must outlive this.
  explicit ColumnFinder(std::span<const std::string> names);

  /// Of a file, whose names also match as loose_name() does, and were made distinct if `repeated`.
  ColumnFinder(std::span<const std::string> names, std::span<const std::string> repeated,
               Notice listing);

  /// By its exact name, or else by a loose name that only one column has.
  [[nodiscard]] std::optional<std::size_t> named(const std::string& name) const;

  /// The column that `option` gives by name, by position or as "last". Throws DataError.
  [[nodiscard]] std::size_t given(const std::string& text, const char* option) const;

  /// The column of each feature, or 0 if it is unused. Throws DataError, with `advice` if one is
  /// absent.
  [[nodiscard]] std::vector<std::size_t> features(const Schema& schema, const Notice& advice) const;

  [[nodiscard]] std::size_t size() const { return names_.size(); }

  /// "its columns are ...", for an error.
  [[nodiscard]] const Notice& listing() const { return listing_; }

 private:
  using Names = std::unordered_set<std::string_view>;

  [[nodiscard]] std::string loose(std::string_view name) const;
  void add_loosely(std::size_t column);

  /// `advice`, after a suggestion of any column that is not `taken` and is named much like `name`.
  [[nodiscard]] Notice with_near_name(const std::string& name, const Notice& advice,
                                      const Names& taken = {}) const;

  std::span<const std::string> names_;
  Notice listing_;
  bool is_file_ = false;
  Names repeated_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::unordered_map<std::string, std::optional<std::size_t>> loose_;
};

inline bool are_unnamed(std::span<const std::string> names) {
  return std::ranges::all_of(names, &std::string::empty);
}

/// What training calls a column without a name: x0 for the first.
inline std::string default_name(std::size_t position) { return "x" + std::to_string(position); }

/// The column of each feature in a table in memory: by position if it has no names, else by name.
std::vector<std::size_t> match_features(const Schema& schema, std::span<const std::string> names);

}  // namespace rocwood::reading
