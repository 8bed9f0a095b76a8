// What the options of forests and of boosters have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

#include "base/limits.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// These throw OptionError.
void require_within(std::string_view option, std::int64_t value, std::int64_t lowest,
                    std::int64_t highest);
void require_amount_share(std::string_view option, double share);

/// Checks an option that is a count or a share, if it is either.
template <class Variant>
void require_amount(std::string_view option, const Variant& amount) {
  if (const auto* count = std::get_if<std::int64_t>(&amount)) {
    require_within(option, *count, 1, limits::kRows);
  }
  if (const auto* share = std::get_if<double>(&amount)) require_amount_share(option, *share);
}

/// At least one. Throws DataError if the table has fewer than a count asks for.
std::size_t features_to_draw(const MaxFeatures& asked, std::size_t features);

}  // namespace rocwood
