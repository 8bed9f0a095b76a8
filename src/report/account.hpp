// What a study, a comparison or a monitor found, in sentences and tables, for the text and the HTML
// alike.
#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/words.hpp"
#include "rocwood/compare.hpp"
#include "rocwood/report.hpp"
#include "rocwood/study.hpp"

namespace rocwood::report {

struct AccountTable {
  std::string caption;
  std::vector<Cells> rows;     ///< The first is the head.
  bool detail = false;         ///< Left out of the one-screen text.
  std::string alignment = {};  ///< As for Page::table(), if it is not the usual one.
};

struct Account {
  std::string finding;
  std::vector<Entry> entries;  ///< What else was found.
  std::vector<AccountTable> tables;
  std::vector<Entry> method;  ///< What was run, and how far to trust it.
};

Account account_of(const Comparison& comparison);
Account account_of(const Monitoring& monitoring, const Wording& wording, bool details);
Account account_of(const SplitDimensionStudy& study);
Account account_of(const ClassSamplingStudy& study);
Account account_of(const OneSidedNoiseStudy& study);

/// What happened to a feature, in a few words.
std::string change_words(const FeatureDrift& drift);

/// "2024-03-01 to 2024-03-31".
std::string period_words(const MonitoredPeriod& period, bool dates);

/// The rows and the forests.
std::vector<Entry> method_entries(const StudyFacts& facts);

/// "a FAR of 0% to 3.6%".
std::string range_words(const RegionFinding& finding);

}  // namespace rocwood::report
