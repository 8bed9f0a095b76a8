// The noise study as a page, after the plots in Elias's slides.
#include <fmt/format.h>

#include <span>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/html/study_page.hpp"

namespace rocwood {
namespace report::html {
namespace {

/// The cells of one ratio.
using NoiseRun = std::span<const NoiseCell>;

std::vector<NoiseRun> runs_by_ratio(NoiseRun cells) {
  std::vector<NoiseRun> runs;
  while (!cells.empty()) {
    std::size_t length = 1;
    while (length < cells.size() && cells[length].ratio == cells[0].ratio) ++length;
    runs.push_back(cells.first(length));
    cells = cells.subspan(length);
  }
  return runs;
}

/// A figure of both samplers against the noise.
template <class Figure>
std::vector<Series> sampler_series(NoiseRun run, Figure SamplerResult::*figure, int marks,
                                   const std::string& suffix = {}) {
  Series bootstrap = {"Bootstrap" + suffix, "secondary dashed", {}, marks};
  Series per_class = {"Per class" + suffix, "primary", {}, marks};
  for (const NoiseCell& cell : run) {
    bootstrap.add(cell.noise, cell.bootstrap.*figure);
    per_class.add(cell.noise, cell.per_class.*figure);
  }
  return {bootstrap, per_class};
}

/// One chart of series(run) for each ratio, all on one scale.
template <class MakeSeries>
Markup ratio_charts(const OneSidedNoiseStudy& study, const Axis& y, const MakeSeries& series) {
  std::vector<Chart> charts;
  for (const NoiseRun run : runs_by_ratio(study.cells)) {
    charts.push_back(
        {fmt::format("{} labelled, {} unlabeled (ratio {})", with_commas(study.positives),
                     with_commas(run[0].unlabeled), number_text(run[0].ratio)),
         Axis{"Noise: positives among the unlabeled rows", Unit::kPercent}, y, series(run)});
  }
  std::vector<Chart*> all;
  all.reserve(charts.size());
  for (Chart& chart : charts) all.push_back(&chart);
  share_range(all, &Chart::y);
  return draw(charts);
}

std::vector<Series> tree_noise_series(NoiseRun run) {
  std::vector<Series> all =
      sampler_series(run, &SamplerResult::expected_noise, kLine, ", expected");
  for (Series& observed :
       sampler_series(run, &SamplerResult::observed_noise, kDots, ", observed")) {
    all.push_back(std::move(observed));
  }
  return all;
}

}  // namespace
}  // namespace report::html

std::string to_html(const OneSidedNoiseStudy& study, const HtmlOptions& options) {
  using namespace report::html;
  const auto estimates = [](Estimate SamplerResult::*figure) {
    return [figure](NoiseRun run) { return sampler_series(run, figure, kLine | kDots); };
  };
  const std::string bands = fmt::format("Bands are {} intervals of the mean over the trials.",
                                        report::given_percent(study.confidence));
  return study_document(
      "Study of one-sided noise", options, report::account_of(study), study.facts,
      section(
          "error", "Error against noise",
          paragraph("At a threshold of 0.5, on equally many test rows of each class. " + bands) +
              ratio_charts(study, {"Test error", Unit::kPercent},
                           estimates(&SamplerResult::error))) +
          section("auc", "AUC against noise",
                  paragraph("The AUC does not depend on the threshold. " + bands) +
                      ratio_charts(study, {"Test AUC"}, estimates(&SamplerResult::auc))) +
          section(
              "noise", "Noise in each tree's sample",
              paragraph("Equal samples of both classes hold fewer mislabelled rows than the "
                        "bootstrap only when the unlabeled rows are the larger class.") +
                  ratio_charts(study, {"Mislabelled draws", Unit::kPercent}, tree_noise_series)));
}

}  // namespace rocwood
