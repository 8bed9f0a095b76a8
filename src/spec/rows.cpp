#include "spec/rows.hpp"

#include "base/catalogue/options.hpp"
#include "base/text.hpp"

namespace rocwood::spec {

void refuse(std::string_view name, const Domain& domain, const OptionValue& value, bool in_list) {
  const auto* word = std::get_if<std::string>(&value);
  const auto* number = std::get_if<double>(&value);
  // 1.0 differs from 1 only where a count will do.
  const std::string shown = word != nullptr                      ? quote(*word)
                            : number != nullptr && !domain.whole ? number_text(*number)
                                                                 : value_text(value);
  throw msg::bad_option(OptionName{std::string(name)}, in_list, shown, domain.described());
}

void Rows::section(std::string title, std::string group, std::optional<Method> method) {
  section_ = std::move(title);
  group_ = std::move(group);
  method_ = method;
}

void Rows::finish(Option option, const Domain& domain) {
  const bool of_numbers = option.is_list && domain.type != Option::Type::kText;
  option.placeholder = of_numbers ? "LIST" : domain.placeholder;
  option.takes = (of_numbers ? "a list in which each is " : "") + domain.described();
  option.check = [name = option.name, get = option.get, domain, of_numbers] {
    const std::vector<OptionValue> values = get();
    if (of_numbers && values.size() > limits::kListedValues) {
      throw msg::long_option_list(OptionName{name}, values.size(), limits::kListedValues);
    }
    for (const OptionValue& value : values) {
      if (!domain.contains(value)) refuse(name, domain, value, of_numbers);
    }
  };
  options_.push_back(std::move(option));
}

void Rows::drop(std::initializer_list<std::string_view> names) {
  std::erase_if(options_,
                [&](const Option& row) { return std::ranges::count(names, row.name) > 0; });
}

}  // namespace rocwood::spec
