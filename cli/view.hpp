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

  /// Text to follow the summary. JSON stands alone, so there it adds nothing.
  void end_with(std::string text) { ending_ = std::move(text); }

  /// Prints, and then commits the files, so it is a command's last step. Warnings go into the JSON,
  /// or else to stderr. A model's summary may come with its schema.
  template <class Result, class... Schemas>
  void show(Result result, const Schemas&... schema) {
    if (report_ != nullptr) report_->write(to_html(result, {files_.subject()}));
    files_.close();
    erase_status();
    if (options_.json) {
      print(to_json(result, schema...));
    } else {
      std::vector<std::string> warnings;
      if constexpr (requires { result.facts; }) {
        warnings.swap(result.facts.warnings);
      } else {
        warnings.swap(result.warnings);
      }
      print_text(to_text(result, text_options()));
      for (const std::string& warning : warnings) tell("warning", warning);
      print_text(ending_);
    }
    files_.commit();
  }

  [[nodiscard]] TextOptions text_options() const;

 private:
  void print_text(const std::string& text) const;

  ViewOptions options_;
  Files& files_;
  Output* report_;
  bool aside_;  // text goes to stderr, since a file goes to stdout
  std::string ending_;
};

}  // namespace rocwood::cli
