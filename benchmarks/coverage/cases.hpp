// The cases of the coverage simulation. Another way to train is one more `fit`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "populations.hpp"
#include "rocwood/model.hpp"

namespace rocwood::coverage {

inline constexpr double kConfidence = 0.95;

struct Case {
  std::string name;  ///< POPULATION/METHOD/SCORES/LIMIT
  Population population;
  TrainOptions options;  ///< Each run sets the seed.
  std::function<Model(Dataset, const TrainOptions&)> fit;
  bool misuse = false;  ///< It should break the promise, which shows that the simulation can tell.
};

std::vector<Case> all_cases();

}  // namespace rocwood::coverage
