#include "model/forward.hpp"

#include <cmath>
#include <utility>

#include "base/catalogue/rows.hpp"
#include "model/state.hpp"

namespace rocwood {

TrainOptions without_scoring(TrainOptions options) {
  options.importance = false;
  // Other members leave rows out only in order to score them, so that changes what they are.
  if (options.method == Method::kForest) options.oob = false;
  return options;
}

TrainingSet Timeline::before(std::size_t period, Job& job) const {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < data_.times.size(); ++row) {
    if (data_.times[row] < set_.period_starts[period]) rows.push_back(row);
  }
  Dataset earlier = data_.select(rows);
  earlier.times.clear();
  earlier.segments.clear();
  // The copies were settled on all rows.
  earlier.groups.clear();
  for (const std::uint32_t row : rows) {
    if (!set_.rows.groups.empty()) earlier.groups.push_back(set_.rows.groups[row]);
  }
  TrainOptions plain = without_scoring(options_);
  plain.decision = {};
  plain.copies = Copies::kApart;
  try {
    return prepare_training_set(std::move(earlier), plain, job);
  } catch (const DataError& error) {
    throw DataError(msg::in_first_rows(rows.size(), error.notice()));
  }
}

VoteMoments Timeline::votes_on(std::size_t period, std::span<const std::uint32_t> rows,
                               const Grower& grow, Job& job) const {
  const TrainingSet earlier = before(period, job);
  Grown grown;
  try {
    grown = grow(earlier, job);
  } catch (const DataError& error) {
    throw DataError(msg::in_first_rows(earlier.table.rows(), error.notice()));
  }
  const Model model = finish_model(earlier, options_, std::move(grown), {}, job);
  const ModelState& state = ModelState::of(model);
  const Dataset later = data_.select(rows);
  MatchedColumns columns(state, later.features);
  return state.scorer->votes(columns.inputs(), later.labels, job);
}

VoteMoments Timeline::forward_votes(const Grower& grow, VoteMoments whole, Job& job) const {
  const std::size_t count = set_.forward.size();
  whole.scores.resize(count);
  whole.variances.resize(count);
  whole.counts.resize(count);
  std::vector<std::vector<std::uint32_t>> periods(set_.period_starts.size());
  for (std::uint32_t row = 0; row < count; ++row) {
    if (set_.forward[row] != 0) {
      periods[set_.rows.periods[row]].push_back(row);
    } else {
      whole.scores[row] = std::nan("");
      whole.counts[row] = 0;
    }
  }
  if (options_.decision.holdout) return whole;

  whole.members.clear();
  for (std::size_t period = 0; period < periods.size(); ++period) {
    const std::vector<std::uint32_t>& rows = periods[period];
    if (rows.empty()) continue;
    const VoteMoments votes = votes_on(period, rows, grow, job);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      whole.scores[rows[i]] = votes.scores[i];
      whole.variances[rows[i]] = votes.variances[i];
      whole.counts[rows[i]] = votes.counts[i];
    }
    whole.members.insert(whole.members.end(), votes.members.begin(), votes.members.end());
  }
  return whole;
}

}  // namespace rocwood
