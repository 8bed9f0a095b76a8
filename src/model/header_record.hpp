// The parts of a model's header as its file keeps them. Nothing is lost, and equal values
// give equal records. This is not the JSON that --json prints.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"
#include "stats/calibration.hpp"

namespace rocwood {

nlohmann::json to_record(const Summary& summary);
nlohmann::json to_record(const Calibration& calibration);
nlohmann::json to_record(const Schema& schema);
nlohmann::json to_record(TrainOptions options);

/// An unknown key is ignored, and an absent one keeps its default unless it is required. Anything
/// else that no analysis could have written throws DataError, whose message names the field but not
/// the file.
Summary summary_from_record(const nlohmann::json& record);
Calibration calibration_from_record(const nlohmann::json& record);
Schema schema_from_record(const nlohmann::json& record);
TrainOptions options_from_record(const nlohmann::json& record);

}  // namespace rocwood
