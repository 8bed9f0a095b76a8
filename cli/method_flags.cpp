#include "cli/method_flags.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/training_flags.hpp"
#include "cli/values.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

template <class Value>
std::string default_text(const Value& value) {
  return fmt::format("{}", value);
}
std::string default_text(FeatureRule rule) { return rule == FeatureRule::kSqrt ? "sqrt" : "log2"; }
std::string default_text(const MaxFeatures& features) {
  // A share of 1 must not read as a count.
  if (features == MaxFeatures(1.0)) return "1.0";
  return std::visit([](auto held) { return default_text(held); }, features);
}
std::string default_text(const std::optional<std::int64_t>& limit) {
  return limit ? default_text(*limit) : "none";
}

/// Each sets the option of the chosen method alone.
Section shared_tree_flags(TrainOptions& options) {
  const auto flag = [&](const char* name, const char* help, auto of_forest, auto of_boosters,
                        auto parse) {
    auto& forest = options.forest.*of_forest;
    auto& boosters = options.boost.*of_boosters;
    return Flag{name, "N",
                fmt::format("{} ({}; {})", help, default_text(forest), default_text(boosters)),
                [&, parse](const std::string& text) {
                  (options.method == Method::kBoost ? boosters : forest) = parse(text);
                }};
  };
  return {"Trees (in brackets, the defaults for a forest; for boosters)",
          {flag("--trees", "In the forest, or the most in a booster", &ForestOptions::trees,
                &BoostOptions::trees, whole_number),
           flag("--max-features", "Per split; per tree. A count, share, sqrt or log2",
                &ForestOptions::max_features, &BoostOptions::max_features, split_dimension),
           flag("--min-leaf", "Fewest draws in a leaf", &ForestOptions::min_leaf,
                &BoostOptions::min_leaf, whole_number),
           flag("--max-depth", "Most splits above a leaf", &ForestOptions::max_depth,
                &BoostOptions::max_depth, depth_limit),
           flag("--max-bins", "Per feature; 0 gives a forest exact splits",
                &ForestOptions::max_bins, &BoostOptions::max_bins, whole_number)}};
}

Section booster_flags(BoostOptions& boost) {
  const auto flag = [](const char* name, const char* value, const char* help, auto& option,
                       auto parse) {
    return Flag{name, value, fmt::format("{} (default: {})", help, option), store(option, parse)};
  };
  return {"Boosters (--method boost)",
          {flag("--members", "N", "How many; each scores a fifth of the rows", boost.members,
                whole_number),
           flag("--patience", "N", "Stop after N trees that do not help; 0 never", boost.patience,
                whole_number),
           flag("--learning-rate", "SHARE", "Of its full step that each tree takes",
                boost.learning_rate, share),
           flag("--asymmetry", "FACTOR", "A positive's loss counts so many negatives'",
                boost.asymmetry, real_number),
           flag("--subsample", "SHARE", "Of a booster's rows that each tree gets", boost.subsample,
                share),
           flag("--max-leaves", "N", "Most leaves in a tree", boost.max_leaves, whole_number),
           flag("--l2", "PENALTY", "On the square of a leaf's value", boost.l2, real_number)}};
}

/// Makes each flag refuse to be given unless the method is `own`.
Section only_for(Method own, const Method& chosen, Section section) {
  for (Flag& flag : section.flags) {
    flag.admit = [own, &chosen, name = flag.names] {
      if (chosen == own) return;
      throw OptionError(name + (own == Method::kBoost
                                    ? " is for boosters; give --method boost, or leave it out"
                                    : " is for forests; leave out either it or --method boost"));
    };
  }
  return section;
}

}  // namespace

Method method_named(const std::string& text) {
  return one_of<Method>({{"forest", Method::kForest}, {"boost", Method::kBoost}})(text);
}

std::vector<Section> method_flags(TrainOptions& options) {
  Section forest = tree_flags(options.forest).only({"--criterion", "--splitter", "--voting"});
  forest.title = "A forest (--method forest)";
  for (Flag& flag : sampling_flags(options.forest).flags) forest.flags.push_back(std::move(flag));
  return {{"Method",
           {{"--method", "NAME", "forest (default), or boost for boosted trees",
             store(options.method, method_named)}}},
          shared_tree_flags(options),
          only_for(Method::kForest, options.method, std::move(forest)),
          only_for(Method::kBoost, options.method, booster_flags(options.boost))};
}

}  // namespace rocwood::cli
