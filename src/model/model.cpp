#include "rocwood/model.hpp"

#include <utility>

#include "base/catalogue/system.hpp"
#include "base/notices.hpp"
#include "data/classes.hpp"
#include "model/explaining.hpp"
#include "model/labelled_rows.hpp"
#include "model/short_matrix.hpp"
#include "model/state.hpp"
#include "rocwood/option_table.hpp"
#include "spec/defaults.hpp"

namespace rocwood {

namespace {

template <class T>
double score_numbers(const Model& model, const T* values, std::size_t count, std::ptrdiff_t stride,
                     Surprises* surprises) {
  const Scorer& scorer = *ModelState::of(model).scorer;
  if (count == model.schema().features.size() &&
      scorer.most_uncoded_rows(Job({.threads = 1})) > 0 && !scorer.has_surprise(values, stride)) {
    return scorer.score_uncoded(values, stride);
  }
  return model.score(Table::view(values, 1, count, 0, stride), {.threads = 1}, surprises).at(0);
}

}  // namespace

Model ModelState::to_model(ModelState state) {
  // The unused options get today's defaults, so that train() accepts every model's options.
  if (state.options.method != Method::kForest) state.options.forest = {};
  if (state.options.method != Method::kBoost) state.options.boost = {};
  if (state.options.method != Method::kAdditive) state.options.additive = {};
  Model model;
  model.state_ = std::make_shared<const ModelState>(std::move(state));
  return model;
}

const DecisionOptions& ModelState::checked_decision() const {
  try {
    validate(TrainOptions{.decision = options.decision});
  } catch (const OptionError&) {
    throw msg::unreadable_model("the model", "the options that it records are not valid");
  }
  return options.decision;
}

std::vector<Argument> chosen_options(TrainOptions options) {
  const std::vector<Option> given = options_of(options);
  std::vector<Argument> chosen;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool applies = given[i].method.value_or(options.method) == options.method;
    if (!applies || is_default(given[i], i)) continue;
    const auto as_argument = []<class T>(const T& value) -> Argument::Value {
      if constexpr (std::is_same_v<T, std::uint64_t>) {
        return std::to_string(value);  // a seed too large for a signed number
      } else {
        return value;
      }
    };
    chosen.push_back({given[i].name, std::visit(as_argument, given[i].get().at(0))});
  }
  return chosen;
}

double Model::probability(double score) const { return state_->calibration.probability(score); }
double Model::threshold() const { return state_->rule.threshold; }

std::optional<double> Model::review_threshold() const {
  const std::optional<Review>& review = state_->rule.review;
  return review ? std::optional(review->threshold) : std::nullopt;
}

Action Model::action(double score) const {
  if (flags(score)) return Action::kFlag;
  return score > review_threshold().value_or(1) ? Action::kReview : Action::kClear;
}

const Schema& Model::schema() const { return state_->schema; }
const TrainOptions& Model::options() const { return state_->options; }
const Summary& Model::summary() const { return state_->summary; }

Model Model::with_front_end(std::string text) const {
  ModelState state = *state_;
  state.schema.conventions.front_end = std::move(text);
  return ModelState::to_model(std::move(state));
}

std::vector<double> Model::score(const Table& table, const Control& control,
                                 Surprises* surprises) const {
  Job job(control);
  if (auto scores = score_short_matrix(*state_, table, job, surprises)) return std::move(*scores);
  MatchedColumns columns(*state_, table);
  std::vector<double> scores = state_->scorer->score(columns.inputs(), table.rows(), job);
  if (surprises != nullptr) columns.add_to(*surprises);
  return scores;
}

double Model::score_row(const double* values, std::size_t count, std::ptrdiff_t stride,
                        Surprises* surprises) const {
  return score_numbers(*this, values, count, stride, surprises);
}

double Model::score_row(const float* values, std::size_t count, std::ptrdiff_t stride,
                        Surprises* surprises) const {
  return score_numbers(*this, values, count, stride, surprises);
}

void complete_summary(Summary& summary, std::size_t features, const ClassLabels& classes,
                      std::span<const Notice> notices, std::span<const std::uint32_t> source_rows) {
  summary.features = features;
  summary.negative.label = classes.negative;
  summary.positive.label = classes.positive;
  if (summary.unlabeled) {
    for (LikelyPositive& likely : summary.unlabeled->likely_positives) {
      if (likely.row < source_rows.size()) likely.row = source_rows[likely.row];
    }
  }
  prepend(summary.notices, notices);
  publish(summary);
}

Summary evaluate(const Model& model, const Dataset& data, const Control& control) {
  Job job(control);
  const ModelState& state = ModelState::of(model);
  require_unswapped(state.schema, data);
  LabelledRows rows(data, state.summary.block_size);
  if (!rows.times.empty()) rows.cut_into_periods(state.checked_decision(), true);
  MatchedColumns columns(state, data.features);
  const VoteMoments votes = state.scorer->votes(columns.inputs(), rows.labels, job);
  Summary summary =
      analyse_new_rows(votes, rows.view(), state.trained(), !rows.weights.empty(), job);
  notice_spelling(state.schema.classes, data.classes, summary.notices);
  Surprises surprises;
  columns.add_to(surprises);
  append(summary.notices, surprises.notices(state.schema));
  summary.responses = responses_on_new_rows(state, columns.inputs(), rows.view(), job);
  summary.drivers = find_drivers(state, columns.inputs(), rows.view(), votes.scores, job);
  complete_summary(summary, state.schema.features.size(), state.schema.classes, notices_of(data));
  return summary;
}

namespace {

double real_output(Link link, std::uint32_t stored) {
  return link == Link::kIdentity ? stored * kVoteUnit
                                 : static_cast<double>(stored - kNoStep) * kLogitUnit;
}

std::vector<NodeView> view_of(const Tree& tree, Link link, const ModelState& state) {
  const Ensemble& ensemble = state.ensemble();
  const std::size_t columns = ensemble.inputs.size();
  const std::vector<std::uint64_t> covers = tree.covers();
  std::vector<NodeView> views(covers.size());
  for (std::size_t index = 0; index < views.size(); ++index) {
    const Node& node = tree.nodes[index];
    NodeView& view = views[index];
    if (node.is_leaf()) {
      view = {.value = real_output(link, node.value)};
    } else {
      const bool is_derived = node.feature >= columns;
      view = {node.left, node.left + 1,
              is_derived ? state.schema.features.size() + node.feature - columns
                         : ensemble.inputs[node.feature].feature};
      if (node.test == Test::kAbove) view.cut = ensemble.edges(node.feature)[node.cut];
      view.missing_right = node.missing_right != 0;
      const std::uint32_t levels = is_derived ? 0 : ensemble.inputs[node.feature].levels;
      for (std::uint32_t level = 0; level < levels; ++level) {
        if (is_in_set(node.test, &tree.sets[node.set], level)) view.right_levels.push_back(level);
      }
    }
    view.cover = covers[index];
  }
  return views;
}

}  // namespace

std::vector<PartView> Model::parts() const {
  std::vector<PartView> views;
  for (const Part& part : state_->ensemble().parts) {
    views.push_back({part.member(0).link, part.member_weight, part.size()});
  }
  return views;
}

MemberView Model::member(std::size_t part, std::size_t index) const {
  const Ensemble& ensemble = state_->ensemble();
  const Member member = ensemble.parts.at(part).member(index);
  MemberView view = {real_output(member.link, member.start)};
  for (const Tree& tree : member.trees) view.trees.push_back(view_of(tree, member.link, *state_));
  return view;
}

std::vector<DerivedFeature> Model::derived() const {
  std::vector<DerivedFeature> features;
  for (const DerivedInput& input : state_->ensemble().derived) {
    features.push_back(input.derivation.feature());
  }
  return features;
}

std::vector<CalibrationPoint> Model::calibration() const {
  const auto& [scores, probabilities, prevalence] = state_->calibration;
  std::vector<CalibrationPoint> points(scores.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {scores[i], probabilities[i]};
  return points;
}

}  // namespace rocwood
