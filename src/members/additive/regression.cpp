// Lowers the penalised logistic loss by conjugate gradients (Polak and Ribière), with each term's
// own Hessian as the preconditioner. A round reads the codes twice, and nothing else of the table.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "members/additive/additive.hpp"
#include "members/boost/loss.hpp"

namespace rocwood {
namespace {

/// A trial goes down this list until its loss rises. Each fit starts from the one before.
constexpr std::array kPenalties = {1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1};
constexpr double kPenaltyWithoutTrial = 10;

constexpr int kMostRounds = 100;
constexpr int kRoundsPerFactoring = 8;
/// Each fit may break the constraints elsewhere. What is left after so many is mended in the trees.
constexpr int kMostLevellings = 8;
/// A fit ends with a round that lowers the loss, which is a sum over rows, by less than this.
constexpr double kLeastFall = 0.02;
/// Newton's step is far too long where nearly all votes are near 0 or 1.
constexpr double kLongestMove = 4;

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

class Regression {
 public:
  /// `all` are the member's rows, and must outlive it.
  Regression(const CodedTable& table, std::span<const Draw> all, const AdditiveRules& rules,
             Job& job)
      : table_(table),
        all_(all),
        loss_(all, rules.weights, rules.asymmetry),
        plan_(table, varying_features(table), 1),
        rows_by_bin_(plan_.bins()),
        histogram_(plan_.bins()),
        by_bin_(plan_.bins()),
        logits_(table.rows(), loss_.prior()),
        changes_(table.rows()),
        job_(job) {
    const std::vector<std::uint64_t> ones(all.size(), 1);
    plan_.fill_all(all, ones.data(), histogram_.data(), job);
    std::vector<std::uint64_t> positives;  // running sums, as the histogram's are
    if (rules.by_value) {
      std::vector<std::uint64_t> labels(all.size());
      std::ranges::transform(all, labels.begin(), &Draw::label);
      positives.resize(histogram_.size());
      plan_.fill_all(all, labels.data(), positives.data(), job);
    }
    terms_.reserve(plan_.columns().size());
    for (const auto& [feature, first_bin, bins] : plan_.columns()) {
      job.check();
      const std::span rows = std::span(rows_by_bin_).subspan(first_bin, bins);
      std::adjacent_difference(&histogram_[first_bin], &histogram_[first_bin] + bins, rows.begin());
      commonest_.push_back(std::ranges::max_element(rows) - rows.begin());
      std::vector<double> weights(rules.by_value ? bins : 0);
      for (std::size_t code = 0; code < weights.size(); ++code) {
        const std::size_t bin = first_bin + code;
        const auto own = static_cast<double>(positives[bin] - (code > 0 ? positives[bin - 1] : 0));
        weights[code] = rows[code] - own + rules.asymmetry * own;
      }
      terms_.emplace_back(table.features()[feature], rows, rules.options.knots, weights);
      starts_.push_back(starts_.back() + terms_.back().size());
    }
    coefficients_.resize(starts_.back());
  }

  /// The first is the intercept, less the prior logit. It has no penalty.
  [[nodiscard]] const std::vector<double>& coefficients() const { return coefficients_; }

  /// Goes on from the coefficients as they are.
  void fit(std::span<const Draw> fitted, double l2) {
    std::vector<double> direction(coefficients_.size());
    std::vector<double> last_step(coefficients_.size());
    double last_promise = 0;
    for (int round = 0; round < kMostRounds; ++round) {
      const auto [slope, step] = descend(fitted, l2, round % kRoundsPerFactoring == 0);
      const double promise = dot(slope, step);
      const double carried = round > 0 ? (promise - dot(slope, last_step)) / last_promise : 0;
      for (std::size_t i = 0; i < step.size(); ++i) {
        direction[i] = step[i] + std::max(carried, 0.0) * direction[i];
      }
      if (dot(slope, direction) <= 0) direction = step;
      if (promise <= 0 || move(fitted, direction, dot(slope, direction), l2) < kLeastFall) return;
      last_step = step;
      last_promise = promise;
    }
  }

  /// Holds the curves level wherever they break a constraint, and says whether any did.
  bool level_wrong_slopes() {
    bool any = false;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const auto [feature, first_bin, bins] = plan_.columns()[i];
      any |= terms_[i].level_wrong_slopes(table_.features()[feature], &coefficients_[starts_[i]],
                                          std::span(rows_by_bin_).subspan(first_bin, bins));
    }
    if (any) go_back_to(coefficients_);
    return any;
  }

  void go_back_to(const std::vector<double>& earlier) {
    coefficients_ = earlier;
    find_changes(earlier);
    for (const Draw draw : all_) logits_[draw.row] = loss_.prior();
    apply_changes(1);
  }

  [[nodiscard]] double loss(std::span<const Draw> draws) const {
    return loss_.over(draws, logits_.data());
  }

  [[nodiscard]] GrownBooster as_booster() {
    const std::int64_t start = loss_.prior() + std::llround(coefficients_[0] * kUnitLogit);
    GrownBooster grown = {
        {static_cast<std::uint32_t>(kNoStep + std::clamp(start, -kSureLogit, kSureLogit))}, {}};
    std::vector<double> variances(table_.features().size());
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const auto [feature, first_bin, bins] = plan_.columns()[i];
      const std::span rows = std::span(rows_by_bin_).subspan(first_bin, bins);
      terms_[i].values(&coefficients_[starts_[i]], bins_of(i));
      const Tree& tree =
          grown.booster.trees.emplace_back(tree_of_term(table_, feature, bins_of(i), rows));
      if (tree.nodes.size() > 1) variances[feature] = scatter(bins_of(i), rows);
    }
    grown.sums.impurity_falls = shares_of_gain(variances);
    return grown;
  }

 private:
  /// It may leave out the rows with the code `skipped`, and visit rows that are not the member's.
  template <class Visit>
  void for_each_code(std::uint32_t feature, std::uint32_t skipped, const Visit& visit) const {
    const auto over = [&](const auto* codes) {
      for (const Draw draw : all_) visit(draw.row, codes[draw.row]);
    };
    const SparseCodes* sparse = table_.sparse();
    if (sparse == nullptr) {
      const CodedFeature& coded = table_.features()[feature];
      coded.is_wide() ? over(coded.wide_codes.data()) : over(table_.by_column().feature(feature));
    } else if (sparse->usual[feature] == skipped) {
      for (const auto [row, code] : sparse->by_column[feature]) visit(row, code);
    } else {
      for (const Draw draw : all_) visit(draw.row, sparse->code(draw.row, feature));
    }
  }

  [[nodiscard]] std::span<double> bins_of(std::size_t term) {
    return std::span(by_bin_).subspan(plan_.columns()[term].first_bin, plan_.columns()[term].bins);
  }

  static double scatter(std::span<const double> values, std::span<const std::uint32_t> rows) {
    const double mean = std::inner_product(values.begin(), values.end(), rows.begin(), 0.0) /
                        std::accumulate(rows.begin(), rows.end(), 0.0);
    double squares = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      squares += rows[i] * (values[i] - mean) * (values[i] - mean);
    }
    return squares;
  }

  /// Sets by_bin_ to the sums of one derivative over the fitted rows, and returns its whole sum.
  double add_up(std::span<const Draw> fitted, double Derivatives::*which) {
    constexpr double kUnits = 1 << 30;
    gathered_.resize(fitted.size());
    std::int64_t all = 0;
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      const auto whole = static_cast<std::int64_t>(derivatives_[i].*which * kUnits);
      gathered_[i] = whole;
      all += whole;
    }
    plan_.fill_all(fitted, gathered_.data(), histogram_.data(), job_);
    for (const auto& [feature, first_bin, bins] : plan_.columns()) {
      std::uint64_t before = 0;
      for (std::size_t bin = first_bin; bin < first_bin + bins; before = histogram_[bin++]) {
        by_bin_[bin] =
            static_cast<double>(static_cast<std::int64_t>(histogram_[bin] - before)) / kUnits;
      }
    }
    return static_cast<double>(all) / kUnits;
  }

  /// The slope down the loss by each coefficient, and the step that each term would take alone.
  std::array<std::vector<double>, 2> descend(std::span<const Draw> fitted, double l2,
                                             bool factors) {
    derivatives_.resize(fitted.size());
    double hessian = 0;
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      derivatives_[i] = loss_.derivatives(fitted[i], logits_[fitted[i].row]);
      hessian += derivatives_[i].hessian;
    }
    if (factors) {
      add_up(fitted, &Derivatives::hessian);
      for (std::size_t i = 0; i < terms_.size(); ++i) terms_[i].factor(bins_of(i), l2);
    }
    std::vector<double> slope(coefficients_.size());
    std::vector<double> step(coefficients_.size());
    slope[0] = add_up(fitted, &Derivatives::gradient);
    step[0] = slope[0] / hessian;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      terms_[i].gradients(bins_of(i), &slope[starts_[i]]);
      for (std::size_t k = starts_[i]; k < starts_[i + 1]; ++k) slope[k] -= l2 * coefficients_[k];
      terms_[i].solve(&slope[starts_[i]], &step[starts_[i]]);
    }
    return {std::move(slope), std::move(step)};
  }

  /// What a change of the coefficients does to each row's logit. A term's commonest code adds
  /// exactly 0, so the sums are the same whether or not a table leaves it out.
  void find_changes(std::span<const double> direction) {
    std::ranges::fill(changes_, 0);
    double shared = direction[0];
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const std::span values = bins_of(i);
      terms_[i].values(&direction[starts_[i]], values);
      const double usual = values[commonest_[i]];
      shared += usual;
      for (double& value : values) value -= usual;
      for_each_code(plan_.columns()[i].feature, commonest_[i],
                    [values, changes = changes_.data()](std::size_t row, std::uint32_t code) {
                      changes[row] += values[code];
                    });
    }
    for (const Draw draw : all_) changes_[draw.row] += shared;
  }

  void apply_changes(double length) {
    for (const Draw draw : all_) {
      logits_[draw.row] += static_cast<std::int64_t>(length * changes_[draw.row] * kUnitLogit);
    }
  }

  /// Takes Newton's step along the direction, and says about how far that lowers the loss.
  double move(std::span<const Draw> fitted, std::span<const double> direction, double slope,
              double l2) {
    find_changes(direction);
    double curvature = l2 * dot(direction.subspan(1), direction.subspan(1));
    double largest = 0;
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      const double change = changes_[fitted[i].row];
      curvature += derivatives_[i].hessian * change * change;
      largest = std::max(largest, std::abs(change));
    }
    const double length = std::min(slope / curvature, kLongestMove / largest);
    for (std::size_t i = 0; i < direction.size(); ++i) coefficients_[i] += length * direction[i];
    apply_changes(length);
    return slope * slope / curvature / 2;
  }

  const CodedTable& table_;
  std::span<const Draw> all_;
  BoostLoss loss_;
  HistogramPlan plan_;
  std::vector<Term> terms_;                // one for each of the plan's columns
  std::vector<std::size_t> starts_ = {1};  // of their coefficients
  std::vector<std::uint32_t> commonest_;   // of their codes
  std::vector<double> coefficients_;
  std::vector<std::uint32_t> rows_by_bin_;
  std::vector<std::uint64_t> histogram_;
  std::vector<double> by_bin_;
  std::vector<std::int64_t> logits_;  // by row, as the next is
  std::vector<double> changes_;
  std::vector<Derivatives> derivatives_;  // of the fitted rows, in their order
  std::vector<std::uint64_t> gathered_;
  Job& job_;
};

/// Leaves the regression at the fit that it chose.
double penalty_of_trial(Regression& regression, const BoosterRows& rows) {
  const auto [fitted, stopping] = rows.for_trial();
  if (stopping.empty()) return kPenaltyWithoutTrial;
  double best = 0;
  double least_loss = HUGE_VAL;
  std::vector<double> kept;
  for (const double l2 : kPenalties) {
    regression.fit(fitted, l2);
    const double loss = regression.loss(stopping);
    if (loss >= least_loss) break;
    best = l2;
    least_loss = loss;
    kept = regression.coefficients();
  }
  regression.go_back_to(kept);
  return best;
}

}  // namespace

GrownAdditive fit_additive(const CodedTable& table, const BoosterRows& rows,
                           const AdditiveRules& rules, Job& job) {
  Regression regression(table, rows.draws, rules, job);
  const double l2 = rules.options.l2 ? *rules.options.l2 : penalty_of_trial(regression, rows);
  regression.fit(rows.draws, l2);
  for (int round = 0; round < kMostLevellings && regression.level_wrong_slopes(); ++round) {
    regression.fit(rows.draws, l2);
  }
  return {regression.as_booster(), l2};
}

}  // namespace rocwood
