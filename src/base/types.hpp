// Questions about types, for code that walks any struct's fields.
#pragma once

#include <type_traits>

namespace rocwood {

/// Whether T is an instance of the template, as std::vector<int> is of std::vector.
template <template <class...> class Template, class T>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template, Template<Arguments...>> = true;

template <class T, class... Choices>
inline constexpr bool kIsAnyOf = (std::is_same_v<T, Choices> || ...);

}  // namespace rocwood
