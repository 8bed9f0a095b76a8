// The library's options as flags, and a flag's text as a value, the same in any locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "rocwood/option_table.hpp"

namespace rocwood::cli {

/// Options of one name share a flag, which sets that of the `chosen` method.
std::vector<Section> sections_of(const std::vector<Option>& options,
                                 const Method* chosen = nullptr);

template <class Options>
std::vector<Section> flags_for(Options& options) {
  return sections_of(options_of(options));
}

/// What the columns are for, without the flags in `lacks`.
std::vector<Section> column_flags(ColumnRoles& roles,
                                  const std::vector<std::string_view>& lacks = {});

/// The same for a command that measures scores and grows no tree. With `positive`, the help of that
/// flag, the columns default to a model's.
std::vector<Section> measured_column_flags(ColumnRoles& roles, const char* positive = nullptr,
                                           std::vector<std::string_view> lacks = {});

std::vector<Section> joined(std::initializer_list<std::vector<Section>> lists);

Setter store(std::string& target);
Setter store(std::optional<double>& target);
Setter store(bool& target);                           ///< For a switch.
Setter store(std::size_t& target, std::size_t most);  ///< From 1 up.

/// Adds the parts between commas, so that the flag may be repeated. A part's own comma is written
/// \,
Setter store(std::vector<std::string>& target);

}  // namespace rocwood::cli
