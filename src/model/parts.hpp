// What a Model is made of.
#pragma once

#include <span>
#include <string>

#include "members/forest.hpp"
#include "rocwood/model.hpp"
#include "stats/calibration.hpp"

namespace rocwood {

struct ModelParts {
  Schema schema;
  TrainOptions options;
  Summary summary;
  Calibration calibration;
  Forest forest;

  // The only ways into a Model, and out of one.
  static const ModelParts& of(const Model& model) { return *model.parts_; }
  static Model to_model(ModelParts parts);
};

/// Adds what the statistics cannot know: the features, the classes' names, and notices about the
/// rows. It publishes all notices.
void complete_summary(Summary& summary, const Schema& schema, std::span<const Notice> notices);

}  // namespace rocwood
