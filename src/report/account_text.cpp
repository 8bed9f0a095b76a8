// An account as text: the finding, its tables, then what was run.
#include "report/account.hpp"
#include "report/page.hpp"
#include "rocwood/report.hpp"

namespace rocwood {
namespace report {

namespace {

/// `first_column` aligns that column of each table: 'l' or 'r'.
std::string account_text(const Account& account, const Wording& wording, const TextOptions& options,
                         char first_column) {
  Page page(options.width);
  page.paragraph(account.finding);
  page.gap();
  for (const Entry& entry : account.entries) page.entry(entry.label, entry.words);
  for (const AccountTable& table : account.tables) {
    if (table.detail && !options.details) continue;
    page.gap();
    page.paragraph(table.caption);
    const std::string usual = first_column + std::string(table.rows.front().size() - 1, 'r');
    page.table(table.alignment.empty() ? usual : table.alignment, table.rows);
  }
  page.gap();
  for (const Entry& entry : account.method) page.entry(entry.label, entry.words);
  add_notices(page, wording);
  return page.text();
}

template <class Study>
std::string study_text(const Study& study, const TextOptions& options) {
  return account_text(account_of(study), {study.facts, options.spelling}, options, 'r');
}

}  // namespace
}  // namespace report

std::string to_text(const Comparison& comparison, const TextOptions& options) {
  return report::account_text(report::account_of(comparison), {comparison, options.spelling},
                              options, 'l');
}

std::string to_text(const Monitoring& monitoring, const TextOptions& options) {
  const report::Wording wording(monitoring, options.spelling);
  return report::account_text(report::account_of(monitoring, wording, options.details), wording,
                              options, 'l');
}

std::string to_text(const SplitDimensionStudy& study, const TextOptions& options) {
  return report::study_text(study, options);
}

std::string to_text(const ClassSamplingStudy& study, const TextOptions& options) {
  return report::study_text(study, options);
}

std::string to_text(const OneSidedNoiseStudy& study, const TextOptions& options) {
  return report::study_text(study, options);
}

}  // namespace rocwood
