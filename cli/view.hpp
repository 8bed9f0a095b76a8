// How a command shows its summary.
#pragma once

#include <string>
#include <utility>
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

  /// Commits the files, then prints. Warnings go into the JSON, or else to stderr.
  void show(Summary summary, const Schema* schema = nullptr);
  void show(Comparison comparison);

  template <class Study>
  void show_study(Study study) {
    show_result(study, study.facts.warnings, [&] { return to_json(study); });
  }

  /// More text after the summary. JSON stands alone, so there it adds nothing.
  void add(const std::string& text);

  [[nodiscard]] TextOptions text_options() const;

 private:
  /// `warnings` are those of `result`, whose text leaves them to stderr.
  template <class Result, class MakeJson>
  void show_result(const Result& result, std::vector<std::string>& warnings, const MakeJson& json) {
    if (report_ != nullptr) report_->write(to_html(result, {files_.subject()}));
    files_.commit();
    erase_status();
    if (options_.json) {
      print(json());
      return;
    }
    const std::vector<std::string> aside = std::exchange(warnings, {});
    add(to_text(result, text_options()));
    for (const std::string& warning : aside) tell("warning", warning);
  }

  ViewOptions options_;
  Files& files_;
  Output* report_;
  bool aside_;  // text goes to stderr, since a file goes to stdout
};

}  // namespace rocwood::cli
