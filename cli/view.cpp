#include "cli/view.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/flags.hpp"

namespace rocwood::cli {

Section view_flags(ViewOptions& options) {
  return {"Summary",
          {
              {"--report", "FILE", "Write one HTML page with the charts", store(options.report)},
              {"--json", "", "Print one JSON object, curves included", store(options.json)},
              {"--details", "", "Print every figure, not one screen", store(options.details)},
          }};
}

View::View(const ViewOptions& options, Files& files)
    : options_(options),
      files_(files),
      report_(files.output("--report", options.report)),
      aside_(!options_.json && files.uses_standard_output()) {
  if (!aside_) files.output(options_.json ? "--json" : "the summary", std::string(kStandardStream));
}

void View::print_text(const std::string& text) const {
  if (aside_) {
    print_aside(text);
  } else {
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
