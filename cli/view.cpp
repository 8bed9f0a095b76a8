#include "cli/view.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/values.hpp"

namespace rocwood::cli {

Section view_flags(ViewOptions& options) {
  return {
      "Summary",
      {
          {"--json", "", "Print one JSON object, curves included", set_to(options.json, true)},
          {"--details", "", "Print every figure, not one screen", set_to(options.details, true)},
      }};
}

View::View(ViewOptions options, Files& files)
    : options_(options), files_(files), aside_(!options_.json && files.uses_standard_output()) {
  if (!aside_) files.output(options_.json ? "--json" : "the summary", std::string(kStandardStream));
}

void View::show(Summary summary, const Schema* schema) {
  files_.commit();
  erase_status();
  if (options_.json) {
    print(schema != nullptr ? to_json(summary, *schema) : to_json(summary));
    return;
  }
  const std::vector<std::string> warnings = std::exchange(summary.warnings, {});
  add(to_text(summary, text_options()));
  for (const std::string& warning : warnings) tell("warning", warning);
}

void View::add(const std::string& text) {
  if (aside_) {
    print_aside(text);
  } else if (!options_.json) {
    print(text);
  }
}

TextOptions View::text_options() const {
  TextOptions text = {.details = options_.details};
  const std::size_t width = terminal_width(aside_ ? STDERR_FILENO : STDOUT_FILENO);
  if (width > 0) text.width = std::min(text.width, width);
  return text;
}

}  // namespace rocwood::cli
