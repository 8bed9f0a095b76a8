#include "cli/values.hpp"

#include <charconv>
#include <cmath>
#include <string_view>
#include <variant>

#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

template <class T>
T number_or_refusal(std::string_view text, const char* advice) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::result_out_of_range) throw OptionError("that is out of range");
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    throw OptionError(advice);
  }
  return value;
}

double share_or_refusal(const std::string& text, const char* advice) {
  // An exponent gives the very number that 0.007 does; dividing 0.7 by 100 would not.
  return number_or_refusal<double>(
      text.ends_with('%') ? text.substr(0, text.size() - 1) + "e-2" : text, advice);
}

}  // namespace

std::int64_t whole_number(const std::string& text) {
  return number_or_refusal<std::int64_t>(text, "give a whole number");
}

std::uint64_t natural_number(const std::string& text) {
  return number_or_refusal<std::uint64_t>(text, "give a whole number from 0 up");
}

double real_number(const std::string& text) {
  return number_or_refusal<double>(text, "give a number such as 0.5");
}

double share(const std::string& text) {
  return share_or_refusal(text, "give a share such as 0.05 or 5%");
}

Amount amount(const std::string& text) {
  constexpr const char* kAdvice = "give a count such as 20, or a share such as 0.5";
  if (text.find_first_of(".eE%") != std::string::npos) return share_or_refusal(text, kAdvice);
  return number_or_refusal<std::int64_t>(text, kAdvice);
}

MaxFeatures split_dimension(const std::string& text) {
  if (text == "sqrt") return FeatureRule::kSqrt;
  if (text == "log2") return FeatureRule::kLog2;
  try {
    return std::visit([](auto value) { return MaxFeatures(value); }, amount(text));
  } catch (const OptionError&) {
    refuse_choice({"a count", "a share such as 0.5", "sqrt", "log2"});
  }
}

std::optional<std::int64_t> depth_limit(const std::string& text) {
  if (text == "none") return std::nullopt;
  return whole_number(text);
}

std::string some_text(const std::string& text) {
  if (text.empty()) throw OptionError("it must not be empty");
  return text;
}

std::vector<std::string> comma_list(const std::string& text) {
  std::vector<std::string> parts(text.empty() ? 0 : 1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "\\,") == 0) {
      parts.back() += text[++at];
    } else if (text[at] == ',') {
      parts.emplace_back();
    } else {
      parts.back() += text[at];
    }
  }
  return parts;
}

void refuse_choice(const std::vector<std::string>& choices) {
  std::string advice = "give ";
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) advice += i + 1 == choices.size() ? " or " : ", ";
    advice += choices[i];
  }
  throw OptionError(advice);
}

Setter append_to(std::vector<std::string>& target) {
  return [&target](const std::string& text) {
    for (std::string& part : comma_list(text)) target.push_back(std::move(part));
  };
}

}  // namespace rocwood::cli
