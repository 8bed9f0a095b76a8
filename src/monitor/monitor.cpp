#include "rocwood/monitor.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/catalogue/columns.hpp"
#include "base/catalogue/monitoring.hpp"
#include "base/notices.hpp"
#include "data/features.hpp"
#include "io/as_found.hpp"
#include "monitor/judging.hpp"
#include "stats/intervals.hpp"

namespace rocwood {
namespace monitoring {
namespace {

/// Fewer rows than this show only a feed that has failed outright.
constexpr std::uint64_t kRowsToTrust = 100;

/// A table in memory is taken in pieces of so many cells, to copy little of it at once.
constexpr std::size_t kCellsAtOnce = 1 << 22;
constexpr std::size_t kFewestRowsAtOnce = 256;

constexpr double kAbsentCell = std::numeric_limits<double>::quiet_NaN();

/// A table's columns in the schema's order and of its kinds, so that the model can score them.
struct FoundColumns {
  Table table;
  /// Per feature: the table's own column, if it has text where numbers belong.
  std::vector<const Column*> texts;
};

FoundColumns find_columns(const Table& table, const Schema& schema) {
  std::vector<std::string> names(table.columns().size());
  std::ranges::transform(table.columns(), names.begin(), &Column::name);
  const Schema present = reading::without_absent(schema, names);
  const std::vector<std::size_t> places = reading::match_features(present, names);
  std::vector<Column> columns;
  std::vector<const Column*> texts(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Feature& feature = present.features[i];
    const Column& column = table.columns()[places[i]];
    if (feature.used && !feature.categorical && column.is_categorical()) texts[i] = &column;
    const Column found = feature.used && texts[i] == nullptr
                             ? column.renamed(feature.name)
                             : Column::view(feature.name, &kAbsentCell, table.rows(), 0);
    const bool converts = schema.features[i].used && feature.categorical && !found.is_categorical();
    columns.push_back(converts ? found.as_categories() : found);
  }
  return {Table(std::move(columns)), std::move(texts)};
}

void sort_worst_first(std::vector<FeatureDrift>& drifts) {
  std::ranges::stable_sort(drifts, std::greater(), [](const FeatureDrift& drift) {
    return std::tuple(drift.status, drift.effect, drift.psi);
  });
}

}  // namespace
}  // namespace monitoring

using namespace monitoring;

struct Monitor::State {
  State(Model given, const MonitorOptions& chosen)
      : model(std::move(given)),
        options(chosen),
        trained(ModelState::of(model)),
        watched(trained),
        expected(trained),
        thresholds(expected.thresholds()),
        undated{.above = std::vector<std::uint64_t>(thresholds.size()),
                .features = std::vector<FeatureCounts>(watched.places.size())},
        sample(trained, watched) {}

  /// The counts that each row belongs in.
  std::vector<Counts*> counts_of(const Dataset& rows) {
    const bool has_times = !rows.times.empty();
    if (has_rows && has_times != dated.has_value()) throw msg::times_in_some_batches();
    if (!has_times) return std::vector(rows.features.rows(), &undated);
    if (rows.times.size() != rows.features.rows()) {
      throw msg::not_one_per_row(rows.times.size(), "time", rows.features.rows());
    }
    const auto odd =
        std::ranges::find_if_not(rows.times, [](double t) { return std::isfinite(t); });
    if (odd != rows.times.end()) throw msg::time_not_finite(odd - rows.times.begin() + 1);
    if (!dated) dated.emplace(undated, rows.times_are_dates, options.periods);
    times_are_dates = rows.times_are_dates;
    time_column = rows.time_column;
    return dated->of(rows.times);
  }

  void count_scores(std::span<const double> scores, std::span<Counts* const> counts) const {
    for (std::size_t row = 0; row < scores.size(); ++row) {
      Counts& own = *counts[row];
      ++own.rows;
      own.alerts += model.flags(scores[row]) ? 1 : 0;
      own.score_sum += std::llround(scores[row] / Counts::kScoreUnit);
      for (std::size_t i = 0; i < thresholds.size() && scores[row] > thresholds[i]; ++i) {
        ++own.above[i];
      }
    }
  }

  void count_features(const FoundColumns& found, std::span<Counts* const> counts, Job& job) {
    const std::size_t width = undated.features.size();
    const std::size_t step = std::max(kCellsAtOnce / (width + 1), kFewestRowsAtOnce);
    for (std::size_t first = 0; first < counts.size() && width > 0; first += step) {
      std::vector<std::uint32_t> rows(std::min(step, counts.size() - first));
      std::iota(rows.begin(), rows.end(), first);
      job.parallel_for(width, [&](std::size_t i, std::size_t /*worker*/) {
        job.check();
        const Feature& feature = watched.schema.features[i];
        const std::size_t place = watched.places[i];
        const auto of = [&](std::size_t row) -> auto& { return counts[first + row]->features[i]; };
        count_cells(cells_of(found.table.columns()[place].select(rows), feature), feature,
                    watched.baseline.features[i], of);
        for (std::size_t row = 0; found.texts[place] != nullptr && row < rows.size(); ++row) {
          of(row).text += found.texts[place]->indexes()[first + row] >= 0 ? 1 : 0;
        }
      });
    }
    sample.add(found.table);
  }

  /// One for each watched feature.
  [[nodiscard]] std::vector<FeatureDrift> drifts_of(const Counts& counts, double bar) const {
    std::vector<FeatureDrift> drifts(counts.features.size());
    for (std::size_t i = 0; i < drifts.size(); ++i) {
      drifts[i] = Judge(watched, i, bar).drift_of(counts.features[i]);
    }
    return drifts;
  }

  [[nodiscard]] Estimate alert_rate_of(const Counts& counts) const {
    const auto rows = static_cast<double>(counts.rows);
    return binomial_interval(static_cast<double>(counts.alerts) / rows,
                             std::max(rows / expected.design_effect(), 1.0),
                             trained.rule.confidence);
  }

  static double mean_score_of(const Counts& counts) {
    return static_cast<double>(counts.score_sum) * Counts::kScoreUnit /
           static_cast<double>(counts.rows);
  }

  [[nodiscard]] Status alert_status_of(const Counts& counts, std::size_t sets_of_rows) const {
    return expected.judge(model.threshold(), counts.alerts, counts.rows,
                          bar_for(static_cast<double>(sets_of_rows * (thresholds.size() + 1))));
  }

  void judge_scores(const Counts& all, std::size_t sets_of_rows, Monitoring& found) const {
    found.alert_rate = alert_rate_of(all);
    found.mean_score = mean_score_of(all);
    if (!expected.are_known()) return found.notices.push_back(msg::no_expected_scores());
    found.expected_alert_rate = expected.share_above(model.threshold());
    found.alert_status = alert_status_of(all, sets_of_rows);
    const double bar = bar_for(static_cast<double>(thresholds.size() + 1));
    for (std::size_t i = 0; i < thresholds.size(); ++i) {
      found.scores.push_back({thresholds[i],
                              static_cast<double>(all.above[i]) / static_cast<double>(all.rows),
                              expected.share_above(thresholds[i])});
      if (expected.judge(thresholds[i], all.above[i], all.rows, bar) == Status::kAlarm) {
        found.score_status = Status::kWatch;
      }
    }
  }

  /// A fault in one period may be lost among all rows, so it raises its feature's status in `all`.
  void judge_periods(std::span<const Counts> periods, double bar, std::span<FeatureDrift> all,
                     Monitoring& found) const {
    for (const Counts& counts : periods) {
      MonitoredPeriod period = {counts.first_time,     counts.last_time,
                                counts.rows,           alert_status_of(counts, periods.size() + 1),
                                alert_rate_of(counts), mean_score_of(counts)};
      std::vector<FeatureDrift> drifts = drifts_of(counts, bar);
      for (std::size_t i = 0; i < drifts.size(); ++i) {
        if (drifts[i].feature == time_column) drifts[i].status = Status::kOk;
        drifts[i].effect = all[i].effect;
        if (drifts[i].status <= all[i].status) continue;
        all[i].status = drifts[i].status;
        all[i].change = drifts[i].change;
        all[i].period = found.periods.size();
      }
      sort_worst_first(drifts);
      for (const FeatureDrift& drift : drifts) {
        if (drift.status == Status::kOk) break;
        period.status = std::max(period.status, drift.status);
        period.changed.push_back(drift.feature);
      }
      found.status = std::max(found.status, period.status);
      found.periods.push_back(std::move(period));
    }
  }

  Model model;
  MonitorOptions options;
  const ModelState& trained;
  Watched watched;
  ExpectedScores expected;
  std::vector<double> thresholds;
  Counts undated;
  std::optional<PeriodCounts> dated;
  RowSample sample;
  bool has_rows = false;
  bool times_are_dates = false;
  std::string time_column;
};

Monitor::Monitor(Model model, const MonitorOptions& options)
    : state_(std::make_unique<State>(std::move(model), options)) {
  validate(options);
}
Monitor::Monitor(Monitor&&) noexcept = default;
Monitor& Monitor::operator=(Monitor&&) noexcept = default;
Monitor::~Monitor() = default;

void Monitor::add(const Dataset& rows, const Control& control) {
  if (rows.features.rows() == 0) return;
  const FoundColumns found = find_columns(rows.features, state_->trained.schema);
  const std::vector<double> scores = state_->model.score(found.table, control);
  const std::vector<Counts*> counts = state_->counts_of(rows);
  state_->has_rows = true;
  state_->count_scores(scores, counts);
  Job job(control);
  state_->count_features(found, counts, job);
}

Monitoring Monitor::result(const Control& control) const {
  const State& state = *state_;
  if (!state.has_rows) throw msg::nothing_to_monitor();
  const std::vector<Counts> periods = state.dated ? state.dated->periods() : std::vector<Counts>();
  Counts all = state.undated;
  for (const Counts& period : periods) all += period;

  Monitoring found = {.rows = all.rows,
                      .threshold = state.model.threshold(),
                      .confidence = state.trained.rule.confidence,
                      .times_are_dates = state.times_are_dates,
                      .provenance = state.trained.summary.provenance};
  state.judge_scores(all, periods.size() + 1, found);
  const double bar = feature_bar(*state.trained.baseline, periods.size() + 1);
  std::vector<FeatureDrift> drifts = state.drifts_of(all, bar);
  if (drifts.empty()) {
    found.notices.push_back(msg::no_baseline());
  } else {
    explain_changes(state.watched, state.sample, bar, drifts);
    measure_effects(state.model, state.watched, state.sample, all, drifts, control);
    const auto used = std::ranges::count(state.trained.schema.features, true, &Feature::used);
    if (used > std::ssize(drifts)) {
      found.notices.push_back(msg::rare_features_unwatched(used - std::ssize(drifts)));
    }
  }
  state.judge_periods(periods, bar, drifts, found);

  const std::vector<ColumnType> types = feature_types(state.watched.schema);
  for (std::size_t i = 0; i < drifts.size(); ++i) {
    drifts[i].is_date = types[i] == ColumnType::kDate;
    found.status = std::max(found.status, drifts[i].status);
    found.features.push_back(std::move(drifts[i]));
  }
  sort_worst_first(found.features);
  found.status = std::max({found.status, found.alert_status, found.score_status});
  if (all.rows < kRowsToTrust) found.notices.push_back(msg::few_rows_to_monitor(all.rows));
  publish(found);
  return found;
}

Monitoring monitor(const Model& model, const Dataset& rows, const MonitorOptions& options,
                   const Control& control) {
  Monitor watcher(model, options);
  watcher.add(rows, control);
  return watcher.result(control);
}

Monitoring monitor(const Model& model, const std::filesystem::path& path, const std::string& time,
                   const MonitorOptions& options, const ReadOptions& reading,
                   const Control& control) {
  Monitor watcher(model, options);
  // The progress follows the file, so a batch reports none of its own.
  const Control quiet = {control.threads, {}, control.should_stop};
  const std::vector<Notice> notices =
      reading::read_as_found(path, model.schema(), time, reading, control,
                             [&](const Dataset& rows) { watcher.add(rows, quiet); });
  Monitoring found = watcher.result(quiet);
  prepend(found.notices, notices);
  publish(found);
  return found;
}

}  // namespace rocwood
