// A model's trees as plain arrays, for export to other formats.
#include <algorithm>
#include <array>

#include "binding.hpp"

namespace rocwood::python {
namespace {

/// rocwood/_core.pyi says what each array holds.
nb::dict tree_arrays(const std::vector<NodeView>& nodes) {
  nb::dict arrays;
  const auto add = [&](const char* name, auto field) {
    std::vector<std::decay_t<decltype(field(nodes[0]))>> values(nodes.size());
    std::ranges::transform(nodes, values.begin(), field);
    arrays[name] = to_array(std::move(values));
  };
  add("left", [](const NodeView& node) -> std::int64_t { return node.left; });
  add("right", [](const NodeView& node) -> std::int64_t { return node.right; });
  add("feature", [](const NodeView& node) -> std::int64_t { return node.feature; });
  add("cut", [](const NodeView& node) { return node.cut; });
  add("missing_right", [](const NodeView& node) -> std::int64_t { return node.missing_right; });
  add("value", [](const NodeView& node) { return node.value; });
  add("level_counts", [](const NodeView& node) { return std::ssize(node.right_levels); });
  std::vector<std::int64_t> levels;
  for (const NodeView& node : nodes) {
    levels.insert(levels.end(), node.right_levels.begin(), node.right_levels.end());
  }
  arrays["levels"] = to_array(std::move(levels));
  return arrays;
}

nb::tuple member_of(const Model& model, std::size_t part, std::size_t index) {
  const MemberView member = model.member(part, index);
  nb::list trees;
  for (const std::vector<NodeView>& nodes : member.trees) trees.append(tree_arrays(nodes));
  return nb::make_tuple(member.offset, trees);
}

nb::dict derived_arrays(DerivedFeature feature) {
  constexpr std::array kKinds = {"share", "count", "operand", "less_median", "over_median"};
  nb::list key;
  for (const KeyColumn& column : feature.key) {
    key.append(nb::make_tuple(column.feature, column.values, column.edges));
  }
  nb::dict arrays;
  arrays["kind"] = kKinds.at(static_cast<std::size_t>(feature.kind));
  arrays["operands"] = feature.operands;
  arrays["divides"] = feature.divides;
  arrays["key"] = key;
  arrays["keys"] = to_array(std::vector<std::int64_t>(feature.keys.begin(), feature.keys.end()));
  feature.statistics.push_back(feature.otherwise);
  arrays["statistics"] = to_array(std::move(feature.statistics));
  return arrays;
}

nb::list derived_of(const Model& model) {
  nb::list features;
  for (DerivedFeature& feature : model.derived())
    features.append(derived_arrays(std::move(feature)));
  return features;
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
  module.attr("vote_unit") = kVoteUnit;
  module.attr("logit_unit") = kLogitUnit;
  module.attr("largest_logit") = kLargestLogit;
  nb::class_<PartView>(module, "Part")
      .def_prop_ro("is_logistic", [](const PartView& part) { return part.link == Link::kLogistic; })
      .def_ro("member_weight", &PartView::member_weight)
      .def_ro("members", &PartView::members);
  nb::class_<CalibrationPoint>(module, "CalibrationPoint")
      .def_ro("score", &CalibrationPoint::score)
      .def_ro("probability", &CalibrationPoint::probability);
  module.def("parts", &Model::parts);
  module.def("member", member_of);
  module.def("derived", derived_of);
  module.def("feature_levels", feature_levels);
  module.def("calibration", &Model::calibration);
}

}  // namespace rocwood::python
