#include <algorithm>
#include <cmath>
#include <limits>

#include "base/catalogue/species.hpp"
#include "data/names.hpp"
#include "model/state.hpp"
#include "rocwood/maps.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRowsComparedAtOnce = 1 << 14;

/// One numeric feature's training values, as a distribution that is even within each bin.
class Reference {
 public:
  Reference(std::size_t place, const FeatureBaseline& known) : feature(place), values_{known.low} {
    double below = 0;
    for (std::size_t bin = 0; bin < known.cuts.size(); ++bin) {
      below += known.shares[bin] / (1 - known.shares.back());
      if (known.cuts[bin] <= known.low || known.cuts[bin] >= known.high) continue;
      values_.push_back(known.cuts[bin]);
      shares_.push_back(std::min(below, 1.0));
    }
    values_.push_back(known.high);
    shares_.push_back(1);
  }

  [[nodiscard]] double similarity(double value) const {
    const double inside = std::min(value - values_.front(), values_.back() - value);
    if (inside <= 0) return inside == 0 ? 0 : 100 * inside / (values_.back() - values_.front());
    const std::size_t end = std::ranges::upper_bound(values_, value) - values_.begin();
    const double along = (value - values_[end - 1]) / (values_[end] - values_[end - 1]);
    const double below = shares_[end - 1] + along * (shares_[end] - shares_[end - 1]);
    return 200 * std::min(below, 1 - below);
  }

  std::size_t feature;

 private:
  std::vector<double> values_;        // rising, from the least to the most
  std::vector<double> shares_ = {0};  // below each
};

std::vector<Reference> references_of(const ModelState& state) {
  const std::vector<FeatureBaseline>& known = state.baseline->features;
  std::vector<Reference> references;
  bool has_numbers = false;
  for (std::size_t i = 0; i < state.schema.features.size(); ++i) {
    if (!state.schema.features[i].used || state.schema.features[i].categorical) continue;
    has_numbers = true;
    if (i >= known.size() || !known[i].is_known() || known[i].shares.back() == 1) continue;
    references.emplace_back(i, known[i]);
  }
  if (references.empty()) throw msg::mess_needs_histograms(has_numbers);
  return references;
}

}  // namespace

Mess mess(const Model& model, const Table& table, const Control& control) {
  const ModelState& state = ModelState::of(model);
  const std::vector<Reference> references = references_of(state);
  const MatchedColumns checked(state, table);
  std::vector<std::string> names(table.columns().size());
  std::ranges::transform(table.columns(), names.begin(), &Column::name);
  const std::vector<std::size_t> places = reading::match_features(state.schema, names);

  const std::size_t rows = table.rows();
  Mess found = {std::vector(rows, std::numeric_limits<double>::quiet_NaN()),
                std::vector<std::int32_t>(rows, -1)};
  Job job(control);
  job.parallel_for(
      pieces(rows, kRowsComparedAtOnce), [&](std::size_t task, std::size_t /*worker*/) {
        const std::size_t first = task * kRowsComparedAtOnce;
        for (const Reference& reference : references) {
          job.check();
          const Column& column = table.columns()[places[reference.feature]];
          if (column.is_categorical()) continue;  // it is empty, or no member reads it
          for (std::size_t row = first; row < std::min(first + kRowsComparedAtOnce, rows); ++row) {
            const double value = column.number(row);
            if (std::isnan(value)) continue;
            const double similarity = reference.similarity(value);
            if (found.features[row] >= 0 && similarity >= found.similarities[row]) continue;
            found.similarities[row] = similarity;
            found.features[row] = static_cast<std::int32_t>(reference.feature);
          }
        }
      });
  return found;
}

}  // namespace rocwood
