#include "members/option_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

std::size_t features_asked(const MaxFeatures& asked, std::size_t features) {
  if (const auto* count = std::get_if<std::int64_t>(&asked)) {
    if (static_cast<std::size_t>(*count) <= features) return *count;
    throw DataError(fmt::format("--max-features is {}, but the table has only {}; ask for fewer",
                                *count, counted(features, "feature")));
  }
  const auto all = static_cast<double>(features);
  if (const auto* share = std::get_if<double>(&asked))
    return static_cast<std::size_t>(*share * all);
  if (std::get<FeatureRule>(asked) == FeatureRule::kLog2) return std::bit_width(features / 2);
  return static_cast<std::size_t>(std::sqrt(all));
}

}  // namespace

void require_within(std::string_view option, std::int64_t value, std::int64_t lowest,
                    std::int64_t highest) {
  if (value >= lowest && value <= highest) return;
  throw OptionError(fmt::format("{} is {}; give a whole number from {} to {}", option, value,
                                lowest, with_commas(highest)));
}

void require_amount_share(std::string_view option, double share) {
  if (share > 0 && share <= 1) return;
  throw OptionError(fmt::format("{} is {}; give a whole number, or a share above 0 and at most 1",
                                option, share));
}

std::size_t features_to_draw(const MaxFeatures& asked, std::size_t features) {
  return std::max<std::size_t>(1, features_asked(asked, features));
}

}  // namespace rocwood
