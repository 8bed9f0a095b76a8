// The values in a model's header as its file keeps them. Nothing is lost, and equal values give
// equal records. This is not the JSON that --json prints.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace rocwood {

/// For a Schema, a Calibration, a DecisionRule, TrainOptions, a Baseline, a ScoreSketch or a
/// Summary.
template <class T>
nlohmann::json to_record(const T& value);

/// An unknown key is ignored, and an absent one keeps its default unless it is required. Anything
/// else that no analysis could have written throws DataError, whose message names the field but not
/// the file. `name` is the record's own.
template <class T>
T from_record(const nlohmann::json& record, const char* name);

}  // namespace rocwood
