// How a command shows its summary.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "rocwood/report.hpp"

namespace rocwood::cli {

struct ViewOptions {
  bool json = false;
  bool details = false;
};

Section view_flags(ViewOptions& options);

/// Make this before the long work, and after the command's other outputs.
class View {
 public:
  View(ViewOptions options, Files& files);

  /// Commits the files, then prints. Warnings go into the JSON, or else to stderr.
  void show(Summary summary, const Schema* schema = nullptr);

  /// More text after the summary. JSON stands alone, so there it adds nothing.
  void add(const std::string& text);

  [[nodiscard]] TextOptions text_options() const;

 private:
  ViewOptions options_;
  Files& files_;
  bool aside_;  // text goes to stderr, since a file goes to stdout
};

}  // namespace rocwood::cli
