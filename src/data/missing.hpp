// The spellings of a missing value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rocwood::reading {

class Missing {
 public:
  /// The usual spellings, or else only the given ones. An empty cell is always missing.
  explicit Missing(const std::optional<std::vector<std::string>>& given = {});

  [[nodiscard]] bool among_text(std::string_view cell) const;

  /// "none" or "-" may be a level, but is not a number or a date.
  [[nodiscard]] bool among_numbers(std::string_view cell) const;

  /// The given spellings that are numbers, such as -999, which match by value.
  [[nodiscard]] const std::vector<double>& codes() const { return codes_; }
  [[nodiscard]] bool is_code(double value) const;

  [[nodiscard]] bool is_given() const { return given_.has_value(); }

 private:
  std::optional<std::vector<std::string>> given_;
  std::vector<double> codes_;
};

}  // namespace rocwood::reading
