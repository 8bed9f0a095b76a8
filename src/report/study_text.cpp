// A study as text: the finding, its tables, then what was run.
#include "report/page.hpp"
#include "report/study_words.hpp"
#include "rocwood/report.hpp"

namespace rocwood {
namespace report {

std::string account_text(const StudyAccount& account, const Wording& wording,
                         const TextOptions& options, char first_column) {
  Page page(options.width);
  page.paragraph(account.finding);
  page.gap();
  for (const Entry& entry : account.entries) page.entry(entry.label, entry.words);
  for (const StudyTable& table : account.tables) {
    if (table.detail && !options.details) continue;
    page.gap();
    page.paragraph(table.caption);
    page.table(first_column + std::string(table.rows.front().size() - 1, 'r'), table.rows);
  }
  page.gap();
  for (const Entry& entry : account.method) page.entry(entry.label, entry.words);
  add_notices(page, wording);
  return page.text();
}

namespace {

std::string study_text(const StudyAccount& account, const StudyFacts& facts,
                       const TextOptions& options) {
  return account_text(account, {facts, options.spelling}, options, 'r');
}

}  // namespace
}  // namespace report

std::string to_text(const SplitDimensionStudy& study, const TextOptions& options) {
  return report::study_text(report::account_of(study), study.facts, options);
}

std::string to_text(const ClassSamplingStudy& study, const TextOptions& options) {
  return report::study_text(report::account_of(study), study.facts, options);
}

std::string to_text(const OneSidedNoiseStudy& study, const TextOptions& options) {
  return report::study_text(report::account_of(study), study.facts, options);
}

}  // namespace rocwood
