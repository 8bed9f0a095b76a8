#include "data/missing.hpp"

#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

/// Exact, because Na is an element and Nan a name.
constexpr std::string_view kMissingAnywhere[] = {"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                                 "NULL", "null", "#N/A", "<NA>", "\\N", "NaT"};

/// In any letter case.
constexpr std::string_view kMissingAmongNumbers[] = {
    "na", "n/a", "n.a.",    "nan",     "-nan",   "null",  "none",  "nil",    "missing", ".",
    "-",  "--",  "#div/0!", "#value!", "#null!", "#num!", "#ref!", "#name?", "\u2013",  "\u2014"};

}  // namespace

Missing::Missing(const std::optional<std::vector<std::string>>& given) : given_(given) {
  if (!given_) return;
  for (std::string& spelling : *given_) {
    spelling = std::string(trimmed(spelling));
    if (const auto code = parse_plain_number(spelling)) codes_.push_back(*code);
  }
}

bool Missing::among_text(std::string_view cell) const {
  if (cell.empty()) return true;
  if (!given_)
    return std::count(std::begin(kMissingAnywhere), std::end(kMissingAnywhere), cell) > 0;
  if (std::count(given_->begin(), given_->end(), cell) > 0) return true;
  const auto value = codes_.empty() ? std::nullopt : parse_plain_number(cell);
  return value && is_code(*value);
}

bool Missing::among_numbers(std::string_view cell) const {
  if (!given_ && !cell.empty() && is_digit(cell.back())) return false;  // the commonest case
  return among_text(cell) || (!given_ && is_any_word(cell, kMissingAmongNumbers));
}

bool Missing::is_code(double value) const {
  return std::find(codes_.begin(), codes_.end(), value) != codes_.end();
}

}  // namespace rocwood::reading
