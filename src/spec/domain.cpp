#include "spec/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace rocwood::spec {
namespace {

bool is_inside(double number, const Interval& interval) {
  return std::isfinite(number) &&
         (interval.open_low ? number > interval.low : number >= interval.low) &&
         (interval.open_high ? number < interval.high : number <= interval.high);
}

std::string end_text(double end) {
  return end >= 1000 && end < 1e15 ? with_commas(std::llround(end)) : number_text(end);
}

std::string interval_words(std::string_view noun, const Interval& interval) {
  const auto& [low, high, open_low, open_high] = interval;
  const std::string start =
      fmt::format("{} {} {}", noun, open_low ? "above" : "from", end_text(low));
  if (std::isinf(high)) return start + (open_low ? "" : " up");
  const char* link =
      open_low ? (open_high ? "and below" : "and at most") : (open_high ? "to below" : "to");
  return fmt::format("{} {} {}", start, link, end_text(high));
}

}  // namespace

bool Domain::contains(const OptionValue& value) const {
  const auto* count = std::get_if<std::int64_t>(&value);
  if (count == nullptr && !std::holds_alternative<double>(value)) return true;
  const double number = count != nullptr ? static_cast<double>(*count) : std::get<double>(value);
  return (special && number == special->first) ||
         is_inside(number, count != nullptr ? *whole : *real);
}

std::string Domain::described() const {
  if (type == Option::Type::kSwitch) return "True or False";
  std::vector<std::string> ways;
  if (whole) ways.push_back(interval_words("a whole number", *whole));
  if (real)
    ways.push_back(interval_words(type == Option::Type::kShare ? "a share" : "a number", *real));
  if (type == Option::Type::kShare && real->open_high)
    ways.back() += real->low < 0.5 ? ", such as 0.05" : ", such as 0.95";
  if (special) ways.push_back(fmt::format("{} {}", number_text(special->first), special->second));
  if (!characters.empty()) ways.emplace_back("a character");
  for (const std::string_view word : words) ways.emplace_back(word);
  if (ways.empty()) return "text";
  if (ways.size() == 1)
    return reason.empty() ? ways[0] : fmt::format("{}, since {}", ways[0], reason);
  return fmt::format("{}{} or {}", fmt::join(ways.begin(), ways.end() - 1, ", "),
                     words.empty() ? "," : "", ways.back());
}

}  // namespace rocwood::spec

std::string rocwood::value_text(const OptionValue& value) {
  const auto text = []<class T>(const T& held) -> std::string {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return "none";
    } else {
      const std::string plain = fmt::format("{}", held);
      const bool looks_whole = plain.find_first_not_of("-0123456789") == std::string::npos;
      return std::is_same_v<T, double> && looks_whole ? plain + ".0" : plain;
    }
  };
  return std::visit(text, value);
}
