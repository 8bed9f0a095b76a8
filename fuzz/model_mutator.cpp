// Changes a model's body by its structure. Changed bytes alone would seldom leave a header that
// parses, and would fall mostly on its long lists.
#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "base/random.hpp"
#include "model/bytes.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace rocwood::fuzz {
namespace {

using Json = nlohmann::json;

void change_bytes(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 8);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

/// Every field of an object is as likely as another, however much it holds.
void change_value(Json& json, Random& random) {
  static const Json counts = {0U, 1U, 2U, 1000U, 0x7fff'ffffU, 0xffff'ffffU, 1ULL << 63, ~0ULL};
  static const Json numbers = {0.0, 1.0, -1.0, 0.5, 2.0, -7, 5e-324, 1e-300, 1e19, 1e308, -1e308};
  const auto any_of = [&](auto& list) {
    return std::next(list.begin(), random.below(list.size()));
  };
  if (json.is_structured() && !json.empty()) {
    const auto item = any_of(json);
    const std::uint64_t choice = random.below(24);
    if (choice > 2) return change_value(*item, random);
    if (choice == 0) json.erase(item);
    if (choice == 1) item->clear();
    if (choice == 2 && json.is_array()) json.push_back(Json(*item));
  } else if (json.is_string()) {
    change_bytes(json.get_ref<std::string&>());
  } else if (json.is_null() && random.below(2) == 0) {
    json = Json::object();
  } else if (json.is_boolean()) {
    json = !json.get<bool>();
  } else {
    json = *any_of(json.is_number_unsigned() ? counts : numbers);
  }
}

/// Throws if it is not the body of a model.
std::string changed_body(std::string_view body, Random& random) {
  ByteReader reader(body);
  std::string header(reader.take(reader.count(1)));
  std::string trees(reader.take(reader.remaining()));
  if (random.below(4) == 0) {
    change_bytes(trees);
  } else {
    Json record = Json::from_msgpack(header);
    // The summary has half of all fields.
    change_value(random.below(3) == 0 ? record.at("summary") : record, random);
    header.clear();
    Json::to_msgpack(record, header);
  }
  std::string changed;
  put_varint(changed, header.size());
  return changed + header + trees;
}

}  // namespace
}  // namespace rocwood::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) try {
  rocwood::Random random(seed);
  const std::string body =
      rocwood::fuzz::changed_body({reinterpret_cast<const char*>(data), size}, random);
  if (body.size() > most || random.below(16) == 0) return LLVMFuzzerMutate(data, size, most);
  std::ranges::copy(body, data);
  return body.size();
} catch (const std::exception&) {
  return LLVMFuzzerMutate(data, size, most);
}
