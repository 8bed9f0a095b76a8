#include <nlohmann/json.hpp>

#include "base/notices.hpp"
#include "model/header_record.hpp"
#include "model/model_file.hpp"

namespace rocwood {
namespace {

/// Follows a parse only to end it when the nesting gets deep, since the parser recurses.
class NestingGuard : public nlohmann::json::json_sax_t {
 public:
  bool start_object(std::size_t /*size*/) override { return ++depth_ <= kDeepest; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ <= kDeepest; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  static constexpr int kDeepest = 32;
  int depth_ = 0;
};

}  // namespace

std::string header_bytes(const ModelState& state) {
  nlohmann::json header;
  header["schema"] = to_record(state.schema);
  header["calibration"] = to_record(state.calibration);
  header["rule"] = to_record(state.rule);
  header["options"] = to_record(state.options);
  header["summary"] = to_record(state.summary);
  header["baseline"] = to_record(*state.baseline);
  if (state.sketch) header["sketch"] = to_record(*state.sketch);
  std::string bytes;
  nlohmann::json::to_msgpack(header, bytes);
  return bytes;
}

ModelState read_header(std::string_view bytes, std::uint32_t version) {
  NestingGuard guard;
  require_sound(nlohmann::json::sax_parse(bytes, &guard, nlohmann::json::input_format_t::msgpack),
                "its header cannot be parsed");
  nlohmann::json header = nlohmann::json::from_msgpack(bytes);
  require_sound(header.is_object(), "its header cannot be parsed");
  ModelState state;
  state.schema = from_record<Schema>(header["schema"], "schema");
  state.calibration = from_record<Calibration>(header["calibration"], "calibration");
  // Options only record how the model came about. They are not validated here, so that the rules
  // for training may change without shutting out any saved model.
  state.options = from_record<TrainOptions>(header["options"], "options");
  state.summary = from_record<Summary>(header["summary"], "summary");
  if (version == 1) {
    state.rule = rule_of(state.summary);
    state.options.boost.max_derived = 0;
    state.summary.notices = notices_of(state.summary);
  } else {
    state.rule = from_record<DecisionRule>(header["rule"], "rule");
  }
  if (header.contains("baseline")) {
    state.baseline =
        std::make_shared<Baseline>(from_record<Baseline>(header["baseline"], "baseline"));
    require_sound(*state.baseline, state.schema);
  }
  if (header.contains("sketch")) {
    state.sketch = shared(from_record<ScoreSketch>(header["sketch"], "sketch"));
    require_sound(is_sound(*state.sketch, state.summary), "its sketch is not valid");
  }
  const std::size_t features = state.schema.features.size();
  require_sound(state.summary.features == features && state.summary.importances.size() == features,
                "its summary is of other features than its schema");
  return state;
}

}  // namespace rocwood
