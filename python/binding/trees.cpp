// A model's trees as plain arrays, for export to other formats.
#include <cmath>

#include "binding.hpp"
#include "model/parts.hpp"
#include "stats/tally.hpp"

namespace rocwood::python {
namespace {

/// The nodes of one tree. rocwood/_core.pyi says what each array holds.
struct PlainTree {
  std::vector<std::int64_t> feature, left, vote, missing_right;
  std::vector<std::int64_t> level_counts, levels;
  std::vector<double> edge;

  void add(const Node& node, const Tree& tree, const Forest& forest) {
    const ForestInput* input = node.is_leaf() ? nullptr : &forest.inputs[node.feature()];
    const bool is_number = input != nullptr && !input->is_categorical();
    feature.push_back(input != nullptr ? std::int64_t{input->feature} : -1);
    left.push_back(node.left);
    vote.push_back(node.is_leaf() ? node.operand() : 0);
    edge.push_back(is_number ? input->numbers.edges()[node.operand()] : std::nan(""));
    missing_right.push_back(is_number && node.sends_missing_right() ? 1 : 0);

    const std::size_t before = levels.size();
    for (std::uint32_t level = 0; input != nullptr && level < input->levels; ++level) {
      if (goes_right(node, tree.sets.data(), level)) levels.push_back(level);
    }
    level_counts.push_back(static_cast<std::int64_t>(levels.size() - before));
  }
};

/// Part 0 is the forest, and the boosters follow.
nb::dict plain_tree(const Model& model, std::size_t part, std::size_t index) {
  const Forest& forest = ModelParts::of(model).forest;
  const Tree& tree = (part == 0 ? forest.trees : forest.boosters.at(part - 1).trees).at(index);
  PlainTree plain;
  for (const Node& node : tree.nodes) plain.add(node, tree, forest);
  nb::dict arrays;
  arrays["feature"] = to_array(std::move(plain.feature));
  arrays["left"] = to_array(std::move(plain.left));
  arrays["vote"] = to_array(std::move(plain.vote));
  arrays["edge"] = to_array(std::move(plain.edge));
  arrays["missing_right"] = to_array(std::move(plain.missing_right));
  arrays["level_counts"] = to_array(std::move(plain.level_counts));
  arrays["levels"] = to_array(std::move(plain.levels));
  return arrays;
}

nb::dict plain_members(const Model& model) {
  const Members& members = ModelParts::of(model).forest;
  std::vector<std::size_t> trees = {members.trees.size()};
  std::vector<std::int64_t> offsets;
  for (const Booster& booster : members.boosters) {
    trees.push_back(booster.trees.size());
    offsets.push_back(booster.start - kNoStep * (std::ssize(booster.trees) + 1));
  }
  nb::dict plain;
  plain["trees"] = trees;
  plain["offsets"] = to_array(std::move(offsets));
  plain["team_size"] = members.team_size;
  plain["booster_weight"] = members.booster_weight;
  plain["weight"] = members.weight();
  return plain;
}

nb::list feature_levels(const Model& model, std::size_t feature) {
  nb::list levels;
  for (const std::string& level : model.schema().features.at(feature).levels) {
    levels.append(to_str(level));
  }
  return levels;
}

}  // namespace

void bind_trees(nb::module_& module) {
  module.attr("full_vote") = kFullVote;
  module.attr("unit_logit") = kUnitLogit;
  module.attr("sure_logit") = kSureLogit;
  module.def("plain_members", plain_members);
  module.def("plain_tree", plain_tree);
  module.def("feature_levels", feature_levels);
  module.def("calibration_knots", [](const Model& model) {
    const Calibration& calibration = ModelParts::of(model).calibration;
    return nb::make_tuple(to_array(calibration.scores), to_array(calibration.probabilities));
  });
}

}  // namespace rocwood::python
