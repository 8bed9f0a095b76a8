

#include "members/grow.hpp"
#include "members/option_checks.hpp"

namespace rocwood {

TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features) {
  TreeOptions resolved;
  resolved.split.max_features = features_to_draw(options.max_features, features);
  resolved.split.criterion = options.criterion;
  resolved.split.splitter = options.splitter;
  resolved.min_leaf = options.min_leaf;
  if (options.max_depth) resolved.max_depth = *options.max_depth;
  resolved.voting = options.voting;
  return resolved;
}

}  // namespace rocwood
