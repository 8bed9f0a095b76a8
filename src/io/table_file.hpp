// An open table, with its layout known and its rows still to be read.
#pragma once

#include <filesystem>
#include <vector>

#include "io/guess.hpp"
#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

struct TableFile {
  TableFile(const std::filesystem::path& path, const ReadOptions& given, const Expected& expected,
            const Control& control);

  /// What the sampled cells of each wanted column look like.
  [[nodiscard]] std::vector<Survey> survey(const std::vector<bool>& wanted);

  /// The form of a column that must hold numbers or dates. Throws LineError if it is in doubt.
  [[nodiscard]] Form numeric_form(std::size_t column, const Survey& survey, Kind kind);

  ReadOptions options;  ///< As given, with the model's --missing if none was.
  Job job;
  Remarks remarks;
  Oddities oddities;
  TextStream stream;
  Layout layout;
  Missing missing;
  Guesser guesser;
};

}  // namespace rocwood::reading
