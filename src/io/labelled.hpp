// What training and evaluation read alike: the label, the groups and the weights.
#pragma once

#include <optional>
#include <vector>

#include "io/names.hpp"
#include "io/rows.hpp"

namespace rocwood::reading {

/// The columns that describe a row rather than being its features.
class RoleColumns {
 public:
  /// `roles` must name a label, unless the format has a usual place for it.
  RoleColumns(const ColumnRoles& roles, TableFile& file);

  [[nodiscard]] bool has(std::size_t column) const {
    return column == label_ || column == groups_ || column == weights_;
  }

  /// Has these columns read as they need to be. Call it once the features have their forms.
  void request(std::vector<Form>& forms);

  /// Adds these columns to the features, and drops the rows of other classes.
  [[nodiscard]] Dataset complete(std::vector<Column> features, std::vector<RawColumn> raw,
                                 const ClassLabels* trained) const;

 private:
  const ColumnRoles& roles_;
  TableFile& file_;
  std::size_t label_;
  std::optional<std::size_t> groups_;
  std::optional<std::size_t> weights_;
  Form weight_form_;
};

}  // namespace rocwood::reading
