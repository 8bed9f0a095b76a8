#include "model/header_bytes.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "model/bytes.hpp"
#include "model/header_record.hpp"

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

void check_schema(const Schema& schema) {
  require_sound(!schema.features.empty() && schema.features.size() <= limits::kColumns,
                "it has no features, or more than the limit");
  for (const Feature& feature : schema.features) {
    const std::vector<std::string>& levels = feature.levels;
    require_sound(
        levels.size() <= limits::kRows &&
            std::adjacent_find(levels.begin(), levels.end(), std::greater_equal()) == levels.end(),
        "the levels of a feature are out of order");
  }
}

}  // namespace

std::string header_bytes(const ModelParts& parts) {
  nlohmann::json header;
  header["schema"] = to_record(parts.schema);
  header["options"] = to_record(parts.options);
  header["summary"] = to_record(parts.summary);
  header["calibration"] = to_record(parts.calibration);
  std::string bytes;
  nlohmann::json::to_msgpack(header, bytes);
  return bytes;
}

void read_header(std::string_view bytes, ModelParts& parts) {
  NestingGuard guard;
  require_sound(nlohmann::json::sax_parse(bytes, &guard, nlohmann::json::input_format_t::msgpack),
                "its header cannot be parsed");
  nlohmann::json header = nlohmann::json::from_msgpack(bytes);
  require_sound(header.is_object(), "its header cannot be parsed");
  parts.schema = schema_from_record(header["schema"]);
  // Options only record how the model came about. They are not validated, so that the rules for
  // training may change without shutting out any saved model.
  parts.options = options_from_record(header["options"]);
  parts.summary = summary_from_record(header["summary"]);
  parts.calibration = calibration_from_record(header["calibration"]);
  check_schema(parts.schema);
  const std::size_t features = parts.schema.features.size();
  require_sound(parts.summary.features == features && parts.summary.importances.size() == features,
                "its summary is of other features than its schema");
}

}  // namespace rocwood
