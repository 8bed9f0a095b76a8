
#include "members/boost/booster.hpp"
#include "members/option_checks.hpp"

namespace rocwood {

StepOptions resolve_step_options(const BoostOptions& options, std::size_t features) {
  StepOptions steps = {.max_features = features_to_draw(options.max_features, features),
                       .max_leaves = static_cast<std::size_t>(options.max_leaves),
                       .learning_rate = options.learning_rate};
  if (options.max_depth) steps.max_depth = *options.max_depth;
  return steps;
}

}  // namespace rocwood
