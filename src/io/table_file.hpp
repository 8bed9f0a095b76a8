// An open table, with its layout known and its rows still to be read.
#pragma once

#include <filesystem>
#include <vector>

#include "data/roles.hpp"
#include "io/guess.hpp"
#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

struct TableFile : Reading {
  TableFile(const std::filesystem::path& path, const ReadOptions& given, const Expected& expected,
            const Control& control);

  /// What the sampled cells of each wanted column look like.
  [[nodiscard]] std::vector<Survey> survey(const std::vector<bool>& wanted);

  /// The form of a column that must hold numbers or dates. Throws LineError if it is in doubt.
  [[nodiscard]] Form numeric_form(std::size_t column, const Survey& survey, Kind kind,
                                  const ColumnConventions& own = {});

  [[nodiscard]] ColumnFinder finder() const;

  /// The notices so far, and then those on what was odd among the rows.
  [[nodiscard]] std::vector<Notice> all_notices() const;

  ReadOptions options;   ///< As given, or else with the model's --missing and --first-year.
  std::size_t rows = 0;  ///< How many were last taken from it.
  std::optional<std::size_t> label_column;
  Oddities oddities;
  TextStream stream;
  Layout layout;
  Guesser guesser;
};

}  // namespace rocwood::reading
