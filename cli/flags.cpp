#include "cli/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

/// A longer range would fill the memory before the library could refuse it.
constexpr std::int64_t kLongestRange = 10'000;

template <class T>
std::optional<T> number_in(std::string_view text) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

const std::string& some_text(const std::string& text) {
  if (text.empty()) throw OptionError("it must not be empty");
  return text;
}

/// The option itself refuses a value of the wrong type. 1 is a count; 1.0 and 100% are shares.
OptionValue value_in(const std::string& text, const Option& option) {
  if (option.type == Option::Type::kText) return option.is_list ? text : some_text(text);
  if (text == "none") return {};
  if (const auto count = number_in<std::int64_t>(text)) return *count;
  if (const auto count = number_in<std::uint64_t>(text)) return *count;
  // An exponent gives the very number that 0.007 does; dividing 0.7 by 100 would not.
  const bool is_percent = option.type == Option::Type::kShare && text.ends_with('%');
  const auto number =
      number_in<double>(is_percent ? text.substr(0, text.size() - 1) + "e-2" : text);
  return number ? OptionValue(*number) : text;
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

/// Adds 1, 2, 3 and 4 for "1-4", and says whether the text was such a range.
bool add_range(std::string_view text, std::vector<OptionValue>& values) {
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos) return false;
  const auto first = number_in<std::int64_t>(text.substr(0, dash));
  const auto last = number_in<std::int64_t>(text.substr(dash + 1));
  if (!first || !last) return false;
  if (*last < *first) throw OptionError("give the lower end of a range first, as in 1-15");
  if (*last - *first >= kLongestRange) throw OptionError("that range is too long");
  for (std::int64_t step = 0; step <= *last - *first; ++step) values.emplace_back(*first + step);
  return true;
}

/// A list of numbers replaces the default. A list of text grows with each use of its flag.
void set_from_text(const Option& option, const std::string& text) {
  if (!option.is_list) return option.set({value_in(text, option)});
  const bool of_text = option.type == Option::Type::kText;
  std::vector<OptionValue> values = of_text ? option.get() : std::vector<OptionValue>();
  for (const std::string& part : comma_list(of_text ? text : some_text(text))) {
    if (of_text || !add_range(part, values)) values.push_back(value_in(part, option));
  }
  option.set(values);
}

std::string help_with_default(const Option& option) {
  std::string shown;
  for (const OptionValue& value : option.get()) {
    if (value.index() > 0) shown += (shown.empty() ? "" : ",") + value_text(value);
  }
  return shown.empty() || option.help.ends_with("(required)")
             ? option.help
             : fmt::format("{} (default: {})", option.help, shown);
}

/// A switch that is on by default has only its --no- form, and one without a default has both.
void add_switches(const Option& option, const std::function<void()>& admit,
                  std::vector<Flag>& flags) {
  const OptionValue usual = option.get()[0];
  const auto turn = [option](bool on) {
    return [=](const std::string& /*text*/) { option.set({on}); };
  };
  if (usual != OptionValue(true))
    flags.push_back({"--" + option.name, "", option.help, turn(true), admit});
  if (usual == OptionValue(false)) return;
  const auto refuse_both = [option, usual, admit] {
    admit();
    if (option.get()[0] == usual) return;
    throw OptionError(
        fmt::format("--{0} and --no-{0} contradict each other; give only one", option.name));
  };
  const auto first = static_cast<char>(std::tolower(option.help[0]));
  flags.push_back({"--no-" + option.name, "",
                   fmt::format("Do not {}{}", first, option.help.substr(1)), turn(false),
                   refuse_both});
}

/// `namesakes` are the options of one name, each for another method.
void add_flags(const std::vector<Option>& namesakes, const Method* chosen,
               std::vector<Flag>& flags) {
  const auto applying = [namesakes, chosen] {
    for (const Option& option : namesakes) {
      if (!option.method || option.method == *chosen) return option;
    }
    std::string methods;
    for (const Option& option : namesakes)
      methods += (methods.empty() ? "" : " or ") + option.group;
    throw OptionError(fmt::format("--{} is for --method {}; give that, or leave it out",
                                  namesakes[0].name, methods));
  };
  const Option& first = namesakes[0];
  if (first.type == Option::Type::kSwitch) return add_switches(first, applying, flags);
  std::string help = help_with_default(first);
  for (std::size_t i = 1; i < namesakes.size(); ++i) {
    help += fmt::format("\n{}: {}", namesakes[i].section, help_with_default(namesakes[i]));
  }
  const auto set = [applying](const std::string& text) { set_from_text(applying(), text); };
  flags.push_back({"--" + first.name, first.placeholder, help, set, applying});
}

}  // namespace

std::vector<Section> sections_of(const std::vector<Option>& options, const Method* chosen) {
  std::vector<Section> sections;
  for (const Option& option : options) {
    if (&*std::ranges::find(options, option.name, &Option::name) != &option) continue;
    std::vector<Option> namesakes = options;
    std::erase_if(namesakes, [&](const Option& other) { return other.name != option.name; });
    if (sections.empty() || sections.back().title != option.section)
      sections.push_back({option.section, {}});
    add_flags(namesakes, chosen, sections.back().flags);
  }
  return sections;
}

std::vector<Section> column_flags(ColumnRoles& roles, const std::vector<std::string_view>& lacks) {
  std::vector<Option> options = options_of(roles);
  std::erase_if(options,
                [&](const Option& option) { return std::ranges::count(lacks, option.name) > 0; });
  return sections_of(options);
}

std::vector<Section> measured_column_flags(ColumnRoles& roles, const char* positive,
                                           std::vector<std::string_view> lacks) {
  lacks.insert(lacks.end(),
               {"categorical", "increasing", "decreasing", positive != nullptr ? "ignore" : ""});
  std::vector<Section> sections = column_flags(roles, lacks);
  if (positive != nullptr)
    sections[0].title = "Columns (all but the weights default to the model's)";
  for (Flag& flag : sections[0].flags) {
    if (flag.names == "--weights")
      flag.help = "Rows of zero weight are left out; the others count once";
    if (flag.names == "--positive" && positive != nullptr) flag.help = positive;
  }
  return sections;
}

std::vector<Section> joined(std::initializer_list<std::vector<Section>> lists) {
  std::vector<Section> sections;
  for (const std::vector<Section>& list : lists)
    sections.insert(sections.end(), list.begin(), list.end());
  return sections;
}

Setter store(std::string& target) {
  return [&target](const std::string& text) { target = some_text(text); };
}

Setter store(std::optional<double>& target) {
  return [&target](const std::string& text) {
    target = number_in<double>(text);
    if (!target) throw OptionError("give a number such as 0.5");
  };
}

Setter store(std::size_t& target, std::size_t most) {
  return [&target, most](const std::string& text) {
    target = number_in<std::size_t>(text).value_or(0);
    if (target == 0 || target > most) {
      throw OptionError(fmt::format("give a whole number from 1 to {}", most));
    }
  };
}

Setter store(bool& target) {
  return [&target](const std::string& /*text*/) { target = true; };
}

Setter store(std::vector<std::string>& target) {
  return [&target](const std::string& text) {
    std::ranges::move(comma_list(text), std::back_inserter(target));
  };
}

}  // namespace rocwood::cli
