// What a study found, in sentences and tables, for the text and the HTML alike.
#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"
#include "rocwood/study.hpp"

namespace rocwood::report {

struct StudyTable {
  std::string caption;
  std::vector<Cells> rows;  ///< The first is the head.
  bool detail = false;      ///< Left out of the one-screen text.
};

struct StudyAccount {
  std::string finding;
  std::vector<Entry> entries;  ///< What else was found.
  std::vector<StudyTable> tables;
  std::vector<Entry> method;  ///< What was run, and how far to trust it.
};

StudyAccount account_of(const SplitDimensionStudy& study);
StudyAccount account_of(const ClassSamplingStudy& study);
StudyAccount account_of(const OneSidedNoiseStudy& study);

/// `first_column` aligns that column of each table: 'l' or 'r'.
std::string account_text(const StudyAccount& account, const Wording& wording,
                         const TextOptions& options, char first_column);

/// The rows and the forests.
std::vector<Entry> method_remarks(const StudyFacts& facts);

/// "a FAR of 0% to 3.6%".
std::string stretch_words(const RegionFinding& finding);

}  // namespace rocwood::report
