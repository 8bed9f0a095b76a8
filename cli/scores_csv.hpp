// The CSV that `predict`, `explain` and --oob-scores write: some leading columns, and then the
// command's own. Under a name that ends in .parquet it is converted as it goes out.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/files.hpp"
#include "rocwood/explain.hpp"

namespace rocwood::cli {

/// As Files::output(). It also refuses a Parquet file if nothing here can write one.
Output* scores_output(Files& files, std::string_view flag, std::string path);

class CsvRows {
 public:
  /// A leading column that has the name of one of our `own` is renamed, as in input_score.
  /// `types` are for Parquet.
  CsvRows(Output& output, const std::vector<std::string>& leading,
          const std::vector<std::string>& own, const ScoreColumns& types);

  /// In CSV, text that a spreadsheet would run as a formula gets a ' before it.
  void cell(std::string_view text);
  /// It reads back exactly. NaN is an empty cell.
  void number(double value);
  void end_row();

  /// Writes the rows so far. False once nobody reads them.
  bool flush();

 protected:
  [[nodiscard]] std::string safe_cell(std::string_view text) const;
  void add_safe(std::string_view text) { pending_.append(text).push_back(','); }

 private:
  Output& output_;
  bool terminal_;
  bool parquet_;
  std::string pending_;
};

/// Its own columns are score,probability,prediction, any action, and so many reasons.
class ScoresCsv : public CsvRows {
 public:
  /// In Parquet, leading columns that `are_kept` from the input have the types that they had there.
  ScoresCsv(Output& output, Model model, const std::vector<std::string>& leading_columns,
            bool are_kept = false, std::size_t reasons = 0);

  /// Ends the row. A NaN score leaves all of its own cells empty.
  void end_with(double score, std::span<const Reason> reasons = {});

 private:
  Model model_;
  std::size_t reasons_;
  std::string positive_;
  std::string negative_;
};

}  // namespace rocwood::cli
