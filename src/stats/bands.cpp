#include "stats/partitions.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace rocwood {
namespace {

void insert_in_order(std::vector<double>& values, double value) {
  const auto place = std::ranges::lower_bound(values, value);
  if (place == values.end() || *place != value) values.insert(place, value);
}

double closed_top(const Bands& bands, double value) {
  const double top = std::ceil(value * kBandsPerUnit) / kBandsPerUnit;
  const auto cut = std::ranges::lower_bound(bands.cuts, value);
  return cut == bands.cuts.end() ? top : std::min(top, *cut);
}

double place_of(const ScoreBand& band) { return band.score; }
double place_of(const Tie& tie) { return tie.in_use; }

void absorb(ScoreBand& band, const ScoreBand& higher) {
  band = {higher.score, {band.rows[0] + higher.rows[0], band.rows[1] + higher.rows[1]}};
}
void absorb(Tie& tie, const Tie& higher) { tie += higher; }

/// Takes items in ascending order, and keeps one for each band.
template <class Item>
class BandList {
 public:
  explicit BandList(const Bands& bands) : bands_(bands) {}

  void add(const Item& item) {
    if (place_of(item) <= top_) return absorb(items_.back(), item);
    top_ = bands_.top(place_of(item));
    items_.push_back(item);
  }

  std::vector<Item> take() { return std::move(items_); }

 private:
  const Bands& bands_;
  std::vector<Item> items_;
  double top_ = -HUGE_VAL;
};

template <class Item>
std::vector<Item> merge_bands(const Bands& bands, const std::vector<Item>& a,
                              const std::vector<Item>& b) {
  std::vector<Item> both;
  std::ranges::merge(a, b, std::back_inserter(both),
                     [](const Item& x, const Item& y) { return place_of(x) < place_of(y); });
  BandList<Item> merged(bands);
  for (const Item& item : both) merged.add(item);
  return merged.take();
}

std::vector<ScoreBand> count_in_bands(const Bands& bands, const SortedScores& sorted) {
  BandList<ScoreBand> negatives(bands);
  BandList<ScoreBand> positives(bands);
  for (const double score : sorted[0]) negatives.add({score, {1, 0}});
  for (const double score : sorted[1]) positives.add({score, {0, 1}});
  return merge_bands(bands, negatives.take(), positives.take());
}

}  // namespace

void Bands::cut_at(double value) {
  insert_in_order(cuts, value);
  opened.clear();
}

void Bands::open(double value) { insert_in_order(opened, closed_top(*this, value)); }

double Bands::top(double value) const {
  const double closed = closed_top(*this, value);
  return std::ranges::binary_search(opened, closed) ? value : closed;
}

BandAnswer answer(const BandQuestion& question, const PartitionScores& partition) {
  if (question.kind != BandQuestion::kTies) {
    const bool held = question.kind == BandQuestion::kHeldOut;
    return {count_in_bands(question.bands, held ? partition.held_out : partition.scored), {}};
  }
  BandList<Tie> ties(question.bands);
  for (const RowRisk& row : partition.risks) {
    if (row.out_of_bag > question.least_risk) ties.add(tie_of_one(row, question.edge));
  }
  return {{}, ties.take()};
}

BandAnswer add_answers(const BandQuestion& question, const BandAnswer& a, const BandAnswer& b) {
  return {merge_bands(question.bands, a.scores, b.scores),
          merge_bands(question.bands, a.ties, b.ties)};
}

}  // namespace rocwood
