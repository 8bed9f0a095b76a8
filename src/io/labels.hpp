// From the label column to two classes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/columns.hpp"

namespace rocwood::reading {

inline constexpr std::uint8_t kOtherClass = 2;

struct Labels {
  ClassLabels classes;
  std::vector<std::uint8_t> rows;  ///< 1, 0, or kOtherClass for a row that --negative drops.
};

/// What labels of one class have in common, whatever their case, spaces or spelling of a number.
std::string label_key(std::string_view label);

/// `trained` has a model's classes, if the rows are for one. Then a class may have no rows.
Labels labels_from(const RawColumn& raw, const std::string& column, const ColumnRoles& roles,
                   const ClassLabels* trained, TableFile& file);

}  // namespace rocwood::reading
