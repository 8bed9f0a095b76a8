#include "rocwood/version.hpp"

namespace rocwood {

std::string_view version() { return ROCWOOD_VERSION; }

}  // namespace rocwood
