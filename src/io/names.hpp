// The names of columns, and finding the column that a user or a model means.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/layout.hpp"

namespace rocwood::reading {

/// The name of a column that the file does not name: column_1 for index 0.
std::string positional_name(std::size_t index);

/// Whether the model was trained on a file with no header.
bool was_headerless(const Schema& schema);

/// A name as it is compared when no exact match exists: without case, padding or a comment mark.
std::string loose_name(std::string_view name);

/// Gives the layout these names, made distinct as pandas does: x, x.1, x.2.
void set_names(Layout& layout, std::vector<std::string> names, Remarks& remarks);

class ColumnFinder {
 public:
  explicit ColumnFinder(const Layout& layout);

  /// By its exact name, or else by a loose name that only one column has.
  [[nodiscard]] std::optional<std::size_t> named(const std::string& name) const;

  /// The column that `option` gives by name, by position or as "last". Throws DataError.
  [[nodiscard]] std::size_t given(const std::string& text, std::string_view option) const;

  /// "its columns are ...", for an error.
  [[nodiscard]] std::string listing() const;

 private:
  const Layout& layout_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::unordered_map<std::string, std::optional<std::size_t>> loose_;
};

}  // namespace rocwood::reading
