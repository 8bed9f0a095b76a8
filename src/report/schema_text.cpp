// The columns that a model expects, as text.
#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"
#include "rocwood/report.hpp"

namespace rocwood {

std::string to_text(const Schema& schema, const TextOptions& options) {
  constexpr std::size_t kNamesShown = 8;
  constexpr std::size_t kLevelsShown = 20;
  report::Page page(options.width);
  const auto add_column = [&](std::string_view role, const std::string& column) {
    if (!column.empty()) page.entry(role, quote(column));
  };
  add_column("Label", schema.label_column);
  add_column("Groups", schema.groups_column);

  std::map<std::string_view, std::vector<std::string>> by_type;
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < schema.features.size(); ++i) {
    const Feature& feature = schema.features[i];
    const std::string name = feature.name.empty() ? fmt::format("column {}", i + 1) : feature.name;
    if (options.details && feature.used && feature.categorical) {
      page.entry("Levels of", quote(name) + ": " + quote_list(feature.levels, kLevelsShown));
    }
    (feature.used ? by_type[report::type_name(schema, feature)] : unused).push_back(name);
  }
  const std::size_t most = options.details ? schema.features.size() : kNamesShown;
  page.entry("Numbers", quote_list(by_type["number"], most));
  page.entry("Dates", quote_list(by_type["date"], most));
  page.entry("Categories", quote_list(by_type["category"], most));
  page.entry("Not needed", quote_list(unused, most));
  return page.text();
}

}  // namespace rocwood
