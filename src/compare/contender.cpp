#include "compare/contender.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/comparing.hpp"
#include "data/classes.hpp"
#include "model/state.hpp"
#include "stats/analysis.hpp"
#include "stats/bounds.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood::comparing {
namespace {

/// A contender, with the letter that messages call it by.
struct Side {
  const Contender& given;
  std::string_view letter;
  const Table& table;
};

Side side_of(const Contender& given, std::string_view letter, const Dataset& data) {
  const Table& table = given.table ? *given.table : data.features;
  if (table.rows() != data.labels.size()) {
    throw msg::contender_rows_differ(letter, table.rows(), data.labels.size());
  }
  if (given.threshold && !std::isfinite(*given.threshold)) {
    throw msg::infinite_threshold(letter);
  }
  if (given.model && given.threshold && !is_threshold(*given.threshold)) {
    throw msg::bad_model_threshold(letter, *given.threshold);
  }
  return {given, letter, table};
}

std::vector<double> column_scores(const Side& side) {
  const std::vector<Column>& columns = side.table.columns();
  const auto column = std::ranges::find(columns, side.given.name, &Column::name);
  if (column == columns.end() || column->is_categorical()) {
    throw msg::no_score_column(side.letter, side.given.name);
  }
  std::vector<double> scores(column->rows());
  for (std::size_t row = 0; row < scores.size(); ++row) scores[row] = column->number(row);
  return scores;
}

void leave_out_unscored(const Side& side, std::span<const double> scores,
                        std::span<std::uint8_t> labels, Comparison& comparison) {
  std::uint64_t unscored = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (!std::isnan(scores[row]) || labels[row] == kLeftOut) continue;
    labels[row] = kLeftOut;
    ++unscored;
  }
  if (unscored > 0) comparison.notices.push_back(msg::rows_without_score(unscored, side.letter));
}

/// Where the rows spell the classes as no model does, the first model says which is positive.
bool is_reversed(const Side& side, const Model& first, const ClassLabels& classes,
                 Comparison& comparison) {
  const ClassLabels& trained = side.given.model->schema().classes;
  const std::optional<bool> swapped = are_swapped(trained, classes);
  const bool reversed =
      swapped ? *swapped : are_swapped(trained, first.schema().classes).value_or(false);
  if (!swapped) {
    comparison.notices.push_back(msg::contender_classes_differ(
        side.letter, trained.positive, trained.negative,
        reversed ? trained.negative : trained.positive, classes.positive));
  }
  if (reversed)
    comparison.notices.push_back(msg::contender_reversed(side.letter, trained.positive));
  return reversed;
}

void reverse_votes(VoteMoments& votes, ContenderResult& result) {
  for (double& score : votes.scores) score = 1 - score;
  for (auto& member : votes.members) {
    for (MemberMoments& of_class : member) of_class.mean = 1 - of_class.mean;
  }
  // A row at the threshold was clear, so now it is flagged.
  const double mirrored = std::nextafter(1 - *result.threshold, -HUGE_VAL);
  result.threshold = mirrored < 0 ? kFlagAll : std::min(mirrored, 1.0);
}

void warn_of_training_rows(const Side& side, bool reversed, Comparison& comparison) {
  const Summary& trained = side.given.model->summary();
  const ClassCounts& positive = reversed ? trained.negative : trained.positive;
  if (trained.rows != comparison.rows || positive.rows != comparison.positive.rows) return;
  comparison.notices.push_back(msg::maybe_training_rows(side.letter));
}

void score_model(const Side& side, const RowFacts& rows, ScoredContender& scored,
                 Comparison& comparison, Job& job) {
  const ModelState& state = ModelState::of(*side.given.model);
  ContenderResult& result = scored.result;
  MatchedColumns columns(state, side.table);
  VoteMoments votes = state.scorer->votes(columns.inputs(), rows.labels, job);
  result.boosted = state.summary.boost || state.summary.additive;
  if (!result.threshold) result.threshold = side.given.model->threshold();
  if (result.reversed) reverse_votes(votes, result);
  const Diagnostics diagnostics =
      diagnostics_of(votes, rows.labels, ScoredRows(votes.scores, rows).sorted());
  result.positive = diagnostics.positive;
  result.negative = diagnostics.negative;
  scored.scores = std::move(votes.scores);

  Surprises surprises;
  columns.add_to(surprises);
  for (const Notice& notice : surprises.notices(state.schema)) {
    comparison.notices.push_back(msg::for_contender(side.letter, notice));
  }
  warn_of_training_rows(side, result.reversed, comparison);
}

}  // namespace

std::array<ScoredContender, 2> score_contenders(const Contender& a, const Contender& b,
                                                const Dataset& data, LabelledRows& rows,
                                                Comparison& comparison, Job& job) {
  const std::array sides = {side_of(a, "A", data), side_of(b, "B", data)};
  std::array<ScoredContender, 2> scored;
  // Columns come first, so that a model's strengths are of the rows that both have scored.
  for (const int i : {0, 1}) {
    ContenderResult& result = scored[i].result;
    result.name = sides[i].given.name;
    result.is_model = sides[i].given.model.has_value();
    result.threshold = sides[i].given.threshold;
    if (result.is_model) continue;
    scored[i].scores = column_scores(sides[i]);
    leave_out_unscored(sides[i], scored[i].scores, rows.labels, comparison);
  }
  const RowCounts counts = count_rows({rows.labels});
  for (const int label : {0, 1}) {
    if (counts.rows[label] > 0) continue;
    throw msg::class_without_both_scores(
        class_name(label), label == 1 ? data.classes.positive : data.classes.negative);
  }
  for (const int i : {0, 1}) {
    if (!scored[i].result.is_model) continue;
    scored[i].result.reversed =
        is_reversed(sides[i], a.model ? *a.model : *b.model, data.classes, comparison);
    score_model(sides[i], rows.view(), scored[i], comparison, job);
  }
  return scored;
}

}  // namespace rocwood::comparing
