// Questions about types, for code that walks any struct's fields.
#pragma once

namespace rocwood {

/// Whether T is an instance of the template, as std::vector<int> is of std::vector.
template <template <class...> class Template, class T>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template, Template<Arguments...>> = true;

}  // namespace rocwood
