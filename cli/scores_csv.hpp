// The CSV that `predict` and --oob-scores write: some leading columns, then
// score,probability,prediction.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/files.hpp"
#include "rocwood/model.hpp"

namespace rocwood::cli {

class ScoresCsv {
 public:
  /// A leading column that has the name of one of ours is renamed, as in input_score.
  ScoresCsv(Output& output, Model model, const std::vector<std::string>& leading_columns);

  /// A leading cell. Text that a spreadsheet would run as a formula gets a ' before it.
  void cell(std::string_view text);

  /// Ends the row. Numbers read back exactly; a NaN score leaves all three cells empty.
  void end_row(double score);

  /// Writes the rows so far. False once nobody reads them.
  bool flush();

 private:
  [[nodiscard]] std::string safe_cell(std::string_view text) const;
  void number(double value);

  Output& output_;
  Model model_;
  bool terminal_;
  std::string positive_;
  std::string negative_;
  std::string pending_;
};

}  // namespace rocwood::cli
