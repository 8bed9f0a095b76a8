// A model's parts and calibration as rocwood/parts.hpp shows them.
#include "model/state.hpp"

namespace rocwood {
namespace {

double real_output(Link link, std::uint32_t stored) {
  return link == Link::kIdentity ? stored * kVoteUnit
                                 : static_cast<double>(stored - kNoStep) * kLogitUnit;
}

std::vector<NodeView> view_of(const Tree& tree, Link link, std::span<const Input> inputs) {
  const std::vector<std::uint64_t> covers = tree.covers();
  std::vector<NodeView> views(covers.size());
  for (std::size_t index = 0; index < views.size(); ++index) {
    const Node& node = tree.nodes[index];
    NodeView& view = views[index];
    if (node.is_leaf()) {
      view = {.value = real_output(link, node.value)};
    } else {
      const Input& input = inputs[node.feature];
      view = {node.left, node.left + 1, input.feature};
      if (node.test == Test::kAbove) view.cut = input.numbers.edges()[node.cut];
      view.missing_right = node.missing_right != 0;
      for (std::uint32_t level = 0; level < input.levels; ++level) {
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
  for (const Tree& tree : member.trees)
    view.trees.push_back(view_of(tree, member.link, ensemble.inputs));
  return view;
}

std::vector<CalibrationPoint> Model::calibration() const {
  const auto& [scores, probabilities] = state_->calibration;
  std::vector<CalibrationPoint> points(scores.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {scores[i], probabilities[i]};
  return points;
}

}  // namespace rocwood
