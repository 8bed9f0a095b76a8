// The account of the noise study.
#include <fmt/format.h>

#include "base/text.hpp"
#include "report/account.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

std::string_view direction_of(const Estimate& difference) {
  if (difference.low > 0) return "raises";
  return difference.high < 0 ? "lowers" : "does not clearly change";
}

std::string change_words(std::string_view figure, const Estimate& difference,
                         const std::string& bootstrap, const std::string& per_class) {
  return fmt::format("{} the {} ({} against {})", direction_of(difference), figure, per_class,
                     bootstrap);
}

std::string noise_cell_words(const NoiseCell& cell, std::uint64_t labelled) {
  return fmt::format(
      "With {} labelled positives and {} unlabeled rows, {} of them positive, per-class sampling "
      "in place of the bootstrap {} and {}.",
      with_commas(labelled), with_commas(cell.unlabeled), given_percent(cell.noise),
      change_words("error", cell.error_difference, percent(cell.bootstrap.error.value),
                   percent(cell.per_class.error.value)),
      change_words("AUC", cell.auc_difference, decimal(cell.bootstrap.auc.value),
                   decimal(cell.per_class.auc.value)));
}

template <class Figures>
AccountTable noise_table(const OneSidedNoiseStudy& study, std::string caption, const Cells& head,
                         const Figures& figures) {
  AccountTable table = {std::move(caption), {{"ratio", "noise"}}};
  table.rows[0].insert(table.rows[0].end(), head.begin(), head.end());
  for (const NoiseCell& cell : study.cells) {
    Cells& row = table.rows.emplace_back(figures(cell));
    row.insert(row.begin(), {number_text(cell.ratio), given_percent(cell.noise)});
  }
  return table;
}

std::vector<AccountTable> noise_tables(const OneSidedNoiseStudy& study) {
  const Cells head = {"bootstrap", "per class", "difference",
                      given_percent(study.confidence) + " interval"};
  const auto compared = [](const Estimate& bootstrap, const Estimate& per_class,
                           const Estimate& difference) {
    return Cells{decimal(bootstrap.value), decimal(per_class.value),
                 fmt::format("{:+.3f}", difference.value),
                 fmt::format("{:+.3f} to {:+.3f}", difference.low, difference.high)};
  };
  AccountTable noise = noise_table(
      study, "The share of a tree's sample that is mislabelled, as expected and as observed.",
      {"bootstrap", "observed", "per class", "observed"}, [](const NoiseCell& cell) {
        return Cells{percent(cell.bootstrap.expected_noise), percent(cell.bootstrap.observed_noise),
                     percent(cell.per_class.expected_noise),
                     percent(cell.per_class.observed_noise)};
      });
  noise.detail = true;
  return {noise_table(study, "Mean error at a threshold of 0.5, against the true labels.", head,
                      [&](const NoiseCell& cell) {
                        return compared(cell.bootstrap.error, cell.per_class.error,
                                        cell.error_difference);
                      }),
          noise_table(study, "Mean AUC, against the true labels.", head,
                      [&](const NoiseCell& cell) {
                        return compared(cell.bootstrap.auc, cell.per_class.auc,
                                        cell.auc_difference);
                      }),
          noise};
}

}  // namespace

Account account_of(const OneSidedNoiseStudy& study) {
  Account account = {.finding = {},
                     .entries = {},
                     .tables = noise_tables(study),
                     .method = method_entries(study.facts)};
  // Each ratio is told at its highest noise, and the highest ratio leads.
  for (std::size_t i = 0; i < study.cells.size(); ++i) {
    const NoiseCell& cell = study.cells[i];
    std::string words = noise_cell_words(cell, study.positives);
    if (i + 1 == study.cells.size()) {
      account.finding = std::move(words);
    } else if (study.cells[i + 1].ratio != cell.ratio) {
      account.entries.push_back({"Ratio " + number_text(cell.ratio), std::move(words)});
    }
  }
  account.entries.push_back({"Reading",
                             "The error also counts where the threshold of 0.5 happens to fall. "
                             "Only a higher AUC shows that the rows are ranked better."});
  return account;
}

}  // namespace rocwood::report
