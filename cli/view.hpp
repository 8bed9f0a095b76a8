// How a command shows its summary.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "rocwood/report.hpp"

namespace rocwood::cli {

struct ViewOptions {
  bool json = false;
  bool details = false;
  std::string report = {};
};

Section view_flags(ViewOptions& options);

/// Make this before the long work, and after the command's other outputs.
class View {
 public:
  View(const ViewOptions& options, Files& files);

  /// Commits the files, then prints. Warnings go into the JSON, or else to stderr. A model's
  /// summary may come with its schema.
  template <class Result, class... Schemas>
  void show(Result result, const Schemas&... schema) {
    if (report_ != nullptr) report_->write(to_html(result, {files_.subject()}));
    files_.commit();
    erase_status();
    if (options_.json) {
      print(to_json(result, schema...));
      return;
    }
    std::vector<std::string> warnings;
    if constexpr (requires { result.facts; }) {
      warnings.swap(result.facts.warnings);
    } else {
      warnings.swap(result.warnings);
    }
    add(to_text(result, text_options()));
    for (const std::string& warning : warnings) tell("warning", warning);
  }

  /// More text after the summary. JSON stands alone, so there it adds nothing.
  void add(const std::string& text);

  [[nodiscard]] TextOptions text_options() const;

 private:
  ViewOptions options_;
  Files& files_;
  Output* report_;
  bool aside_;  // text goes to stderr, since a file goes to stdout
};

}  // namespace rocwood::cli
