// The CSV that `predict` and --oob-scores write: some leading columns, then
// score,probability,prediction. Under a name that ends in .parquet it is converted as it goes out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/files.hpp"
#include "rocwood/model.hpp"

namespace rocwood::cli {

/// As Files::output(). It also refuses a Parquet file if nothing here can write one.
Output* scores_output(Files& files, std::string_view flag, std::string path);

class ScoresCsv {
 public:
  /// A leading column that has the name of one of ours is renamed, as in input_score.
  /// In Parquet, those that `are_kept` from the input have the types that they had there.
  ScoresCsv(Output& output, Model model, const std::vector<std::string>& leading_columns,
            bool are_kept = false);

  /// A leading cell. In CSV, text that a spreadsheet would run as a formula gets a ' before it.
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
  bool parquet_;
  std::string positive_;
  std::string negative_;
  std::string pending_;
};

}  // namespace rocwood::cli
